package report

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/names"
)

// Action is what a preview would do to a resource.
type Action string

// The actions.
const (
	Replace Action = "replace"
	Delete  Action = "delete"
	// Roll is an update that replaces a group's nodes one by one.
	Roll      Action = "roll"
	Unprotect Action = "unprotect"
	Update    Action = "update"
	Create    Action = "create"
	Import    Action = "import"
	Protect   Action = "protect"
	// Forget drops a resource from the stack, and leaves it in the account.
	Forget Action = "forget"
)

// actions is the order in which changes are listed.
var actions = []Action{Replace, Delete, Roll, Unprotect, Update, Create, Import, Protect, Forget}

// Change is what a preview would do to one resource.
type Change struct {
	Action Action `json:"action"`
	// Kind is the resource's type in plain words, such as "node group".
	Kind string `json:"kind"`
	Name string `json:"name"`
	URN  string `json:"urn"`
	// Nodes is how many running nodes go away, where the preview says.
	Nodes *int `json:"nodes,omitempty"`
	// Fields are the inputs that cause the change.
	Fields []string `json:"fields,omitempty"`
	// From and To are the versions, where they differ.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// isTag is true for the tags that are resources of their own. A group has many, which come and go with it.
func (c Change) isTag() bool { return c.Kind == "tag" || c.Kind == groupTag }

func (c Change) disruptive() bool {
	return slices.Index(actions, c.Action) < slices.Index(actions, Update) && !c.isTag()
}

type step struct {
	Op             string         `json:"op"`
	URN            string         `json:"urn"`
	Old            *state         `json:"oldState"`
	New            *state         `json:"newState"`
	DiffReasons    []string       `json:"diffReasons"`
	ReplaceReasons []string       `json:"replaceReasons"`
	DetailedDiff   map[string]any `json:"detailedDiff"`
}

type state struct {
	Custom         bool           `json:"custom"`
	Protect        bool           `json:"protect"`
	RetainOnDelete bool           `json:"retainOnDelete"`
	Inputs         map[string]any `json:"inputs"`
}

func changes(steps []step, findings config.Findings) []Change {
	counts := running(findings)
	all := []Change{}
	replaced := map[string]bool{}
	for _, step := range steps {
		replaced[step.URN] = replaced[step.URN] || step.action() == Replace
	}
	for _, step := range steps {
		resource := parseURN(step.URN)
		change := Change{Action: step.action(), Kind: kindOf(resource.kind), Name: resource.name, URN: step.URN, Fields: step.fields()}
		if change.Kind == nodeGroup {
			change.Name = cmp.Or(step.New.tag(names.TagNodeGroup), step.Old.tag(names.TagNodeGroup), change.Name)
			if change.Action == Update && slices.ContainsFunc(change.Fields, rollsNodes) {
				change.Action = Roll
			}
			if count, known := counts[change.Name]; known && change.disruptive() {
				change.Nodes = &count
			}
		}
		if from, to := step.Old.version(), step.New.version(); from != "" && to != "" && from != to {
			change.From, change.To = from, to
		}

		// Components and providers stand for nothing in the account.
		current := cmp.Or(step.New, step.Old)
		if current != nil && !current.Custom || strings.HasPrefix(resource.kind, "pulumi:") {
			continue
		}
		if step.Op == "delete-replaced" && !replaced[step.URN] {
			change.Action = Delete // left over from an update that was cut short
		}
		if change.Action != "" {
			all = append(all, change)
		}
		if step.Old != nil && step.New != nil && step.Old.Protect != step.New.Protect {
			protection := Change{Action: Unprotect, Kind: change.Kind, Name: change.Name, URN: step.URN}
			if step.New.Protect {
				protection.Action = Protect
			}
			all = append(all, protection)
		}
	}
	slices.SortStableFunc(all, func(a, b Change) int {
		return cmp.Or(slices.Index(actions, a.Action)-slices.Index(actions, b.Action), rank(a.Kind)-rank(b.Kind),
			strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return all
}

func (s step) action() Action {
	switch s.Op {
	case "create", "update", "replace", "import":
		return Action(s.Op)
	case "import-replacement":
		return Replace
	case "delete":
		if s.Old != nil && s.Old.RetainOnDelete {
			return Forget
		}
		return Delete
	}
	return ""
}

// fields names the top-level inputs that differ. Deeper keys could be part of a secret.
func (s step) fields() []string {
	paths := s.ReplaceReasons
	if len(paths) == 0 {
		paths = slices.AppendSeq(slices.Clone(s.DiffReasons), maps.Keys(s.DetailedDiff))
	}
	var fields []string
	for _, path := range paths {
		if end := strings.IndexAny(path, ".["); end >= 0 {
			path = path[:end]
		}
		if path == "tagsAll" {
			path = "tags"
		}
		if path != "" && !strings.HasPrefix(path, "__") {
			fields = append(fields, path)
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func rollsNodes(field string) bool {
	return slices.Contains([]string{"launchTemplate", "mixedInstancesPolicy", "releaseVersion", "version"}, field)
}

var versionText = regexp.MustCompile(`^v?\d+\.\d+[\w.+-]{0,40}$`)

func (s *state) version() string {
	if s == nil {
		return ""
	}
	for _, key := range []string{"releaseVersion", "addonVersion", "version"} {
		if version, _ := s.Inputs[key].(string); versionText.MatchString(version) {
			return version
		}
	}
	return ""
}

// tag reads a tag from a map of tags, or from an Auto Scaling group's list.
func (s *state) tag(key string) string {
	if s == nil {
		return ""
	}
	var value any
	switch tags := s.Inputs["tags"].(type) {
	case map[string]any:
		value = tags[key]
	case []any:
		for _, item := range tags {
			if tag, _ := item.(map[string]any); tag["key"] == key {
				value = tag["value"]
			}
		}
	}
	text, _ := value.(string)
	return text
}
