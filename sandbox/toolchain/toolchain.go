// Package toolchain installs the programs that the sandbox runs, each once, into a cache outside the
// checkout. SANDBOX_CACHE moves the cache, and SANDBOX_TOOLS=built ignores an installed Pulumi.
package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The plugin versions that the program's SDKs ask for.
const (
	AWSPluginVersion        = "6.83.4"
	KubernetesPluginVersion = "4.32.0"
)

// Tools says where the sandbox's programs are.
type Tools struct {
	// CondaBin holds Python with moto, etcd, the Kubernetes servers, kubectl, helm and aws.
	CondaBin string
	// KwokBin holds kwok.
	KwokBin string
	// Pulumi is the command line. The Go language host is beside it.
	Pulumi string
	// AWSPlugin and KubernetesPlugin are the folders of the resource plugins.
	AWSPlugin, KubernetesPlugin string
}

// A Toolchain installs the tools that one checkout pins.
type Toolchain struct {
	// Root is the checkout, and Cache is where tools go.
	Root, Cache string
	progress    io.Writer
}

// New finds the checkout that holds the working directory. Progress is written only when there is work.
func New(progress io.Writer) (*Toolchain, error) {
	root, err := findRoot()
	if err != nil {
		return nil, err
	}
	cache := os.Getenv("SANDBOX_CACHE")
	if cache == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("find a cache folder (set SANDBOX_CACHE): %w", err)
		}
		cache = filepath.Join(user, "keelson")
	}
	if cache, err = filepath.Abs(cache); err != nil {
		return nil, err
	}
	return &Toolchain{Root: root, Cache: cache, progress: progress}, os.MkdirAll(cache, 0o755)
}

func findRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "sandbox", "tools")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New("run this inside a Keelson checkout")
		}
		dir = filepath.Dir(dir)
	}
}

// Install installs whatever is missing.
func (t *Toolchain) Install(ctx context.Context) (Tools, error) {
	tools, err := official()
	if err != nil {
		return tools, err
	}
	conda, err := t.servers(ctx)
	if err != nil {
		return tools, err
	}
	tools.CondaBin = filepath.Join(conda, "bin")
	if tools.KwokBin, err = t.build(ctx, kwok); err != nil {
		return tools, err
	}
	if tools.Pulumi == "" {
		dir, err := t.build(ctx, pulumi, languageHost)
		if err != nil {
			return tools, err
		}
		tools.Pulumi = filepath.Join(dir, pulumi.name)
	}
	if tools.AWSPlugin == "" {
		if tools.AWSPlugin, err = t.Adapter(ctx); err != nil {
			return tools, err
		}
	}
	if tools.KubernetesPlugin == "" {
		tools.KubernetesPlugin, err = t.build(ctx, kubernetesPlugin)
	}
	return tools, err
}

// official finds the parts of an installed Pulumi, which are quicker to get and closer to production.
func official() (Tools, error) {
	var tools Tools
	switch mode := os.Getenv("SANDBOX_TOOLS"); mode {
	case "built":
		return tools, nil
	case "":
	default:
		return tools, fmt.Errorf("SANDBOX_TOOLS is %q: set it to \"built\" or leave it empty", mode)
	}
	if path, err := exec.LookPath("pulumi"); err == nil {
		tools.Pulumi = path
	}
	home := os.Getenv("PULUMI_HOME")
	if user, err := os.UserHomeDir(); home == "" && err == nil {
		home = filepath.Join(user, ".pulumi")
	}
	plugin := func(name, version string) string {
		dir := filepath.Join(home, "plugins", PluginFolder(name, version))
		if _, err := os.Stat(filepath.Join(dir, "pulumi-resource-"+name)); err != nil {
			return ""
		}
		return dir
	}
	tools.AWSPlugin = plugin("aws", AWSPluginVersion)
	tools.KubernetesPlugin = plugin("kubernetes", KubernetesPluginVersion)
	return tools, nil
}

// PluginFolder is the name under which Pulumi looks for a resource plugin.
func PluginFolder(name, version string) string {
	return "resource-" + name + "-v" + version
}

// run runs a step of an installation and returns its standard output.
func run(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", strings.Join(cmd.Args, " "), err, stdout, stderr.String())
	}
	return strings.TrimSpace(string(stdout)), nil
}
