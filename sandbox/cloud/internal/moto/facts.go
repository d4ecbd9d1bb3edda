package moto

import "net/netip"

// Subnet is a subnet with what decides whether nodes in it can work.
type Subnet struct {
	ID, VPC, Zone, ZoneID string
	VPCRanges             []netip.Prefix
	VPCHasDNS             bool
	FreeAddresses         int
	HasIPv6, AssignsIPv6  bool
	// DefaultRoute is "nat", "internet", "other" or empty.
	DefaultRoute string
	// Endpoints are the services, such as "ecr.api", that the subnet reaches through VPC endpoints.
	Endpoints []string
}

// Subnets returns those of the subnets that exist, in order.
func (a Account) Subnets(ids []string) ([]Subnet, error) {
	return call[[]Subnet](a, "subnets", arguments{"ids": ids})
}

// SecurityGroupVPCs maps those of the groups that exist to their VPC.
func (a Account) SecurityGroupVPCs(ids []string) (map[string]string, error) {
	return call[map[string]string](a, "security_group_vpcs", arguments{"ids": ids})
}

// AdmitsHTTPS reports whether one of the security groups lets an instance in on port 443.
func (a Account) AdmitsHTTPS(groups []string, from Instance) (bool, error) {
	return call[bool](a, "admits_https", arguments{
		"groups": groups, "address": from.Address, "source_groups": from.Template.SecurityGroups,
	})
}

// Principal is an IAM role or user.
type Principal struct {
	ARN, ID    string
	Trust      string
	MaxSession int
	Policies   []string
}

// Principal returns a role or user, or nil.
func (a Account) Principal(arn string) (*Principal, error) {
	return call[*Principal](a, "principal", arguments{"arn": arn})
}

// Key is a KMS key.
type Key struct {
	ARN, State, Spec, Policy string
}

// Key returns a key by ID, ARN or alias, or nil.
func (a Account) Key(id string) (*Key, error) {
	return call[*Key](a, "key", arguments{"id": id})
}

// InstanceType is an EC2 instance type.
type InstanceType struct {
	Name                     string
	Architectures            []string
	CPUs, MemoryMiB, MaxPods int
}

// InstanceType returns an instance type, or nil.
func (a Account) InstanceType(name string) (*InstanceType, error) {
	return call[*InstanceType](a, "instance_type", arguments{"name": name})
}

// Image is an AMI. OS and Minor are empty unless it holds a Kubernetes node's software.
type Image struct {
	ID, Name, Architecture string
	OS, Minor, Release     string
}

// Template is one version of a launch template.
type Template struct {
	ID, Name, Version string
	ImageID           string
	// Image is nil when ImageID names none.
	Image          *Image
	InstanceType   string
	UserData       []byte
	SecurityGroups []string
	DiskKeys       []string
	// Fields names what the version, or one of its network interfaces, sets.
	Fields []string
}

// Template returns a version of the launch template with this ID or name, or nil.
func (a Account) Template(id, name, version string) (*Template, error) {
	return call[*Template](a, "launch_template", arguments{"id": id, "name": name, "version": version})
}

// Instance is a running member of an Auto Scaling group.
type Instance struct {
	ID, Address, Subnet, Zone, Role string
	Public                          bool
	Tags                            map[string]string
	Type                            InstanceType
	Template                        Template
}

// ScalingGroup is an Auto Scaling group.
type ScalingGroup struct {
	Name              string
	Min, Desired, Max int
	Tags              map[string]string
	Refreshes         int
	Instances         []Instance
}

// ScalingGroups returns every Auto Scaling group.
func (a Account) ScalingGroups() ([]ScalingGroup, error) {
	return call[[]ScalingGroup](a, "scaling_groups", nil)
}

// Resource is something that exists in an account.
type Resource struct {
	// Type is the service and kind, such as "ec2:subnet".
	Type  string
	ID    string
	State string
	Tags  map[string]string
}

// Inventory lists what moto holds for the account.
func (a Account) Inventory() ([]Resource, error) {
	return call[[]Resource](a, "inventory", nil)
}
