// Command bare registers the resources in preview.json, the output of `pulumi preview --json`, with no
// look-ups and no checks. It is the yardstick for how much Keelson adds to a preview.
package main

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type state struct {
	URN, Type, Parent, Provider string
	Custom                      bool
	Dependencies                []string
	// An unknown value is a marker string, which the engine reads as unknown again.
	Inputs map[string]any
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		text, err := os.ReadFile("preview.json")
		if err != nil {
			return err
		}
		var preview struct{ Steps []struct{ NewState state } }
		if err := json.Unmarshal(text, &preview); err != nil {
			return err
		}
		registered := map[string]pulumi.Resource{}
		for _, step := range preview.Steps {
			if s := step.NewState; s.Type != "pulumi:pulumi:Stack" && !strings.Contains(s.URN, "::default_") {
				if registered[s.URN], err = register(ctx, s, registered); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func register(ctx *pulumi.Context, s state, registered map[string]pulumi.Resource) (pulumi.Resource, error) {
	var options []pulumi.ResourceOption
	if parent := registered[s.Parent]; parent != nil {
		options = append(options, pulumi.Parent(parent))
	}
	for _, urn := range s.Dependencies {
		options = append(options, pulumi.DependsOn([]pulumi.Resource{registered[urn]}))
	}
	providerURN := s.Provider[:max(0, strings.LastIndex(s.Provider, "::"))]
	if provider, explicit := registered[providerURN].(pulumi.ProviderResource); explicit {
		options = append(options, pulumi.Provider(provider))
	}
	name := strings.SplitN(s.URN, "::", 4)[3]
	if !s.Custom {
		component := &pulumi.ResourceState{}
		return component, ctx.RegisterComponentResource(s.Type, name, component, options...)
	}
	if strings.HasPrefix(s.Type, "aws:") {
		options = append(options, pulumi.Version("6.83.4"))
	}
	var resource pulumi.Resource = &pulumi.CustomResourceState{}
	if strings.HasPrefix(s.Type, "pulumi:providers:") {
		resource = &pulumi.ProviderResourceState{}
	}
	return resource, ctx.RegisterResource(s.Type, name, pulumi.ToMap(s.Inputs), resource, options...)
}
