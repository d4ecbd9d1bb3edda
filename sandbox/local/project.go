package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/internal/child"
	"github.com/keelson/keelson/sandbox/toolchain"
)

// A Project is a folder for one Pulumi stack, with its own home, state and closed environment.
type Project struct {
	// Dir holds Pulumi.yaml and the stack file.
	Dir   string
	Stack string
	// Env is the whole environment of every command. A later entry wins.
	Env []string

	sandbox *Sandbox
}

// NewProject prepares an empty project under dir, whose commands reach only the given account.
func (s *Sandbox) NewProject(dir, stack string, account *cloud.Account) (*Project, error) {
	p := &Project{Dir: filepath.Join(dir, "project"), Stack: stack, sandbox: s}
	home, state, temp := filepath.Join(dir, "home"), filepath.Join(dir, "state"), filepath.Join(dir, "tmp")
	plugins := filepath.Join(home, ".pulumi", "plugins")
	var err error
	for _, folder := range []string{p.Dir, state, temp, plugins} {
		err = errors.Join(err, os.MkdirAll(folder, 0o755))
	}
	err = errors.Join(err,
		linkPlugin(plugins, "aws", toolchain.AWSPluginVersion, s.tools.AWSPlugin),
		linkPlugin(plugins, "kubernetes", toolchain.KubernetesPluginVersion, s.tools.KubernetesPlugin))

	p.Env = append(account.Env(),
		"HOME="+home, "TMPDIR="+temp, "PATH="+s.binDir()+":/usr/bin:/bin", "LANG=C.UTF-8",
		"HTTP_PROXY="+s.ChartsURL(), "HTTPS_PROXY="+s.ChartsURL(),
		"AWS_EC2_METADATA_DISABLED=true", "AWS_PAGER=", "CHECKPOINT_DISABLE=1", "GOTOOLCHAIN=local", "GOPROXY=off",
		"PULUMI_HOME="+filepath.Dir(plugins), "PULUMI_BACKEND_URL=file://"+state, "PULUMI_STACK="+stack,
		"PULUMI_CONFIG_PASSPHRASE=sandbox", "PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS=true", "SANDBOX_PROVIDER_LOG="+os.Getenv("SANDBOX_PROVIDER_LOG"),
		// Python and the AWS command line would send loopback requests through the proxy.
		"NO_PROXY=127.0.0.1")
	return p, err
}

func linkPlugin(plugins, name, version, source string) error {
	dir, file := filepath.Join(plugins, toolchain.PluginFolder(name, version)), "pulumi-resource-"+name
	return errors.Join(os.Mkdir(dir, 0o755), os.Symlink(filepath.Join(source, file), filepath.Join(dir, file)))
}

// UseCheckout makes this a copy of the checkout's project.
func (p *Project) UseCheckout() error {
	if err := p.sandbox.program(); err != nil {
		return err
	}
	return p.copyProject(p.sandbox.Root, p.sandbox.programPath())
}

// UseSource makes this a copy of the Pulumi project in another folder, keeping the stack file and state.
func (p *Project) UseSource(ctx context.Context, source string) error {
	program := filepath.Join(filepath.Dir(p.Dir), "program")
	if err := toolchain.BuildProgram(ctx, source, ".", program); err != nil {
		return err
	}
	return p.copyProject(source, program)
}

// copyProject copies what the program reads, and points Pulumi at the built program.
func (p *Project) copyProject(source, program string) error {
	const values, manifest = "chart-values", "Pulumi.yaml"
	if err := os.RemoveAll(filepath.Join(p.Dir, values)); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(p.Dir, values), os.DirFS(filepath.Join(source, values))); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	content, err := os.ReadFile(filepath.Join(source, manifest))
	if err != nil {
		return err
	}
	runtime := map[string]any{"name": "go", "options": map[string]string{"binary": program}}
	if content, err = setYAML(content, []string{"runtime"}, runtime); err != nil {
		return fmt.Errorf("edit %s: %w", manifest, err)
	}
	return os.WriteFile(filepath.Join(p.Dir, manifest), content, 0o644)
}

// Init creates the stack from a stack file's content, adding the two settings that the sandbox needs.
func (p *Project) Init(ctx context.Context, content []byte) error {
	if err := os.WriteFile(p.StackFile(), content, 0o644); err != nil {
		return err
	}
	if err := p.Adopt(); err != nil {
		return err
	}
	if output, err := p.Command(ctx, "pulumi", "stack", "init", p.Stack, "--non-interactive").CombinedOutput(); err != nil {
		return fmt.Errorf("pulumi stack init: %w\n%s", err, output)
	}
	return nil
}

// Adopt adds the sandbox's settings to the stack file, where it does not have them.
func (p *Project) Adopt() error {
	return errors.Join(
		p.setDefault("aws:skipMetadataApiCheck", true),
		p.setDefault("keelson:mirror.charts", p.sandbox.ChartsURL()))
}

// StackFile is the path of Pulumi.STACK.yaml.
func (p *Project) StackFile() string {
	return filepath.Join(p.Dir, "Pulumi."+p.Stack+".yaml")
}

// Command prepares a command that runs in the project's folder and environment.
func (p *Project) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	path, err := lookPath(name, p.Getenv("PATH"))
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env = p.Dir, slices.Clone(p.Env)
	if err != nil {
		cmd.Err = err
	}
	child.EndWithParent(cmd)
	return cmd
}

// Getenv returns a variable of the project's environment.
func (p *Project) Getenv(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// lookPath is exec.LookPath for another PATH than this process's.
func lookPath(name, path string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	for _, dir := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return found, nil
		}
	}
	return name, fmt.Errorf("%s: %w", name, exec.ErrNotFound)
}
