// Package ordering makes a dependency on a component mean all of that component's resources.
//
// Pulumi's Go SDK intends the same, but it notes a parent's children in goroutines. A resource that is
// registered just after a component can therefore miss some of them, and start before its role has its policies.
package ordering

import (
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Option applies to the component that it is given to, and to everything under it.
func Option() pulumi.ResourceOption {
	t := &tree{children: map[pulumi.Resource][]pulumi.Resource{}}
	// Transformations run in the order of the program, which is what the SDK's own bookkeeping lacks.
	return pulumi.Transformations([]pulumi.ResourceTransformation{t.transform})
}

type tree struct {
	mutex    sync.Mutex
	children map[pulumi.Resource][]pulumi.Resource
}

func (t *tree) transform(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	options, err := pulumi.NewResourceOptions(args.Opts...)
	if err != nil {
		return nil // Registering the resource reports it.
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	var members []pulumi.Resource
	for _, dependency := range options.DependsOn {
		members = t.appendMembers(members, dependency)
	}
	t.children[options.Parent] = append(t.children[options.Parent], args.Resource)
	if len(members) == 0 {
		return nil
	}
	return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append(slices.Clip(args.Opts), pulumi.DependsOn(members))}
}

// appendMembers adds the custom resources that have been registered under a component so far.
func (t *tree) appendMembers(members []pulumi.Resource, resource pulumi.Resource) []pulumi.Resource {
	if _, custom := resource.(pulumi.CustomResource); custom {
		return append(members, resource)
	}
	for _, child := range t.children[resource] {
		members = t.appendMembers(members, child)
	}
	return members
}
