package cloud

import (
	"context"
	"net/http"

	"github.com/keelson/keelson/sandbox/cloud/internal/bootstrap"
	"github.com/keelson/keelson/sandbox/cloud/internal/eks"
	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
)

type (
	// EndpointState is how a cluster's endpoint treats connections.
	EndpointState = kube.EndpointState
	// Insight is a finding about a cluster's readiness to upgrade.
	Insight = eks.Insight
	// Roll is a replacement of all of a group's nodes.
	Roll = eks.Roll
	// Pod is the part of a pod that tests read.
	Pod = kube.Pod
	// Taint is a Kubernetes taint.
	Taint = bootstrap.Taint
)

// The states of an endpoint.
const (
	Open   = kube.Open
	Closed = kube.Closed
	Silent = kube.Silent
)

// ErrNotFound is in the error for a Kubernetes object that does not exist.
var ErrNotFound = kube.ErrNotFound

// Node is the part of a node that tests read.
type Node struct {
	Metadata kube.Metadata
	Spec     struct {
		ProviderID string
		Taints     []Taint
	}
	Status struct {
		Capacity map[string]string
		// NodeInfo.OSImage is the name of the node's AMI.
		NodeInfo struct{ Architecture, OSImage, KubeletVersion string }
	}
}

// Cluster lets a test see and steer a cluster. Its calls to Kubernetes are an administrator's,
// and work whatever the endpoint's state.
type Cluster struct {
	eks.Controls
	plane *kube.ControlPlane
}

// Cluster returns a cluster by name.
func (a *Account) Cluster(name string) (*Cluster, error) {
	controls, plane, err := a.eks(a.Region).Controls(name)
	if err != nil {
		return nil, err
	}
	return &Cluster{controls, plane}, nil
}

// Kubeconfig returns the path of an administrator's kubeconfig.
func (c *Cluster) Kubeconfig() string { return c.plane.Kubeconfig() }

// SetEndpoint changes the endpoint's state and cuts its connections.
func (c *Cluster) SetEndpoint(state EndpointState) error { return c.plane.SetEndpoint(state) }

// Do calls the API server. The body and the result are JSON, and either may be nil. A PATCH is a merge patch.
func (c *Cluster) Do(ctx context.Context, method, path string, body, result any) error {
	return c.plane.Do(ctx, method, path, body, result)
}

// Get reads an object or a list.
func (c *Cluster) Get(ctx context.Context, path string, result any) error {
	return c.Do(ctx, http.MethodGet, path, nil, result)
}

// Nodes lists the nodes.
func (c *Cluster) Nodes(ctx context.Context) ([]Node, error) {
	var list struct{ Items []Node }
	err := c.Get(ctx, "/api/v1/nodes", &list)
	return list.Items, err
}

// Pods lists the pods of a namespace, or of all for an empty one.
func (c *Cluster) Pods(ctx context.Context, namespace string) ([]Pod, error) {
	path := "/api/v1/pods"
	if namespace != "" {
		path = "/api/v1/namespaces/" + namespace + "/pods"
	}
	var list struct{ Items []Pod }
	err := c.Get(ctx, path, &list)
	return list.Items, err
}
