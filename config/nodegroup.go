package config

// NodeGroup describes a group of EC2 nodes.
type NodeGroup struct {
	// Who runs the Auto Scaling group: EKS or the stack. Default: managed.
	Kind NodeGroupKind `yaml:"kind,omitempty"`
	// The operating system. Default: al2023.
	OS OS `yaml:"os,omitempty"`
	// The instance types, which decide the architecture and the accelerator image.
	// On-demand groups try them in order. Required.
	InstanceTypes []string `yaml:"instanceTypes,omitempty"`
	// How instances are bought. Default: on-demand.
	Capacity Capacity `yaml:"capacity,omitempty"`
	// The most to pay for a Spot instance, in dollars an hour. Self-managed only. Default: the on-demand price.
	SpotMaxPrice string `yaml:"spotMaxPrice,omitempty"`
	// How many of a Spot group's first instances are on-demand. Self-managed only.
	OnDemandBase int `yaml:"onDemandBase,omitempty"`
	// The percentage of a Spot group's further instances that are on-demand. Self-managed only.
	OnDemandPercent int `yaml:"onDemandPercent,omitempty"`
	// The number of nodes. Required.
	Size Size `yaml:"size,omitempty"`
	// Leave the number of nodes to the autoscaler. With false, `size.desired` is obeyed. Default: true.
	Autoscale *bool `yaml:"autoscale,omitempty"`
	// Holds a running group back at an older minor. Default: the cluster's.
	Version Version `yaml:"version,omitempty"`
	// The machine image. Default: the newest when the group is made or its minor changes.
	Image Image `yaml:"image,omitempty"`
	// The disk for images and pods. It is always encrypted.
	Disk Disk `yaml:"disk,omitempty"`
	// Kubernetes labels for the nodes.
	Labels map[string]string `yaml:"labels,omitempty"`
	// Kubernetes taints for the nodes.
	Taints []Taint `yaml:"taints,omitempty"`
	// More tags for the group's resources.
	Tags map[string]string `yaml:"tags,omitempty"`
	// How nodes are rolled.
	Update Update `yaml:"update,omitempty"`
	// Let EKS replace unhealthy nodes. Managed Linux groups only. Default: true.
	Repair *bool `yaml:"repair,omitempty"`
	// Which subnets the nodes are in. Default: private.
	Placement Placement `yaml:"placement,omitempty"`
	// Narrows the network's subnets to these zones. Only a group that names a Local Zone runs there.
	Zones []string `yaml:"zones,omitempty"`
	// The group's subnets, in place of the network's.
	SubnetIDs []string `yaml:"subnetIds,omitempty"`
	// Security groups beside the cluster's.
	SecurityGroups SecurityGroups `yaml:"securityGroups,omitempty"`
	// SSH access. Default: Session Manager only.
	SSH *SSH `yaml:"ssh,omitempty"`
	// A role for the nodes. Default: a role of ours.
	RoleARN string `yaml:"roleArn,omitempty"`
	// More managed policies for our role.
	PolicyARNs []string `yaml:"policyArns,omitempty"`
	// An inline policy document for our role.
	Policy Document `yaml:"policy,omitempty"`
	// The name of an instance profile for the nodes. Self-managed only. Default: one of ours.
	InstanceProfile string `yaml:"instanceProfile,omitempty"`
	// Make the role's access entry; false where it has one already. Self-managed only. Default: true.
	AccessEntry *bool `yaml:"accessEntry,omitempty"`
	// Load balancer target groups that the instances are registered with. Self-managed only.
	TargetGroupARNs []string `yaml:"targetGroupArns,omitempty"`
	// Kubelet settings.
	Kubelet Kubelet `yaml:"kubelet,omitempty"`
	// A script that runs before the node joins: shell on al2023, PowerShell on Windows.
	PreBootstrap string `yaml:"preBootstrap,omitempty"`
	// More settings, as under Bottlerocket's `settings` table. bottlerocket only.
	BottlerocketSettings Document `yaml:"bottlerocketSettings,omitempty"`
	// How far instance metadata travels: 1 keeps pods from the node's credentials. Default: 1.
	MetadataHopLimit int `yaml:"metadataHopLimit,omitempty"`
	// Detailed CloudWatch monitoring.
	Monitoring bool `yaml:"monitoring,omitempty"`
}

// Size is a group's number of nodes.
type Size struct {
	// The fewest nodes. Required.
	Min *int `yaml:"min,omitempty"`
	// The most nodes. Required.
	Max *int `yaml:"max,omitempty"`
	// The size at which the group starts, or stays with `autoscale: false`. Default: min.
	Desired *int `yaml:"desired,omitempty"`
}

// Image pins a machine image.
type Image struct {
	// A release of AWS's image, such as 1.36.2-20261201, or `latest` to follow AWS.
	Release string `yaml:"release,omitempty"`
	// A custom AMI's ID.
	ID string `yaml:"id,omitempty"`
}

// LatestRelease is the Image.Release that follows AWS.
const LatestRelease = "latest"

// Disk is a node's EBS volume.
type Disk struct {
	// The size. Default: 50.
	SizeGiB int `yaml:"sizeGiB,omitempty"`
	// The volume type. Default: gp3.
	Type DiskType `yaml:"type,omitempty"`
	// Provisioned operations a second, for gp3, io1 and io2.
	IOPS int `yaml:"iops,omitempty"`
	// Provisioned MiB a second, for gp3.
	Throughput int `yaml:"throughput,omitempty"`
	// A KMS key's ARN, ID or alias for this disk. Default: the cluster's key.
	KMSKey string `yaml:"kmsKey,omitempty"`
}

// Taint is a Kubernetes taint.
type Taint struct {
	// The key. Required.
	Key string `yaml:"key,omitempty"`
	// The value, which may be empty.
	Value string `yaml:"value,omitempty"`
	// What happens to pods that do not tolerate it. Required.
	Effect TaintEffect `yaml:"effect,omitempty"`
}

// Update says how a group's nodes are rolled.
type Update struct {
	// How many nodes may be out of service at once: a count, or a share such as "50%". Default: 1.
	MaxUnavailable Amount `yaml:"maxUnavailable,omitempty"`
	// Go on when a disruption budget keeps a pod from being drained. Managed only.
	Force bool `yaml:"force,omitempty"`
	// How long `pulumi up` waits for a roll, such as "2h". Managed only. Default: the provider's hour.
	Timeout string `yaml:"timeout,omitempty"`
}

// Amount is a count or a percentage. A stack file gives one or the other.
type Amount struct {
	Count   int
	Percent int
}

// SecurityGroups selects security groups.
type SecurityGroups struct {
	// Groups by ID.
	IDs []string `yaml:"ids,omitempty"`
	// One more group, by tags that match exactly one in the VPC.
	Tags map[string]string `yaml:"tags,omitempty"`
}

// SSH puts a key on a group's nodes, and opens port 22.
type SSH struct {
	// An EC2 key pair's name. It or publicKey is required.
	KeyName string `yaml:"keyName,omitempty"`
	// An RSA or ED25519 public key, as in a .pub file, which the stack imports as a key pair.
	PublicKey string `yaml:"publicKey,omitempty"`
	// Ranges, prefix list IDs or security group IDs that may connect. An empty list keeps the port closed. Required.
	AllowFrom []string `yaml:"allowFrom,omitempty"`
}

// Kubelet holds kubelet settings.
type Kubelet struct {
	// The most pods on a node. Default: as many as it has addresses for.
	MaxPods int `yaml:"maxPods,omitempty"`
	// The DNS address that pods get. Default: the tenth address of the service range.
	ClusterDNS string `yaml:"clusterDns,omitempty"`
	// More command-line flags. Not on bottlerocket.
	Flags []string `yaml:"flags,omitempty"`
	// More KubeletConfiguration fields. al2023 only.
	Config Document `yaml:"config,omitempty"`
}
