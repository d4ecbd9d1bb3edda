package config

// Cluster describes the control plane.
type Cluster struct {
	// The cluster's name. Default: PROJECT-STACK.
	Name string `yaml:"name,omitempty"`
	// The Kubernetes minor version. Required, unless the cluster is `existing`.
	Version Version `yaml:"version,omitempty"`
	// Add to a cluster of this name that the stack does not own.
	Existing bool `yaml:"existing,omitempty"`
	// The support policy. A version past standard support needs `extended`. Default: standard.
	Support Support `yaml:"support,omitempty"`
	// Refuse to destroy the stack, and to delete or replace the cluster or its key.
	// Default: true, but false with `existing`.
	Protect *bool `yaml:"protect,omitempty"`
	// The address family of pods and services. Default: ipv4.
	IPFamily IPFamily `yaml:"ipFamily,omitempty"`
	// The IPv4 range of services. Default: EKS chooses.
	ServiceCIDR string `yaml:"serviceCidr,omitempty"`
	// Let Application Recovery Controller shift traffic away from an impaired zone.
	ZonalShift bool `yaml:"zonalShift,omitempty"`
	// The control plane's subnets. Default: the network's private subnets when the cluster is made.
	SubnetIDs []string `yaml:"subnetIds,omitempty"`
	// A role for the control plane. Default: a role of ours.
	RoleARN string `yaml:"roleArn,omitempty"`
	// Who can reach the Kubernetes API. The private endpoint is always on, and open to the VPC.
	Endpoint Endpoint `yaml:"endpoint,omitempty"`
	// Control plane logs.
	Logs Logs `yaml:"logs,omitempty"`
	// The key for Kubernetes data, logs and node disks.
	Encryption Encryption `yaml:"encryption,omitempty"`
}

// Endpoint says who can reach the Kubernetes API.
type Endpoint struct {
	// More ranges, prefix list IDs or security group IDs that may reach the private endpoint on 443.
	AllowFrom []string `yaml:"allowFrom,omitempty"`
	// Ranges that may reach the public endpoint. Any entry turns it on.
	PublicCIDRs []string `yaml:"publicCidrs,omitempty"`
	// An http, https or socks5 proxy, which goes into the kubeconfig.
	ProxyURL string `yaml:"proxyUrl,omitempty"`
}

// Logs configures the control plane's logs.
type Logs struct {
	// The logs to keep. An empty list keeps none. Default: all five.
	Types []LogType `yaml:"types,omitempty"`
	// How long logs are kept: one of the periods that CloudWatch allows. Default: 90.
	RetentionDays int `yaml:"retentionDays,omitempty"`
}

// Encryption configures the cluster's key.
type Encryption struct {
	// A symmetric key in the cluster's region. Default: a new, rotated key.
	KeyARN string `yaml:"keyArn,omitempty"`
	// How long a new key can be recovered after destroy, from 7 to 30 days. Default: 30.
	DeletionWindowDays int `yaml:"deletionWindowDays,omitempty"`
}

// AutoMode configures EKS Auto Mode.
type AutoMode struct {
	// Switch Auto Mode off with false, not by removing the section. Default: true given nodePools.
	Enabled *bool `yaml:"enabled,omitempty"`
	// The built-in node pools: general-purpose, system or both.
	NodePools []string `yaml:"nodePools,omitempty"`
}

// Support is a cluster's support policy.
type Support string

// The support policies.
const (
	SupportStandard Support = "standard"
	SupportExtended Support = "extended"
)

// IPFamily is the address family of pods and services.
type IPFamily string

// The address families.
const (
	IPv4 IPFamily = "ipv4"
	IPv6 IPFamily = "ipv6"
)

// LogType is a control plane log.
type LogType string

// The control plane's logs.
const (
	LogAPI               LogType = "api"
	LogAudit             LogType = "audit"
	LogAuthenticator     LogType = "authenticator"
	LogControllerManager LogType = "controllerManager"
	LogScheduler         LogType = "scheduler"
)
