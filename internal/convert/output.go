package convert

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/internal/tree"
)

// slot is a place in the stack file. It is printed only if it, or a slot under it, has a value.
// A value is never overwritten: setting another reports false.
type slot struct {
	key      string
	path     string
	value    *yaml.Node
	children []*slot
	list     bool
	comment  string
	// index finds children by key, or a list's by their text.
	index map[string]*slot
	// uses counts the entries that wanted each name, and owners finds an entry by what it stands for.
	uses   map[string]int
	owners map[string]*slot
}

func newSlot(key, path string) *slot {
	return &slot{key: key, path: path, index: map[string]*slot{}}
}

func (s *slot) at(keys ...string) *slot {
	for _, key := range keys {
		if s.index[key] == nil {
			s.index[key] = newSlot(key, joinPath(s.path, key))
			s.children = append(s.children, s.index[key])
		}
		s = s.index[key]
	}
	return s
}

// item appends to a list.
func (s *slot) item() *slot {
	s.list = true
	s.children = append(s.children, newSlot("", fmt.Sprintf("%s[%d]", s.path, len(s.children))))
	return s.children[len(s.children)-1]
}

// add appends the words that a list lacks.
func (s *slot) add(words ...string) {
	for _, word := range words {
		if s.index[word] == nil {
			s.index[word] = s.item()
			s.index[word].set(word)
		}
	}
}

func (s *slot) put(value *yaml.Node) bool {
	if !s.isSet() {
		s.value = value
	}
	return s.value != nil && s.value.Kind == value.Kind && s.value.Value == value.Value
}

// bare matches text that no YAML reader takes for a number, a date or a switch.
var (
	bare        = regexp.MustCompile(`^([A-Za-z]|[0-9.]+/[0-9]+$)`)
	oldSwitches = []string{"y", "n", "yes", "no", "on", "off"}
)

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	script := strings.HasPrefix(text, "#!") && strings.Contains(text, "\n")
	if !script && (!bare.MatchString(text) || slices.Contains(oldSwitches, strings.ToLower(text))) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func (s *slot) set(text string) bool { return s.put(textNode(text)) }

func (s *slot) setNumber(number int) bool {
	return s.put(&yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(number)})
}

func (s *slot) setSwitch(value bool) bool {
	return s.put(&yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(value)})
}

// merge copies a free-form document in.
func (s *slot) merge(source *tree.Node) bool {
	if len(source.Items)+len(source.Fields) == 0 {
		return s.put(leaf(source))
	}
	if s.value != nil || s.isSet() && s.list != (source.Kind == tree.List) {
		return false
	}
	merged := true
	for _, item := range source.Items {
		merged = s.item().merge(item) && merged
	}
	byLine := func(a, b tree.Field) int { return a.Line - b.Line }
	for _, field := range slices.SortedStableFunc(slices.Values(source.Fields), byLine) {
		merged = s.at(cmp.Or(field.Written, field.Key)).merge(field.Value) && merged
	}
	return merged
}

// leaf copies a value with the meaning that eksctl gives it: a date is text, and a bare yes or off is a switch.
func leaf(source *tree.Node) *yaml.Node {
	switch value := source.HelmValue().(type) {
	case map[string]any:
		return &yaml.Node{Kind: yaml.MappingNode}
	case []any:
		return &yaml.Node{Kind: yaml.SequenceNode}
	case string:
		return textNode(value)
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(value)}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: cmp.Or(source.Text, "null")}
}

func (s *slot) isSet() bool {
	return s.value != nil || slices.ContainsFunc(s.children, (*slot).isSet)
}

func (s *slot) text() string {
	if s.value == nil {
		return ""
	}
	return s.value.Value
}

func (s *slot) words() []string {
	var words []string
	for _, child := range s.children {
		words = append(words, child.text())
	}
	return words
}

// filled lists the slots under s that will be printed.
func (s *slot) filled() []*slot {
	return slices.DeleteFunc(slices.Clone(s.children), func(child *slot) bool { return !child.isSet() })
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// entry makes a new entry of a section, with a free name that is as near to wanted as a key can be.
func (s *slot) entry(wanted string) *slot {
	const longest = 59 // leaves room for a number
	base := notInName.ReplaceAllString(strings.ToLower(wanted), "-")
	if base = strings.Trim(base[:min(len(base), longest)], "-"); base == "" {
		base = "unnamed"
	}
	if s.uses == nil {
		s.uses, s.owners = map[string]int{}, map[string]*slot{}
	}
	name := base
	for s.index[name] != nil {
		s.uses[base]++
		name = fmt.Sprintf("%s-%d", base, s.uses[base]+1)
	}
	return s.at(name)
}

// entryFor returns the one entry that stands for owner, making it if need be.
func (s *slot) entryFor(owner, wanted string) *slot {
	if s.owners[owner] == nil {
		entry := s.entry(wanted)
		s.owners[owner] = entry
	}
	return s.owners[owner]
}

// namedEntry makes the entry for something that has a name in the eksctl file.
func (s *slot) namedEntry(name *node) *slot {
	entry, why := s.entry(name.word()), ""
	if entry.key != name.word() {
		why = fmt.Sprintf("renamed from %q: names are unique, and hold only lower-case letters, digits and hyphens.", name.word())
	}
	name.wrote(entry, true, why)
	return entry
}
