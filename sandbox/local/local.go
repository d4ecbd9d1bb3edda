// Package local puts the sandbox together: the cloud, a chart repository, and Pulumi projects that run
// in a closed environment. The tests and the demo share it.
package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/toolchain"
)

// A Sandbox is the running servers, and the programs built from the checkout.
type Sandbox struct {
	Cloud *cloud.Cloud
	// Root is the checkout.
	Root string

	dir       string
	toolchain *toolchain.Toolchain
	tools     toolchain.Tools
	charts    *httptest.Server
	program   func() error
	cli       func() error
}

// Start installs what is missing and starts the servers. They keep their files in dir.
func Start(ctx context.Context, dir string, progress io.Writer) (*Sandbox, error) {
	chain, err := toolchain.New(progress)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Root: chain.Root, dir: dir, toolchain: chain}
	if s.tools, err = chain.Install(ctx); err != nil {
		return nil, err
	}
	if err := s.linkTools(); err != nil {
		return nil, err
	}
	s.program = sync.OnceValue(func() error { return s.build(ctx, ".", s.programPath()) })
	s.cli = sync.OnceValue(func() error { return s.build(ctx, "./cmd/keelson", filepath.Join(s.binDir(), "keelson")) })
	if s.charts, err = s.serveCharts(ctx); err != nil {
		return nil, fmt.Errorf("serve the charts: %w", err)
	}
	s.Cloud, err = cloud.Start(ctx, cloud.Options{BinDirs: []string{s.tools.CondaBin, s.tools.KwokBin}, WorkDir: filepath.Join(dir, "cloud")})
	if err != nil {
		s.charts.Close()
		return nil, fmt.Errorf("start the cloud: %w", err)
	}
	return s, nil
}

// Close stops the servers.
func (s *Sandbox) Close() error {
	s.charts.Close()
	return s.Cloud.Close()
}

// ChartsURL is the address of the chart repository.
func (s *Sandbox) ChartsURL() string {
	return s.charts.URL
}

// BuildCLI puts the checkout's keelson command on every project's PATH.
func (s *Sandbox) BuildCLI() error {
	return s.cli()
}

func (s *Sandbox) binDir() string      { return filepath.Join(s.dir, "bin") }
func (s *Sandbox) programPath() string { return filepath.Join(s.dir, "program") }

// linkTools fills the one folder of programs that projects see, beside the system's.
func (s *Sandbox) linkTools() error {
	err := errors.Join(os.MkdirAll(s.binDir(), 0o755), os.MkdirAll(filepath.Join(s.dir, "cloud"), 0o755))
	for _, name := range []string{"aws", "kubectl", "helm"} {
		err = errors.Join(err, os.Symlink(filepath.Join(s.tools.CondaBin, name), filepath.Join(s.binDir(), name)))
	}
	// The language host asks for go even when the program is already built.
	goCommand, lookErr := lookPath("go", os.Getenv("PATH"))
	return errors.Join(err, lookErr,
		os.Symlink(goCommand, filepath.Join(s.binDir(), "go")),
		os.Symlink(s.tools.Pulumi, filepath.Join(s.binDir(), "pulumi")))
}

// build builds into the cache, where an unchanged program need not be linked again, and takes a copy
// that a later build cannot change.
func (s *Sandbox) build(ctx context.Context, pkg, output string) error {
	name := filepath.Base(output) + "-" + toolchain.Digest(s.Root)
	unlock, err := s.toolchain.Lock(ctx, name)
	if err != nil {
		return err
	}
	defer unlock()
	built := filepath.Join(s.toolchain.Cache, name)
	if err := toolchain.BuildProgram(ctx, s.Root, pkg, built); err != nil {
		return err
	}
	content, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	// A process forked while the file is open for writing would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(output, content, 0o755)
}
