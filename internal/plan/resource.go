package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/mockaws"
)

const unknownPlaceholder = "[unknown]"

// Resource is a registered resource. Scripts rely on its JSON form.
type Resource struct {
	URN    string `json:"urn"`
	Type   string `json:"type"`
	Name   string `json:"name"`
	Parent string `json:"parent"`
	// Inputs has its secrets hidden.
	Inputs map[string]any `json:"inputs"`
	// DependsOn includes what the inputs and the provider imply, sorted.
	DependsOn []string `json:"dependsOn"`
	Protect   bool     `json:"protect"`

	// Custom is false for a component.
	Custom              bool     `json:"-"`
	IgnoreChanges       []string `json:"-"`
	ReplaceOnChanges    []string `json:"-"`
	DeleteBeforeReplace bool     `json:"-"`
	RetainOnDelete      bool     `json:"-"`
	// Provider and DeletedWith are URNs.
	Provider    string   `json:"-"`
	DeletedWith string   `json:"-"`
	Timeouts    Timeouts `json:"-"`
	// Revealed is Inputs with its secrets in the clear.
	Revealed map[string]any `json:"-"`
}

// Timeouts are a resource's custom timeouts.
type Timeouts struct {
	Create, Update, Delete string
}

// Input follows a dotted path into the inputs, in which a number indexes a list. Numbers are float64.
func (r Resource) Input(dotted string) any {
	return mockaws.Dig(r.Inputs, dotted)
}

// recorder is the mock engine: the account answers functions, and resources are written down.
type recorder struct {
	*mockaws.Account
	stack config.Stack
	root  Resource

	mutex    sync.Mutex
	children map[string][]Resource
}

func newRecorder(stack config.Stack, account *mockaws.Account) *recorder {
	r := &recorder{Account: account, stack: stack, children: map[string][]Resource{}}
	r.root = Resource{Type: string(resource.RootStackType), Name: stack.Project + "-" + stack.Name, Inputs: map[string]any{}, DependsOn: []string{}}
	r.root.URN = r.urn("", r.root.Type, r.root.Name)
	return r
}

func (r *recorder) urn(parent, token, name string) string {
	var parentType tokens.Type
	if parent != "" && parent != r.root.URN {
		parentType = resource.URN(parent).QualifiedType()
	}
	return string(resource.NewURN(tokens.QName(r.stack.Name), tokens.PackageName(r.stack.Project), parentType, tokens.Type(token), name))
}

// NewResource implements pulumi.MockResourceMonitor.
func (r *recorder) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	request := args.RegisterRPC
	// The inputs in args have lost their unknown values.
	inputs, err := plugin.UnmarshalProperties(request.GetObject(), plugin.MarshalOptions{KeepSecrets: true, KeepUnknowns: true})
	if err != nil {
		return "", nil, err
	}
	timeouts := request.GetCustomTimeouts()
	made := Resource{
		URN: r.urn(request.GetParent(), args.TypeToken, args.Name), Type: args.TypeToken, Name: args.Name, Parent: request.GetParent(),
		Inputs: plainMap(inputs, false), Revealed: plainMap(inputs, true), DependsOn: append([]string{}, request.GetDependencies()...),
		Protect: request.GetProtect(), Custom: args.Custom,
		IgnoreChanges: request.GetIgnoreChanges(), ReplaceOnChanges: request.GetReplaceOnChanges(),
		DeleteBeforeReplace: request.GetDeleteBeforeReplace(), RetainOnDelete: request.GetRetainOnDelete(), DeletedWith: request.GetDeletedWith(),
		Timeouts: Timeouts{timeouts.GetCreate(), timeouts.GetUpdate(), timeouts.GetDelete()},
	}
	// A provider is referred to as URN::ID.
	if end := strings.LastIndex(args.Provider, "::"); end > 0 {
		made.Provider = args.Provider[:end]
		made.DependsOn = append(made.DependsOn, made.Provider)
	}
	slices.Sort(made.DependsOn)
	made.DependsOn = slices.Compact(made.DependsOn)
	r.mutex.Lock()
	r.children[made.Parent] = append(r.children[made.Parent], made)
	r.mutex.Unlock()

	if !args.Custom {
		return "", resource.PropertyMap{}, nil
	}
	id, added := r.Outputs(made.Registered())
	state := args.Inputs.Copy()
	maps.Copy(state, resource.NewPropertyMapFromMap(added))
	return id, state, nil
}

// Registered is the resource as the made-up account takes it.
func (r Resource) Registered() mockaws.Resource {
	return mockaws.Resource{URN: r.URN, Type: r.Type, Inputs: r.Revealed}
}

func (r *recorder) inTreeOrder() []Resource {
	var ordered []Resource
	var visit func(Resource)
	visit = func(parent Resource) {
		ordered = append(ordered, parent)
		children := r.children[parent.URN]
		slices.SortFunc(children, func(a, b Resource) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name)) })
		for _, child := range children {
			visit(child)
		}
	}
	visit(r.root)
	return ordered
}

func plainMap(properties resource.PropertyMap, reveal bool) map[string]any {
	values := make(map[string]any, len(properties))
	for key, value := range properties {
		if !value.IsNull() {
			values[string(key)] = plain(value, reveal)
		}
	}
	return values
}

func plain(value resource.PropertyValue, reveal bool) any {
	switch {
	case value.IsSecret() && reveal:
		return plain(value.SecretValue().Element, reveal)
	case value.IsSecret():
		return config.SecretPlaceholder
	case value.IsComputed():
		return unknownPlaceholder
	case value.IsObject():
		return plainMap(value.ObjectValue(), reveal)
	case value.IsArray():
		items := make([]any, len(value.ArrayValue()))
		for i, item := range value.ArrayValue() {
			items[i] = plain(item, reveal)
		}
		return items
	default:
		return value.V
	}
}
