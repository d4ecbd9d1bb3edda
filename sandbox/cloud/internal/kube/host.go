// Package kube runs real Kubernetes control planes that behave as EKS's do.
package kube

import (
	"context"
	"sync"

	"github.com/keelson/keelson/sandbox/cloud/internal/process"
)

// Host holds what control planes share: programs, a folder and one etcd, which starts on first use.
type Host struct {
	Runner process.Runner
	Dir    string

	mu      sync.Mutex
	etcd    *process.Process
	etcdURL string
}

func (h *Host) storage(ctx context.Context) (string, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.etcd != nil {
		return h.etcdURL, nil
	}
	client, err := process.FreeAddress()
	if err != nil {
		return "", err
	}
	peer, err := process.FreeAddress()
	if err != nil {
		return "", err
	}
	clientURL, peerURL := "http://"+client.String(), "http://"+peer.String()
	etcd, err := h.Runner.Start(h.Dir, "etcd", []string{"ETCD_UNSUPPORTED_ARCH=arm64"},
		"--data-dir=etcd", "--unsafe-no-fsync", "--heartbeat-interval=500", "--election-timeout=2500",
		"--listen-client-urls="+clientURL, "--advertise-client-urls="+clientURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL)
	if err != nil {
		return "", err
	}
	if err := etcd.WaitUntil(ctx, process.Listening(client)); err != nil {
		etcd.Stop()
		return "", err
	}
	h.etcd, h.etcdURL = etcd, clientURL
	return clientURL, nil
}

// Stop ends etcd.
func (h *Host) Stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.etcd != nil {
		h.etcd.Stop()
	}
}
