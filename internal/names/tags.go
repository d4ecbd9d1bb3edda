// Package names holds the tags by which Keelson recognises its resources, and fits names to AWS's limits.
package names

import "fmt"

// Tags that Keelson sets. Live checks and the day-two commands find resources by them, so they never change.
const (
	// TagPrefix starts every tag and label of ours.
	TagPrefix = "keelson/"
	// TagCluster holds the cluster's name, on everything.
	TagCluster = TagPrefix + "cluster"
	// TagStack holds PROJECT/STACK, on everything.
	TagStack = TagPrefix + "stack"
	// TagNodeGroup holds a group's config key. It is also the node label that workloads select on.
	TagNodeGroup = TagPrefix + "node-group"
	// TagNodeGroupKind holds "managed" or "self-managed".
	TagNodeGroupKind = TagPrefix + "node-group-kind"
	// TagAutoscale holds the cluster's name on each Auto Scaling group that the autoscaler may resize.
	// EKS puts the usual discovery tags on every managed group, so those cannot tell them apart.
	TagAutoscale = TagPrefix + "autoscale"
	// TagSizeLimits holds SizeLimits on a managed group: the limits that the stack last sent. The live ones
	// cannot tell that, since someone may have set them by hand to what the config says now.
	TagSizeLimits = TagPrefix + "size-limits"
	// TagAccess holds "admin" or "viewer" on those two access entries.
	TagAccess = TagPrefix + "access"
	// TagKey says on the cluster which key encrypts it.
	TagKey = TagPrefix + "key"
	// TagChosen says on an add-on which Kubernetes minor its version was chosen for.
	TagChosen = TagPrefix + "chosen"
)

// Stack is the value of TagStack.
func Stack(project, stack string) string {
	return project + "/" + stack
}

// SizeLimits is the value of TagSizeLimits.
func SizeLimits(minimum, maximum int) string {
	return fmt.Sprintf("%d-%d", minimum, maximum)
}

// LogGroup is where EKS writes a cluster's control plane logs.
func LogGroup(cluster string) string {
	return "/aws/eks/" + cluster + "/cluster"
}

// ClusterOwnershipTag is the tag by which Kubernetes' AWS controllers recognise a cluster's resources.
func ClusterOwnershipTag(cluster string) string {
	return "kubernetes.io/cluster/" + cluster
}
