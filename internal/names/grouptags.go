package names

import (
	"fmt"
	"maps"
)

const (
	autoscalerPrefix = "k8s.io/cluster-autoscaler/"
	hintPrefix       = autoscalerPrefix + "node-template/"
)

// Group is what decides a node group's tags.
type Group struct {
	Cluster string
	// Key is the group's name in the config.
	Key         string
	SelfManaged bool
	Autoscale   bool
	// Tags are the stack's tags, ours among them, with the group's own laid over them.
	Tags map[string]string
	// Labels are the user's node labels.
	Labels map[string]string
	// SystemLabels are those that the kubelet sets, and that the autoscaler would guess wrongly.
	SystemLabels map[string]string
	// Taints maps a taint's key to "value:Effect".
	Taints  map[string]string
	DiskGiB int
	// Resources are one node's extended resources.
	Resources map[string]string
}

// ResourceTags go on everything that belongs to the group.
func (g Group) ResourceTags() map[string]string {
	kind := "managed"
	if g.SelfManaged {
		kind = "self-managed"
	}
	return Merge(g.Tags, map[string]string{TagCluster: g.Cluster, TagNodeGroup: g.Key, TagNodeGroupKind: kind})
}

// InstanceTags go on the group's instances, through its launch template.
func (g Group) InstanceTags() map[string]string {
	tags := Merge(map[string]string{"Name": g.Cluster + "-" + g.Key}, g.ResourceTags())
	if g.SelfManaged {
		tags[ClusterOwnershipTag(g.Cluster)] = "owned"
	}
	return tags
}

// NodeLabels are the user's labels and ours.
func (g Group) NodeLabels() map[string]string {
	return Merge(g.Labels, map[string]string{TagNodeGroup: g.Key})
}

// AutoScalingTags are those that we put on the Auto Scaling group. EKS puts five more on a managed group's.
func (g Group) AutoScalingTags() map[string]string {
	tags := g.ResourceTags()
	if g.SelfManaged {
		tags[ClusterOwnershipTag(g.Cluster)] = "owned"
	}
	if !g.Autoscale {
		return tags
	}
	tags[TagAutoscale] = g.Cluster
	if g.SelfManaged {
		// For an autoscaler that is not ours, as on an existing cluster.
		tags[autoscalerPrefix+"enabled"] = "true"
		tags[autoscalerPrefix+g.Cluster] = "owned"
	}
	// With no node to look at, the autoscaler learns from these what a new one would offer.
	for key, value := range Merge(g.NodeLabels(), g.SystemLabels) {
		tags[hintPrefix+"label/"+key] = value
	}
	for key, value := range g.Taints {
		tags[hintPrefix+"taint/"+key] = value
	}
	for name, quantity := range g.Resources {
		tags[hintPrefix+"resources/"+name] = quantity
	}
	tags[hintPrefix+"resources/ephemeral-storage"] = fmt.Sprintf("%dGi", g.DiskGiB)
	return tags
}

// Merge returns a new map of all the layers' entries. Later layers win.
func Merge(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}
