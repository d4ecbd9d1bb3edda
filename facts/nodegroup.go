package facts

// NodeGroup is what is settled for one node group.
type NodeGroup struct {
	// Subnets are the live group's until the config names others.
	Subnets []Subnet
	// SecurityGroupIDs are the groups that the config names by ID or by tag, sorted.
	SecurityGroupIDs []string

	// AMIType is EKS's name for the image, such as AL2023_ARM_64_STANDARD. It is empty with a custom AMI.
	AMIType string
	// Release is the image release of a managed group without a custom AMI:
	// the pin, else the live one until the minor or the image type changes, else the newest.
	Release string
	// ImageID is the AMI of a self-managed group, settled like Release, or the custom AMI of either kind.
	ImageID string
	// ImageNote is for the launch template's description: the minor, type and release of ImageID.
	// It is empty for a managed group and with a custom AMI.
	ImageNote string
	// RootDevice is the image's root device. It is empty for AWS's own images.
	RootDevice string

	// Desired is the size to send: the config's for a new group or with `autoscale: false`,
	// else the live size, held within the config's limits.
	Desired int
	// LimitsChanged is true when the config's min or max differs from the live group's.
	LimitsChanged bool

	// RoleARN is the nodes' role where the config supplies one, itself or through an instance profile.
	RoleARN string
	// MaxPods is the pod limit to set: the config's, else the one for prefix delegation or IPv6, else 0.
	MaxPods int
	// Resources are extended resources of one node, such as nvidia.com/gpu, as the autoscaler's hints.
	Resources map[string]string
}
