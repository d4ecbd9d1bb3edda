// Package facts holds what is settled from the account before any resource is registered.
// The preflight package fills it in, and the components read it, so that they need no look-ups of their own.
package facts

// Facts is everything that the components need beyond the config.
type Facts struct {
	Account Account
	Network Network
	// ExistingCluster is set when the stack adds to a cluster that it does not own.
	ExistingCluster *ExistingCluster
	// ControlPlaneSubnets are the live cluster's until the config names others.
	ControlPlaneSubnets []Subnet
	// AutoModeOn is true while the live cluster has Auto Mode on.
	AutoModeOn bool
	// NodeGroups has an entry for each group of the config.
	NodeGroups map[string]NodeGroup
	// FargateSubnets has an entry for each profile: its live subnets until the config names others.
	FargateSubnets map[string][]Subnet
	// AddonVersions has an entry for each enabled add-on: the pin, else the live version until the
	// cluster's minor changes, else EKS's default.
	AddonVersions map[string]string
	// AddonNotes has an entry for each enabled add-on, for its keelson/chosen tag: the minor that its version
	// was chosen for. By it the next run finishes an upgrade that was interrupted.
	AddonNotes map[string]string
	// PoolReleases has an entry for each Karpenter pool without a custom AMI, settled like NodeGroup.Release.
	PoolReleases map[string]string
	// KeyNote is for the cluster's keelson/key tag. The provider cannot look up a cluster's key.
	KeyNote string
	// Records are choices that no look-up can read back from the resource itself, by logical name.
	Records map[string]Record
}

// Record is an SSM parameter that keeps a choice for the next run.
type Record struct {
	Name  string
	Value string
}

// ExistingCluster describes a cluster that the stack does not own.
type ExistingCluster struct {
	ARN      string
	Endpoint string
	// CertificateAuthority is in base64, as EKS returns it.
	CertificateAuthority string
	Version              string
	// ServiceCIDR is IPv6 in an IPv6 cluster.
	ServiceCIDR     string
	OIDCIssuer      string
	SecurityGroupID string
	// OIDCProviderARN is the issuer's IAM provider, if there is one that this stack did not make.
	OIDCProviderARN string
}
