// Keelson builds a private, encrypted Amazon EKS cluster from a stack file. Run it with `pulumi up`.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components"
	"github.com/keelson/keelson/preflight"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		// Every finding is reported here, before any resource is registered.
		stack, facts, err := preflight.RunStackConfig(ctx)
		if err != nil {
			return err
		}
		platform, err := components.NewPlatform(ctx, "keelson", &components.PlatformArgs{Stack: stack, Facts: facts})
		if err != nil {
			return err
		}
		platform.Export(ctx)
		return nil
	})
}
