package config

// Network describes a new VPC, or points to one that exists.
type Network struct {
	// The new VPC's range, from /16 to /22. Default: 10.0.0.0/16.
	CIDR string `yaml:"cidr,omitempty"`
	// How many zones the new VPC spans, or their names. Default: 3.
	Zones Zones `yaml:"zones,omitempty"`
	// Local Zones that the new VPC reaches into, for the node groups that name them in their `zones`.
	LocalZones []string `yaml:"localZones,omitempty"`
	// Give the new VPC IPv6 ranges too, for dual-stack load balancers. It cannot be switched off again.
	// Default: true in an IPv6 cluster.
	DualStack *bool `yaml:"dualStack,omitempty"`
	// What the new VPC's instances, and so its nodes, are named after: their address or their ID. Default: ip-name.
	HostnameType HostnameType `yaml:"hostnameType,omitempty"`
	// The new VPC's way out. With `none` it gets VPC endpoints instead. Default: nat-per-zone.
	Egress Egress `yaml:"egress,omitempty"`
	// More VPC endpoints for workloads, by service name, such as `sqs`.
	Endpoints []string `yaml:"endpoints,omitempty"`
	// Give nodes IPv4 addresses sixteen at a time, and raise their pod limit to match.
	PrefixDelegation bool `yaml:"prefixDelegation,omitempty"`
	// A VPC that the stack does not own. Excludes the keys that describe a new one.
	Existing *ExistingNetwork `yaml:"existing,omitempty"`
}

// Zones is a number of zones or a list of their names. A stack file gives one or the other.
type Zones struct {
	Count int
	Names []string
}

// ExistingNetwork points to a VPC that the stack does not own.
type ExistingNetwork struct {
	// The VPC's ID. Needed to find subnets by tag or range, unless the cluster is `existing`.
	VPCID string `yaml:"vpcId,omitempty"`
	// The private subnets, by ID or by IPv4 range.
	SubnetIDs []string `yaml:"subnetIds,omitempty"`
	// The private subnets, by tag. "*" matches any value.
	SubnetTags map[string]string `yaml:"subnetTags,omitempty"`
	// The public subnets, by ID or by IPv4 range, for load balancers and public nodes.
	PublicSubnetIDs []string `yaml:"publicSubnetIds,omitempty"`
	// Put load balancer role tags on the subnets. They are kept on destroy.
	// Default: true, but false with `cluster.existing`.
	RoleTags *bool `yaml:"roleTags,omitempty"`
	// Put this cluster's `shared` tag on the subnets. It is removed on destroy.
	// It hides the subnets from other clusters' controllers.
	ClusterTag bool `yaml:"clusterTag,omitempty"`
}

// Mirror says where charts and images come from.
type Mirror struct {
	// An HTTP or OCI repository that holds every chart under its own name.
	Charts string `yaml:"charts,omitempty"`
	// A registry prefix: the image HOST/PATH becomes IMAGES/HOST/PATH.
	Images string `yaml:"images,omitempty"`
}

// Egress is a new VPC's way out.
type Egress string

// The ways out.
const (
	EgressNATPerZone Egress = "nat-per-zone"
	EgressNATSingle  Egress = "nat-single"
	EgressNone       Egress = "none"
)

// HostnameType says what instances are named after.
type HostnameType string

// The types of host name.
const (
	HostnameIP       HostnameType = "ip-name"
	HostnameResource HostnameType = "resource-name"
)
