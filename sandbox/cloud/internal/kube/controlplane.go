package kube

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/keelson/keelson/sandbox/cloud/internal/process"
)

// ControlPlane is one cluster's API server, with its controllers, scheduler and simulated kubelets.
type ControlPlane struct {
	host            *Host
	dir             string
	authority, leaf keyPair
	inside, outside *net.TCPAddr
	gate            gate
	client          *http.Client
	access          Access

	// life ends when Stop is called; running counts what must finish before the processes go.
	life     context.Context
	end      context.CancelFunc
	running  sync.WaitGroup
	children []*process.Process
	webhooks *http.Server

	mu       sync.Mutex
	profiles []FargateProfile
	nodes    map[string]Node
}

// New gives a control plane its address and certificates, with its endpoint closed, and runs nothing.
func (h *Host) New(name string, access Access) (*ControlPlane, error) {
	c := &ControlPlane{host: h, access: access, nodes: map[string]Node{}}
	var dirErr, insideErr, outsideErr, err error
	c.dir, dirErr = os.MkdirTemp(h.Dir, name+"-")
	c.inside, insideErr = process.FreeAddress()
	c.outside, outsideErr = process.FreeAddress()
	c.authority, err = newAuthority()
	if err := errors.Join(dirErr, insideErr, outsideErr, err); err != nil {
		return nil, err
	}
	if c.leaf, err = newLeaf(c.authority); err != nil {
		return nil, err
	}
	c.gate.address, c.gate.target = c.outside.String(), c.inside.String()
	roots := x509.NewCertPool()
	roots.AddCert(c.authority.Leaf)
	c.client = &http.Client{Transport: &http.Transport{
		TLSClientConfig:   &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{c.leaf.Certificate}},
		ForceAttemptHTTP2: true,
	}}
	c.life, c.end = context.WithCancel(context.Background())
	return c, nil
}

// Port returns the endpoint's port.
func (c *ControlPlane) Port() int { return c.outside.Port }

// InsideAddress returns the API server's own address, which is open whatever the endpoint's state.
func (c *ControlPlane) InsideAddress() string { return c.inside.String() }

// Authority returns the cluster's CA certificate in PEM.
func (c *ControlPlane) Authority() []byte { return c.authority.certPEM }

// Kubeconfig returns the path of an administrator's kubeconfig for the inside address.
func (c *ControlPlane) Kubeconfig() string { return filepath.Join(c.dir, "admin.kubeconfig") }

// SetEndpoint changes the endpoint's state and cuts its connections.
func (c *ControlPlane) SetEndpoint(state EndpointState) error { return c.gate.set(state) }

// Start brings the control plane up in the background, then calls done, unless it was stopped first.
func (c *ControlPlane) Start(done func(error)) {
	c.running.Go(func() {
		if err := c.boot(c.life); c.life.Err() == nil {
			go done(err)
		}
	})
}

func (c *ControlPlane) boot(ctx context.Context) error {
	etcd, err := c.host.storage(ctx)
	if err != nil {
		return err
	}
	webhookURL, err := c.serveWebhooks()
	if err != nil {
		return err
	}
	if err := c.writeFiles(webhookURL); err != nil {
		return err
	}
	server, err := c.run("kube-apiserver", c.apiServerFlags(etcd))
	if err != nil {
		return err
	}
	if err := server.WaitUntil(ctx, func() error { return c.Do(ctx, http.MethodGet, "/readyz", nil, nil) }); err != nil {
		return err
	}
	if err := errors.Join(c.bindAccessPolicies(ctx), c.registerFargateWebhook(ctx, webhookURL)); err != nil {
		return err
	}
	controllers, controllersErr := c.run("kube-controller-manager", controllerFlags)
	_, schedulerErr := c.run("kube-scheduler", schedulerFlags)
	_, kwokErr := c.run("kwok", kwokFlags)
	if err := errors.Join(controllersErr, schedulerErr, kwokErr); err != nil {
		return err
	}
	c.running.Go(func() { c.scheduleFargate(ctx) })
	return controllers.WaitUntil(ctx, func() error { return c.policiesAggregated(ctx) })
}

func (c *ControlPlane) run(name string, flags []string) (*process.Process, error) {
	// Memory is cheaper than the collector's CPU.
	child, err := c.host.Runner.Start(c.dir, name, []string{"GOGC=300"}, flags...)
	if err != nil {
		return nil, fmt.Errorf("start the control plane: %w", err)
	}
	c.children = append(c.children, child)
	return child, nil
}

// Stop ends everything that the control plane runs.
func (c *ControlPlane) Stop() {
	c.end()
	c.running.Wait()
	_ = c.gate.set(Closed)
	for _, child := range slices.Backward(c.children) {
		child.Stop()
	}
	if c.webhooks != nil {
		_ = c.webhooks.Close()
	}
	c.client.CloseIdleConnections()
}
