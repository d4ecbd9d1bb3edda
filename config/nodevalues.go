package config

import "github.com/keelson/keelson/internal/versions"

// NodeGroupKind says who runs a group's Auto Scaling group.
type NodeGroupKind string

// The kinds of node group.
const (
	Managed     NodeGroupKind = "managed"
	SelfManaged NodeGroupKind = "self-managed"
)

// OS is a node's operating system.
type OS string

// The operating systems.
const (
	AL2023       OS = "al2023"
	Bottlerocket OS = "bottlerocket"

	Windows2019Core OS = "windows-2019-core"
	Windows2019Full OS = "windows-2019-full"
	Windows2022Core OS = "windows-2022-core"
	Windows2022Full OS = "windows-2022-full"
	Windows2025Core OS = "windows-2025-core"
	Windows2025Full OS = "windows-2025-full"
)

// IsWindows reports whether the system is a Windows Server.
func (o OS) IsWindows() bool { return versions.IsWindows(string(o)) }

// Capacity is how instances are bought.
type Capacity string

// The ways to buy instances.
const (
	OnDemand Capacity = "on-demand"
	Spot     Capacity = "spot"
)

// Placement says which subnets nodes are in.
type Placement string

// The placements.
const (
	Private Placement = "private"
	Public  Placement = "public"
)

// DiskType is an EBS volume type.
type DiskType string

// The volume types that a node can boot from.
const (
	GP3 DiskType = "gp3"
	GP2 DiskType = "gp2"
	IO1 DiskType = "io1"
	IO2 DiskType = "io2"
)

// TaintEffect is a taint's effect, in Kubernetes' spelling.
type TaintEffect string

// The taint effects.
const (
	NoSchedule       TaintEffect = "NoSchedule"
	PreferNoSchedule TaintEffect = "PreferNoSchedule"
	NoExecute        TaintEffect = "NoExecute"
)

// Architecture is a processor architecture, in Kubernetes' spelling.
type Architecture string

// The architectures.
const (
	AMD64 Architecture = "amd64"
	ARM64 Architecture = "arm64"
)
