// Package catalog describes the charts and EKS add-ons that Keelson knows. It is data only, so that the
// checks and the components agree on where a workload runs and what it needs.
package catalog

// Workload describes the pods of a chart or add-on, as they are before the user's values.
type Workload struct {
	Namespace      string
	ServiceAccount string
	// PodLabels are what a Fargate selector is matched against.
	PodLabels   map[string]string
	Tolerations []Toleration
	// Replicas is 0 for a DaemonSet.
	Replicas int
	// DaemonSet is true when the pods run on every EC2 node, whatever its taints, and never on Fargate.
	DaemonSet bool
	// NeedsRole is true when the pods call AWS.
	NeedsRole bool
	// Endpoints are the VPC endpoints that the pods need without egress, by short name. Those for
	// credentials are not listed: pod identity needs eks-auth and IRSA needs sts.
	Endpoints []string
	// NeedsEgress is true when the pods call a service that has no VPC endpoint in each region.
	NeedsEgress bool
	// InAutoMode is true when EKS Auto Mode does the same job for its own nodes.
	InAutoMode bool
}

// Toleration is a Kubernetes toleration with the operator Exists. An empty field matches anything.
type Toleration struct {
	Key    string
	Effect string
}

// SystemNamespace holds the built-in charts and most add-ons.
const SystemNamespace = "kube-system"

// CriticalAddonsOnly is the taint key that reserves a node group for system pods.
const CriticalAddonsOnly = "CriticalAddonsOnly"

func criticalOnly() []Toleration {
	return []Toleration{{Key: CriticalAddonsOnly}}
}
