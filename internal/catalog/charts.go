package catalog

// The built-in charts. Each name is the config key, the release's name and the chart's name.
const (
	ClusterAutoscaler      = "cluster-autoscaler"
	MetricsServer          = "metrics-server"
	LoadBalancerController = "aws-load-balancer-controller"
	Karpenter              = "karpenter"
)

// Releases that Keelson adds by itself. They have no entry in the config, and their names are reserved.
const (
	// KarpenterCRD has the repository and version of Karpenter.
	KarpenterCRD = "karpenter-crd"
	// KarpenterPools holds the NodePools and EC2NodeClasses.
	KarpenterPools = "karpenter-pools"
	// StorageClass holds the EBS driver's default storage class.
	StorageClass = "default-storage-class"
)

// ReservedReleases lists the release names that a config cannot use.
func ReservedReleases() []string {
	return []string{StorageClass, KarpenterCRD, KarpenterPools}
}

// Chart is a built-in Helm chart.
type Chart struct {
	Workload
	Repository string
	Version    string
	// Image is the repository of its one image, as HOST/PATH.
	Image string
	// ReplicasKey is the top-level value that sets the number of pods.
	ReplicasKey string
	// OnePerNode is true when each replica needs a node of its own.
	OnePerNode bool
	// NewestKubernetes is the newest minor that Version is known to support, where upstream states one.
	NewestKubernetes string
}

// Charts returns the built-in charts by name. All take top-level tolerations, nodeSelector and podLabels.
func Charts() map[string]Chart {
	return map[string]Chart{
		ClusterAutoscaler: {
			Repository:  "https://kubernetes.github.io/autoscaler",
			Version:     "9.59.0",
			Image:       "registry.k8s.io/autoscaling/cluster-autoscaler",
			ReplicasKey: "replicaCount",
			Workload: Workload{
				Namespace:      SystemNamespace,
				ServiceAccount: ClusterAutoscaler,
				PodLabels:      releaseLabels("aws-cluster-autoscaler", ClusterAutoscaler),
				Tolerations:    criticalOnly(),
				Replicas:       2,
				NeedsRole:      true,
				Endpoints:      []string{"autoscaling", "ec2", "eks", "sts"},
			},
		},
		MetricsServer: {
			Repository:  "https://kubernetes-sigs.github.io/metrics-server",
			Version:     "3.13.1",
			Image:       "registry.k8s.io/metrics-server/metrics-server",
			ReplicasKey: "replicas",
			Workload: Workload{
				Namespace:      SystemNamespace,
				ServiceAccount: MetricsServer,
				PodLabels:      releaseLabels(MetricsServer, MetricsServer),
				Tolerations:    criticalOnly(),
				Replicas:       2,
			},
		},
		LoadBalancerController: {
			Repository:  "https://aws.github.io/eks-charts",
			Version:     "3.5.0",
			Image:       "public.ecr.aws/eks/aws-load-balancer-controller",
			ReplicasKey: "replicaCount",
			Workload: Workload{
				Namespace:      SystemNamespace,
				ServiceAccount: LoadBalancerController,
				PodLabels:      releaseLabels(LoadBalancerController, LoadBalancerController),
				Tolerations:    criticalOnly(),
				Replicas:       2,
				NeedsRole:      true,
				Endpoints:      []string{"ec2", "elasticloadbalancing"},
				InAutoMode:     true,
			},
		},
		Karpenter: {
			Repository:       "oci://public.ecr.aws/karpenter",
			Version:          "1.14.1",
			Image:            "public.ecr.aws/karpenter/controller",
			ReplicasKey:      "replicas",
			OnePerNode:       true,
			NewestKubernetes: "1.36",
			Workload: Workload{
				Namespace:      SystemNamespace,
				ServiceAccount: Karpenter,
				PodLabels:      releaseLabels(Karpenter, Karpenter),
				Tolerations:    criticalOnly(),
				Replicas:       2,
				NeedsRole:      true,
				Endpoints:      []string{"ec2", "eks", "sqs", "ssm"},
				InAutoMode:     true,
			},
		},
	}
}

func releaseLabels(name, release string) map[string]string {
	return map[string]string{"app.kubernetes.io/name": name, "app.kubernetes.io/instance": release}
}
