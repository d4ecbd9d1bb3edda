package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"

	"github.com/keelson/keelson/sandbox/cloud/internal/bootstrap"
)

const nodesPath = "/api/v1/nodes"

// Node is a machine that has joined a cluster.
type Node struct {
	Name, ProviderID string
	Region, Zone     string
	// OS is linux if empty.
	OS, Architecture         string
	OSImage, KubeletVersion  string
	CPUs, MemoryMiB, MaxPods int
	Labels                   map[string]string
	Taints                   []bootstrap.Taint
}

func (n Node) labels() map[string]string {
	labels := map[string]string{
		"kubernetes.io/hostname": n.Name, "kubernetes.io/os": cmp.Or(n.OS, "linux"), "kubernetes.io/arch": n.Architecture,
		"topology.kubernetes.io/region": n.Region, "topology.kubernetes.io/zone": n.Zone,
	}
	maps.Copy(labels, n.Labels)
	return labels
}

func (c *ControlPlane) createNode(ctx context.Context, n Node) error {
	capacity := Object{
		"cpu": fmt.Sprint(n.CPUs), "memory": fmt.Sprintf("%dMi", n.MemoryMiB), "pods": fmt.Sprint(n.MaxPods), "ephemeral-storage": "20Gi",
	}
	return c.Do(ctx, http.MethodPost, nodesPath, Object{
		"metadata": Object{"name": n.Name, "labels": n.labels()},
		"spec":     Object{"providerID": n.ProviderID, "taints": n.Taints},
		"status": Object{
			"phase": "Running", "capacity": capacity, "allocatable": capacity,
			// The API server dials this address for logs and exec.
			"addresses":  []Object{{"type": "InternalIP", "address": "127.0.0.1"}},
			"conditions": []Object{{"type": "Ready", "status": "True", "reason": "KubeletReady"}},
			"nodeInfo": Object{
				"architecture": n.Architecture, "operatingSystem": cmp.Or(n.OS, "linux"), "osImage": n.OSImage, "kubeletVersion": n.KubeletVersion,
			},
		},
	}, nil)
}

func (c *ControlPlane) updateNode(ctx context.Context, old, n Node) error {
	labels := Object{}
	for key := range old.Labels {
		labels[key] = nil
	}
	for key, value := range n.labels() {
		labels[key] = value
	}
	patch := Object{"metadata": Object{"labels": labels}, "spec": Object{"taints": n.Taints}}
	return c.Do(ctx, http.MethodPatch, nodesPath+"/"+n.Name, patch, nil)
}

// SetNodes makes these the cluster's nodes, apart from Fargate's. Pods go with their node.
// Calls must not overlap.
func (c *ControlPlane) SetNodes(ctx context.Context, nodes []Node) error {
	var err error
	gone := c.nodes
	c.nodes = map[string]Node{}
	for _, node := range nodes {
		if old, known := gone[node.Name]; !known {
			err = errors.Join(err, c.createNode(ctx, node))
		} else if !reflect.DeepEqual(old, node) {
			err = errors.Join(err, c.updateNode(ctx, old, node))
		}
		c.nodes[node.Name] = node
		delete(gone, node.Name)
	}
	for name := range gone {
		err = errors.Join(err, c.Delete(ctx, nodesPath+"/"+name))
	}
	for name := range gone {
		err = errors.Join(err, c.deletePods(ctx, "fieldSelector="+url.QueryEscape("spec.nodeName="+name)))
	}
	return err
}
