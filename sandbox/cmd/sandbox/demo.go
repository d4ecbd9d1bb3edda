package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/keelson/keelson/sandbox/local"
	"github.com/keelson/keelson/sandbox/toolchain"
)

// A demo is one stack in a sandbox that stays up between commands. All its files are in the cache.
type demo struct {
	chain *toolchain.Toolchain
	dir   string
}

func newDemo(chain *toolchain.Toolchain) demo {
	return demo{chain: chain, dir: filepath.Join(chain.Cache, "demo")}
}

func (d demo) path(name string) string {
	return filepath.Join(d.dir, name)
}

// command prepares a command in the demo's project folder and closed environment.
func (d demo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, d.path(runFile), args...)
	// An interrupt from the terminal reaches Pulumi too, and it needs time to save its state.
	cmd.Cancel = nil
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func (d demo) output(ctx context.Context, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, d.path(runFile), args...).Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(output)), nil
}

func (d demo) up(ctx context.Context, stack string) error {
	if _, err := os.Stat(d.stackFile(stack)); err != nil {
		return fmt.Errorf("find the stack %q: %w", stack, err)
	}
	if _, err := d.chain.Install(ctx); err != nil {
		return err
	}
	server, running := d.server()
	if running && server.Stack != stack {
		return fmt.Errorf("the %s demo is up: run \"make demo-down\" first", server.Stack)
	}
	if !running {
		fmt.Fprintln(os.Stderr, "sandbox: building the program and starting local AWS (a first build takes some minutes)")
		if err := d.startServer(ctx, stack); err != nil {
			return err
		}
	}
	if err := d.command(ctx, "pulumi", "up", "--yes", "--skip-preview", "--suppress-outputs").Run(); err != nil {
		return fmt.Errorf("pulumi up: %w; the sandbox is still running, and \"make demo-down\" stops it", err)
	}
	kubeconfig, err := d.output(ctx, "pulumi", "stack", "output", "kubeconfig", "--show-secrets")
	if err != nil {
		return err
	}
	if err := os.WriteFile(d.path(kubeconfigFile), []byte(kubeconfig+"\n"), 0o600); err != nil {
		return err
	}
	fmt.Printf(`
The %[1]s stack is up in a sandbox on this machine. No AWS account was used. To run commands against it:

  alias demo=%[2]s
  demo kubectl get nodes,pods --all-namespaces
  demo aws eks list-clusters
  demo pulumi stack output
  demo bash                  # a shell in which all of these work

To try a change, edit the demo's copy of the stack file and run "demo pulumi preview":

  %[3]s

"make demo-down" destroys the stack and stops the sandbox.
`, stack, quote(d.path(runFile)), d.path("project/Pulumi."+stack+".yaml"))
	return nil
}

func (d demo) stackFile(stack string) string {
	return filepath.Join(d.chain.Root, "Pulumi."+stack+".yaml")
}

// down stops the sandbox even if the destroy fails, because nothing in it outlives its processes.
func (d demo) down(ctx context.Context) error {
	server, running := d.server()
	if !running {
		fmt.Println("No demo is running.")
		return os.RemoveAll(d.dir)
	}
	destroyErr := d.destroy(ctx, server.Stack)
	if err := d.stopServer(ctx, server); err != nil {
		return errors.Join(destroyErr, err)
	}
	fmt.Println("The sandbox is stopped.")
	return errors.Join(destroyErr, os.RemoveAll(d.dir))
}

// destroy lifts the stack's protection the way a user would, and destroys it.
func (d demo) destroy(ctx context.Context, stack string) error {
	const protect = "keelson:cluster.protect"
	project := &local.Project{Dir: d.path("project"), Stack: stack}
	value, err := project.Get(protect)
	if err != nil {
		return err
	}
	if value != "false" {
		fmt.Println("The stack is protected, so \"protect: false\" is applied first.")
		if err := project.Set(protect, false); err != nil {
			return err
		}
		if err := d.command(ctx, "pulumi", "up", "--yes", "--skip-preview", "--suppress-outputs").Run(); err != nil {
			return fmt.Errorf("pulumi up: %w", err)
		}
	}
	if err := d.command(ctx, "pulumi", "destroy", "--yes", "--skip-preview", "--suppress-outputs").Run(); err != nil {
		return fmt.Errorf("pulumi destroy: %w", err)
	}
	return nil
}
