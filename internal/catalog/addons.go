package catalog

// The EKS add-ons that Keelson knows, by their EKS name.
const (
	VPCCNI           = "vpc-cni"
	KubeProxy        = "kube-proxy"
	CoreDNS          = "coredns"
	PodIdentityAgent = "eks-pod-identity-agent"
	EBSCSI           = "aws-ebs-csi-driver"
	EFSCSI           = "aws-efs-csi-driver"
	CloudWatch       = "amazon-cloudwatch-observability"
	ExternalDNS      = "external-dns"
)

// Addon is a known EKS add-on. Where it has both a controller and a DaemonSet, Workload is the one with the role.
type Addon struct {
	Workload
	// Default is true for an add-on that is on wherever the compute can run it.
	Default bool
	// BeforeNodes is true for an add-on that nodes need in order to become ready.
	BeforeNodes bool
	// NeedsEC2 is true for an add-on that is of no use without EC2 nodes.
	NeedsEC2 bool
	// OnHybridNodes is true for one that hybrid nodes use too.
	OnHybridNodes bool
	// ValuesKey is the value under which its tolerations and nodeSelector are; empty for the top level.
	ValuesKey string
	// ManagedPolicies are AWS's policies for its role, by path and name.
	ManagedPolicies []string
}

// Addons returns the known add-ons by name.
func Addons() map[string]Addon {
	cni := nodeAgent("aws-node")
	cni.NeedsRole, cni.OnHybridNodes = true, false
	cni.Endpoints = []string{"ec2"}
	cni.ManagedPolicies = []string{"AmazonEKS_CNI_Policy"}

	return map[string]Addon{
		VPCCNI:           cni,
		KubeProxy:        nodeAgent(KubeProxy),
		PodIdentityAgent: nodeAgent(""),
		CoreDNS: {
			Default: true,
			Workload: Workload{
				Namespace:      SystemNamespace,
				ServiceAccount: CoreDNS,
				PodLabels:      map[string]string{"k8s-app": "kube-dns", "eks.amazonaws.com/component": CoreDNS},
				Tolerations: append(criticalOnly(),
					Toleration{Key: "node-role.kubernetes.io/control-plane", Effect: "NoSchedule"}),
				Replicas:   2,
				InAutoMode: true,
			},
		},
		EBSCSI: {
			NeedsEC2:        true,
			ValuesKey:       "controller",
			ManagedPolicies: []string{"service-role/AmazonEBSCSIDriverPolicy"},
			Workload: Workload{
				Namespace:      SystemNamespace,
				ServiceAccount: "ebs-csi-controller-sa",
				PodLabels:      map[string]string{"app": "ebs-csi-controller", "app.kubernetes.io/name": EBSCSI},
				Tolerations:    append(criticalOnly(), Toleration{Effect: "NoExecute"}),
				Replicas:       2,
				NeedsRole:      true,
				Endpoints:      []string{"ec2"},
				InAutoMode:     true,
			},
		},
		EFSCSI: {
			NeedsEC2:        true,
			ValuesKey:       "controller",
			ManagedPolicies: []string{"service-role/AmazonEFSCSIDriverPolicy"},
			Workload: Workload{
				Namespace:      SystemNamespace,
				ServiceAccount: "efs-csi-controller-sa",
				PodLabels:      map[string]string{"app": "efs-csi-controller", "app.kubernetes.io/name": EFSCSI},
				Tolerations:    criticalOnly(),
				Replicas:       2,
				NeedsRole:      true,
				Endpoints:      []string{"ec2", "elasticfilesystem"},
			},
		},
		CloudWatch: {
			NeedsEC2:        true,
			ManagedPolicies: []string{"AWSXrayWriteOnlyAccess", "CloudWatchAgentServerPolicy"},
			Workload: Workload{
				Namespace:      "amazon-cloudwatch",
				ServiceAccount: "cloudwatch-agent",
				DaemonSet:      true,
				NeedsRole:      true,
				Endpoints:      []string{"ec2", "logs", "monitoring", "xray"},
			},
		},
		ExternalDNS: {
			Workload: Workload{
				Namespace:      ExternalDNS,
				ServiceAccount: ExternalDNS,
				PodLabels:      releaseLabels(ExternalDNS, ExternalDNS),
				Replicas:       1,
				NeedsRole:      true,
				NeedsEgress:    true,
			},
		},
	}
}

// nodeAgent is one of the DaemonSets that make an EC2 node work.
func nodeAgent(serviceAccount string) Addon {
	return Addon{
		Default:       true,
		BeforeNodes:   true,
		NeedsEC2:      true,
		OnHybridNodes: true,
		Workload: Workload{
			Namespace:      SystemNamespace,
			ServiceAccount: serviceAccount,
			DaemonSet:      true,
			InAutoMode:     true,
		},
	}
}
