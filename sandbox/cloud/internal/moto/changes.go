package moto

// Open prepares a new account.
func (a Account) Open() error { return a.do("open_account", nil) }

// AddUser makes an IAM user and returns its ARN.
func (a Account) AddUser(path, name string) (string, error) {
	return call[string](a, "add_user", arguments{"path": path, "name": name})
}

// AddRole makes an IAM role with AWS-managed policies that trusts a service, or else the account, and returns its ARN.
func (a Account) AddRole(path, name, service string, policies ...string) (string, error) {
	return call[string](a, "add_role", arguments{"path": path, "name": name, "service": service, "policies": policies})
}

// Network is a VPC, 10.0.0.0/16, whose private subnets share a NAT gateway. Subnets are in the order
// of Zones, and have the tag scope=private or scope=public.
type Network struct {
	VPC                           string
	Zones                         []string
	PrivateSubnets, PublicSubnets []string
}

// AddNetwork makes a network over the region's first zones.
func (a Account) AddNetwork(zones int) (Network, error) {
	return call[Network](a, "add_network", arguments{"zones": zones})
}

// OptIn adds a Local Zone to the account's zones.
func (a Account) OptIn(zone string) error {
	return a.do("opt_in", arguments{"zone": zone})
}

// AddImage makes an AMI known to EC2, as Amazon's or as the account's own.
func (a Account) AddImage(image Image, public bool) error {
	return a.do("add_image", arguments{"image": image, "public": public})
}

// CreateClusterSecurityGroup makes the security group that EKS gives a cluster, and returns its ID.
func (a Account) CreateClusterSecurityGroup(cluster, name, vpc string) (string, error) {
	return call[string](a, "create_cluster_security_group", arguments{"cluster": cluster, "name": name, "vpc": vpc})
}

// DeleteClusterSecurityGroup deletes a cluster's security group unless something still uses it.
func (a Account) DeleteClusterSecurityGroup(id string) error {
	return a.do("delete_cluster_security_group", arguments{"id": id})
}

// PlaceControlPlane moves a cluster's network interfaces to these subnets; none removes them.
func (a Account) PlaceControlPlane(cluster string, subnets, groups []string) error {
	return a.do("place_control_plane", arguments{"cluster": cluster, "subnets": subnets, "groups": groups})
}

// EnsureLogGroup makes a log group unless it exists.
func (a Account) EnsureLogGroup(name string) error {
	return a.do("ensure_log_group", arguments{"name": name})
}

// ManagedGroup describes the Auto Scaling group behind a managed node group.
type ManagedGroup struct {
	// Name ends in a UUID, which also names EKS's copy of the launch template.
	Name                   string
	Template               *Template
	ImageID                string
	Role, SecurityGroup    string
	InstanceTypes, Subnets []string
	Spot                   bool
	Tags                   map[string]string
}

// CreateManagedGroup makes the group, empty, with its launch template.
func (a Account) CreateManagedGroup(group ManagedGroup) error {
	return a.do("create_managed_group", arguments{"group": group})
}

// RollManagedGroup replaces the group's instances with ones as described.
func (a Account) RollManagedGroup(group ManagedGroup) error {
	return a.do("roll_managed_group", arguments{"group": group})
}

// DeleteManagedGroup deletes the group, its instances and its launch template.
func (a Account) DeleteManagedGroup(name string) error {
	return a.do("delete_managed_group", arguments{"name": name})
}

// ResizeGroup sets the sizes of an Auto Scaling group.
func (a Account) ResizeGroup(name string, low, desired, high int) error {
	return a.do("resize_group", arguments{"name": name, "low": low, "desired": desired, "high": high})
}
