package ordering_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ordering"
)

// engine notes what the resource "last" depends on.
type engine struct{ dependencies []string }

func (*engine) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }

func (e *engine) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	if args.Name == "last" {
		e.dependencies = args.RegisterRPC.GetDependencies()
	}
	return args.Name, nil, nil
}

func TestADependencyOnAComponentCoversAllOfIt(t *testing.T) {
	const members = 20
	// Without the option, only some runs miss a member.
	for range 50 {
		e := &engine{}
		require.NoError(t, pulumi.RunErr(func(ctx *pulumi.Context) error {
			component := func(name string, opts ...pulumi.ResourceOption) pulumi.Resource {
				made := &pulumi.ResourceState{}
				require.NoError(t, ctx.RegisterComponentResource("test:index:Component", name, made, opts...))
				return made
			}
			custom := func(name string, opts ...pulumi.ResourceOption) {
				require.NoError(t, ctx.RegisterResource("test:index:Custom", name, nil, &pulumi.CustomResourceState{}, opts...))
			}
			root := component("root", ordering.Option())
			custom("beside", pulumi.Parent(root))
			outer := component("outer", pulumi.Parent(root))
			inner := component("inner", pulumi.Parent(outer))
			for i := range members {
				custom(fmt.Sprint("member", i), pulumi.Parent(inner))
			}
			custom("last", pulumi.Parent(root), pulumi.DependsOn([]pulumi.Resource{outer}))
			return nil
		}, pulumi.WithMocks("project", "stack", e)))
		assert.Len(t, e.dependencies, members)
	}
}
