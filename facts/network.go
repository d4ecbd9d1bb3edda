package facts

// Network describes the VPC that the stack makes or uses.
type Network struct {
	// VPCID is empty for a VPC that the stack makes.
	VPCID string
	// CIDRs are the IPv4 ranges of a VPC that exists, sorted.
	CIDRs []string
	// Subnets are the private and public subnets, sorted by zone. A new VPC has one of each in every zone,
	// but no public ones without egress. Its zones are the live ones until the config names others or more.
	Subnets []Subnet
	// LocalZoneSlots gives each Local Zone of a new VPC the zone whose ranges it borrows, from 0 for a to 6 for g.
	LocalZoneSlots map[string]int
	// NATZone is the zone of the NAT gateway that a new VPC's zones without one of their own use:
	// a single gateway stays where it is for as long as that zone does.
	NATZone string
	// Endpoints are the VPC endpoints that the stack makes.
	Endpoints []Endpoint
	// RouteTableIDs are the route tables of an existing VPC's private subnets, for gateway endpoints.
	RouteTableIDs []string
	// Isolated is true when the private subnets have no way out, so that pods reach AWS through endpoints only.
	Isolated bool
}

// Subnet is one subnet.
type Subnet struct {
	// ID is empty for a subnet that the stack makes, also once it exists.
	ID     string
	Zone   string
	Public bool
}

// Endpoint is a VPC endpoint.
type Endpoint struct {
	// Name is the short name, such as "ecr.api".
	Name string
	// Service is the full name in this region, such as "com.amazonaws.eu-west-1.ecr.api".
	Service string
	// Gateway is true for an endpoint that is reached through route tables.
	Gateway bool
	// Zones are the network's zones in which an interface endpoint is on offer, sorted.
	Zones []string
}
