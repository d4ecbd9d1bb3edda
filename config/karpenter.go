package config

// Karpenter configures Karpenter. Its chart's version and values are under `charts.karpenter`.
type Karpenter struct {
	// Install it; cluster-autoscaler then defaults to off. Default: true given pools.
	Enabled *bool `yaml:"enabled,omitempty"`
	// A NodePool and an EC2NodeClass for each entry.
	Pools map[string]KarpenterPool `yaml:"pools,omitempty"`
}

// KarpenterPool describes nodes that Karpenter may launch.
type KarpenterPool struct {
	// How instances may be bought. Default: on-demand.
	Capacity []Capacity `yaml:"capacity,omitempty"`
	// The processor architectures. Default: those of instanceFamilies, else amd64.
	Architectures []Architecture `yaml:"architectures,omitempty"`
	// Instance families, such as m7g. Default: the c, m and r categories from their fifth generation.
	InstanceFamilies []string `yaml:"instanceFamilies,omitempty"`
	// The most that the pool's nodes may add up to, such as `cpu: 200` or `memory: 400Gi`.
	Limits map[string]string `yaml:"limits,omitempty"`
	// Kubernetes labels for the nodes.
	Labels map[string]string `yaml:"labels,omitempty"`
	// Kubernetes taints for the nodes.
	Taints []Taint `yaml:"taints,omitempty"`
	// More tags for the instances.
	Tags map[string]string `yaml:"tags,omitempty"`
	// When nodes are removed to save money.
	Consolidation Consolidation `yaml:"consolidation,omitempty"`
	// The operating system. Default: al2023.
	OS PoolOS `yaml:"os,omitempty"`
	// The machine image. Default: the newest when the pool is made or the cluster's minor changes.
	Image Image `yaml:"image,omitempty"`
	// The disk for images and pods. It is always encrypted.
	Disk Disk `yaml:"disk,omitempty"`
}

// Consolidation says when Karpenter removes nodes.
type Consolidation struct {
	// Which nodes may be removed. Default: when-empty-or-underutilized.
	Policy ConsolidationPolicy `yaml:"policy,omitempty"`
	// How long a node must be left alone first, such as "5m", or `never`. Default: 1m.
	After string `yaml:"after,omitempty"`
}

// ConsolidationPolicy says which nodes Karpenter may remove.
type ConsolidationPolicy string

// The consolidation policies.
const (
	WhenEmpty                ConsolidationPolicy = "when-empty"
	WhenEmptyOrUnderutilized ConsolidationPolicy = "when-empty-or-underutilized"
)

// PoolOS is the operating system of a pool's nodes. Each is also an OS.
type PoolOS string

// The operating systems of pools.
const (
	PoolAL2023       PoolOS = "al2023"
	PoolBottlerocket PoolOS = "bottlerocket"
)
