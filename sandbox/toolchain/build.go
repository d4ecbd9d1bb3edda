package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A goTool is built from a module under sandbox/tools, whose go.mod pins its version.
type goTool struct {
	name, module, pkg, cost string
	flags                   []string
	// wrapper is a script that takes the tool's name. The tool itself is then NAME.real.
	wrapper string
}

// Debug information is a large share of a cold build, and nobody debugs these.
var buildFlags = []string{"-gcflags=all=-dwarf=false", "-ldflags=-s -w"}

var (
	pulumi = goTool{
		name: "pulumi", module: "pulumi", pkg: "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi", cost: "about 5 minutes",
		flags: []string{"-ldflags=-s -w -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v3.277.0"},
	}
	languageHost = goTool{
		name: "pulumi-language-go", module: "language", pkg: "github.com/pulumi/pulumi/sdk/v3/go/pulumi-language-go",
		// This is the last host that can be built from a Go module. It takes the project's "binary" option
		// as a flag, which newer engines no longer pass. It would also outlive a killed engine by minutes.
		wrapper: `#!/bin/sh
(while kill -0 "$PPID"; do sleep 1; done; kill -s KILL -- "-$$") >/dev/null 2>&1 &
exec "$0.real" -binary "$(sed -n 's/^ *binary: *//p' Pulumi.yaml 2>/dev/null)" "$@"
`,
	}
	bridge = goTool{name: "bridge", module: "bridge", pkg: "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic", cost: "about 2 minutes"}
	kwok   = goTool{name: "kwok", module: "kwok", pkg: "sigs.k8s.io/kwok/cmd/kwok", cost: "about 2 minutes"}

	kubernetesPlugin = goTool{name: "pulumi-resource-kubernetes", module: "kubernetes", pkg: ".", cost: "about 3 minutes"}
)

// PluginGoFlags is the GOFLAGS with which a linter finds the Kubernetes plugin's packages already compiled.
func PluginGoFlags() string {
	return buildFlags[0]
}

// build builds tools into one folder, named after the first.
func (t *Toolchain) build(ctx context.Context, tools ...goTool) (string, error) {
	var key []string
	for _, tool := range tools {
		contents, err := sources(t.moduleDir(tool))
		if err != nil {
			return "", err
		}
		key = slices.Concat(key, contents, tool.flags, strings.Fields(tool.wrapper))
	}
	return t.ensure(ctx, entry{name: tools[0].name, key: key, cost: tools[0].cost, install: func(dir string) error {
		for _, tool := range tools {
			if err := t.buildOne(ctx, tool, filepath.Join(dir, tool.name)); err != nil {
				return err
			}
		}
		return nil
	}})
}

func (t *Toolchain) buildOne(ctx context.Context, tool goTool, output string) error {
	cmd := goCommand(ctx, t.moduleDir(tool), slices.Concat([]string{"build"}, buildFlags, tool.flags, []string{"-o", output, tool.pkg})...)
	cmd.Env = append(cmd.Env, "CGO_ENABLED=0")
	if _, err := run(cmd); err != nil || tool.wrapper == "" {
		return err
	}
	return errors.Join(os.Rename(output, output+".real"), os.WriteFile(output, []byte(tool.wrapper), 0o755))
}

func (t *Toolchain) moduleDir(tool goTool) string {
	return filepath.Join(t.Root, "sandbox", "tools", tool.module)
}

func goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	return cmd
}

// BuildProgram builds a main package of the module in dir. It takes no time if output is up to date.
func BuildProgram(ctx context.Context, dir, pkg, output string) error {
	_, err := run(goCommand(ctx, dir, "build", "-ldflags=-s -w", "-o", output, pkg))
	return err
}

// Adapter returns the folder of the sandbox's own pulumi-resource-aws.
func (t *Toolchain) Adapter(ctx context.Context) (string, error) {
	const name = "pulumi-resource-aws"
	conda, err := t.servers(ctx)
	if err != nil {
		return "", err
	}
	bridgeDir, err := t.build(ctx, bridge)
	if err != nil {
		return "", err
	}
	source := filepath.Join(t.Root, "sandbox", "cmd", name)
	key, err := sources(source)
	if err != nil {
		return "", err
	}
	return t.ensure(ctx, entry{name: name, key: append(key, conda, bridgeDir), cost: "about a minute", install: func(dir string) error {
		if err := BuildProgram(ctx, source, ".", filepath.Join(dir, name)); err != nil {
			return err
		}
		providers, _ := filepath.Glob(filepath.Join(conda, "plugins/*/hashicorp/aws/*/*/terraform-provider-aws*"))
		if len(providers) != 1 {
			return fmt.Errorf("found %d Terraform AWS providers in %s, not one", len(providers), conda)
		}
		sdk, err := t.awsSDKDir(ctx)
		err = errors.Join(err,
			os.Symlink(providers[0], filepath.Join(dir, "terraform")),
			os.Symlink(filepath.Join(bridgeDir, bridge.name), filepath.Join(dir, "bridge")))
		if err == nil {
			_, err = run(exec.CommandContext(ctx, filepath.Join(dir, name), "prepare", sdk))
		}
		return err
	}})
}

// awsSDKDir returns the source of the pulumi-aws SDK that the program is built with.
func (t *Toolchain) awsSDKDir(ctx context.Context) (string, error) {
	const module = "github.com/pulumi/pulumi-aws/sdk/v6"
	if _, err := run(goCommand(ctx, t.Root, "mod", "download", module)); err != nil {
		return "", err
	}
	return run(goCommand(ctx, t.Root, "list", "-m", "-f", "{{.Dir}}", module))
}
