// Package cloud is a local AWS with real Kubernetes control planes, all on loopback.
//
// One front serves EKS, STS and the public SSM image parameters itself, and forwards the rest to moto.
// Each Account is isolated from the others by its access keys, so tests share one Cloud.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/identity"
	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
	"github.com/keelson/keelson/sandbox/cloud/internal/process"
)

// Options say where a Cloud finds its programs and keeps its files.
type Options struct {
	// BinDirs hold moto_server with its python, etcd, kube-apiserver, kube-controller-manager, kube-scheduler and kwok.
	BinDirs []string
	// WorkDir gets a new folder with each server's data and log. It is not removed.
	WorkDir string
}

// Cloud is a running sandbox.
type Cloud struct {
	url   string
	front *http.Server
	moto  *moto.Server
	host  *kube.Host
	keys  identity.Keys

	accounts sync.Map
	opened   atomic.Int64
}

// Start runs a Cloud. The context bounds only the start.
func Start(ctx context.Context, options Options) (*Cloud, error) {
	dir, err := newFolder(options.WorkDir)
	if err != nil {
		return nil, fmt.Errorf("make the cloud's folder: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	runner := process.Runner{BinDirs: options.BinDirs}
	c := &Cloud{url: "http://" + listener.Addr().String(), host: &kube.Host{Runner: runner, Dir: dir}}
	if c.moto, err = moto.Start(ctx, runner, filepath.Join(dir, "moto")); err != nil {
		return nil, errors.Join(fmt.Errorf("start moto: %w", err), listener.Close())
	}
	c.front = &http.Server{Handler: http.HandlerFunc(c.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = c.front.Serve(listener) }()
	return c, nil
}

func newFolder(parent string) (string, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, 0o750); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "cloud-")
}

// URL returns the value for AWS_ENDPOINT_URL.
func (c *Cloud) URL() string { return c.url }

// Close stops every server.
func (c *Cloud) Close() error {
	err := c.front.Close()
	for _, account := range c.accounts.Range {
		account.(*Account).Close()
	}
	c.host.Stop()
	c.moto.Stop()
	return err
}
