package rules

// Rules about the look-ups themselves.
const (
	LookupDenied   = "lookup-denied"
	LookupFailed   = "lookup-failed"
	ProviderRegion = "provider-region"
)

// Rules about the account's networks.
const (
	ZoneUnavailable     = "zone-unavailable"
	ZoneBarred          = "zone-barred"
	VPCNotFound         = "vpc-not-found"
	VPCDNS              = "vpc-dns"
	ServiceRangeInVPC   = "service-range-in-vpc"
	SubnetNotFound      = "subnet-not-found"
	SubnetVPC           = "subnet-vpc"
	SubnetZones         = "subnet-zones"
	SubnetAddresses     = "subnet-addresses"
	SubnetRoutes        = "subnet-routes"
	SubnetIPv6          = "subnet-ipv6"
	SubnetInUse         = "subnet-in-use"
	NoWayOut            = "no-way-out"
	EndpointUnavailable = "endpoint-unavailable"
	EndpointExists      = "endpoint-exists"
	RemoteRangeInVPC    = "remote-range-in-vpc"
	GatewayUnusable     = "gateway-unusable"
	SecurityGroupMatch  = "security-group-match"
)

// Rules about what the config refers to.
const (
	InstanceTypeUnavailable = "instance-type-unavailable"
	InstanceTypeUnsuitable  = "instance-type-unsuitable"
	ImageNotFound           = "image-not-found"
	ImageUnusable           = "image-unusable"
	ImageWithdrawn          = "image-withdrawn"
	KeyPairUnsuitable       = "key-pair-unsuitable"
	KeyPairNotFound         = "key-pair-not-found"
	KeyUnusable             = "key-unusable"
	RoleUnusable            = "role-unusable"
	PolicyNotFound          = "policy-not-found"
	PrincipalNotFound       = "principal-not-found"
	VersionUnavailable      = "version-unavailable"
	VersionNeedsExtended    = "version-needs-extended"
	AddonUnavailable        = "addon-unavailable"
)

// Rules about what is in the way.
const (
	ClusterExists      = "cluster-exists"
	LogGroupExists     = "log-group-exists"
	AddonExists        = "addon-exists"
	AccessEntryExists  = "access-entry-exists"
	OIDCProviderExists = "oidc-provider-exists"
	NodeAccessEntry    = "node-access-entry"
)

// Rules about installing charts.
const (
	CallerNotAdmin      = "caller-not-admin"
	TokenCredentials    = "token-credentials"
	EndpointUnreachable = "endpoint-unreachable"
)

// Rules about a cluster that the stack does not own.
const (
	ClusterNotFound = "cluster-not-found"
	ClusterUnsuited = "cluster-unsuited"
)

// Rules about changes to the live cluster.
const (
	VersionSkipped         = "version-skipped"
	VersionLowered         = "version-lowered"
	LiveNodeSkew           = "live-node-skew"
	NewGroupVersion        = "new-group-version"
	ImageLowered           = "image-lowered"
	PinLost                = "pin-lost"
	StandardSupportEnding  = "standard-support-ending"
	ClusterRenamed         = "cluster-renamed"
	ClusterDisowned        = "cluster-disowned"
	ClusterRoleChanged     = "cluster-role-changed"
	KeyChanged             = "key-changed"
	VPCChanged             = "vpc-changed"
	ServiceRangeChanged    = "service-range-changed"
	IPFamilyChanged        = "ip-family-changed"
	DualStackRemoved       = "dual-stack-removed"
	ControlPlaneZones      = "control-plane-zones"
	AuthenticationReversed = "authentication-reversed"
	AutoModeRemoved        = "auto-mode-removed"
	RemoteNetworksChanged  = "remote-networks-changed"
	OSChanged              = "os-changed"
	NodeReplacement        = "node-replacement"
	NodeRoll               = "node-roll"
	NodeGroupRemoved       = "node-group-removed"
	ReplacementUnfinished  = "replacement-unfinished"
	NodesCutOff            = "nodes-cut-off"
	PoolRemoved            = "pool-removed"
	FargatePodsDeleted     = "fargate-pods-deleted"
	FargateKubelet         = "fargate-kubelet"
	AddonRemoved           = "addon-removed"
	AddonTakeover          = "addon-takeover"
	AutoModeOff            = "auto-mode-off"
	EgressAddressReleased  = "egress-address-released"
)

// Account lists the rules that need an account or a live cluster.
var Account = []string{
	LookupDenied, LookupFailed, ProviderRegion,
	ZoneUnavailable, ZoneBarred, VPCNotFound, VPCDNS, ServiceRangeInVPC, SubnetNotFound, SubnetVPC, SubnetZones,
	SubnetAddresses, SubnetRoutes, SubnetIPv6, SubnetInUse, NoWayOut, EndpointUnavailable, EndpointExists, SecurityGroupMatch,
	RemoteRangeInVPC, GatewayUnusable, ImageWithdrawn, KeyPairUnsuitable, RemoteNetworksChanged, OSChanged,
	InstanceTypeUnavailable, InstanceTypeUnsuitable, ImageNotFound, ImageUnusable, KeyPairNotFound, KeyUnusable,
	RoleUnusable, PolicyNotFound, PrincipalNotFound, VersionUnavailable, VersionNeedsExtended, AddonUnavailable,
	ClusterExists, LogGroupExists, AddonExists, AccessEntryExists, OIDCProviderExists, NodeAccessEntry,
	CallerNotAdmin, TokenCredentials, EndpointUnreachable,
	ClusterNotFound, ClusterUnsuited,
	VersionSkipped, VersionLowered, LiveNodeSkew, NewGroupVersion, ImageLowered, PinLost, StandardSupportEnding,
	ClusterRenamed, ClusterDisowned, ClusterRoleChanged, KeyChanged, VPCChanged, ServiceRangeChanged, IPFamilyChanged,
	DualStackRemoved, ControlPlaneZones, AuthenticationReversed, AutoModeRemoved,
	NodeReplacement, NodeRoll, NodeGroupRemoved, ReplacementUnfinished, NodesCutOff,
	PoolRemoved, FargatePodsDeleted, FargateKubelet, AddonRemoved, AddonTakeover, AutoModeOff, EgressAddressReleased,
}
