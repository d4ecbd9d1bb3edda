package survey_test

import (
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/mockaws"
	"github.com/keelson/keelson/internal/rules"
)

const (
	subnetsPath  = "network.existing.subnetIds"
	mirror       = `mirror: {charts: "https://charts.example.com", images: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/mirror}`
	publicSubnet = `network: {existing: {publicSubnetIds: [` + subnetC + `]}}`
)

var allEndpoints = []string{"autoscaling", "ec2", "ecr.api", "ecr.dkr", "eks", "eks-auth", "s3", "sts"}

func routeTo(subnet, target string) func(*account) {
	return func(a *account) {
		a.RouteTables[subnet] = &lookup.RouteTable{ID: "rtb-" + subnet, Routes: map[string]string{"0.0.0.0/0": target}}
	}
}

func free(addresses int, subnets ...string) func(*account) {
	return func(a *account) {
		for _, id := range subnets {
			a.Subnets[id].FreeAddresses = addresses
		}
	}
}

func barSubnetB(a *account) { a.Subnets[subnetB].Zone.ID = "use1-az3" }

func barZoneB(a *account) { a.Zones[1].ID = "use1-az3" }

func threeZones(a *account) { a.Zones = a.Zones[:3] }

// inPublicSubnets puts a network interface in each.
func inPublicSubnets(description string) func(*account) {
	return func(a *account) {
		a.Interfaces = map[string]string{}
		for _, id := range a.NATSubnets {
			a.Interfaces[id] = description
		}
	}
}

var networkCases = []ruleCase{
	{
		rule: rules.SubnetInUse, path: "network.egress", says: "holds a load balancer",
		trip: scene{deployed: "{}", stack: and(mirror, `network: {egress: none}`), live: inPublicSubnets("ELB app/shop/0123456789abcdef")},
		miss: scene{live: inPublicSubnets("Interface for NAT Gateway nat-1")},
	},
	{
		name: "too many", rule: rules.ZoneUnavailable, path: "network.zones", says: "set it to 3",
		trip: scene{stack: `network: {zones: 4}`, live: threeZones}, miss: scene{stack: `network: {zones: 3}`, live: threeZones},
	},
	{
		name: "by name", rule: rules.ZoneUnavailable, path: "network.zones[1]", says: "eu-west-1a, eu-west-1b and eu-west-1c",
		trip: scene{stack: `network: {zones: [eu-west-1a, eu-west-1d]}`, live: threeZones},
	},
	{
		name: "new VPC", rule: rules.ZoneBarred, path: "network.zones[1]", says: "use1-az3",
		trip: scene{stack: `network: {zones: [eu-west-1a, eu-west-1b]}`, live: barZoneB},
		miss: scene{stack: `network: {zones: [eu-west-1a, eu-west-1c]}`, live: barZoneB},
	},
	{
		name: "existing VPC", rule: rules.ZoneBarred, path: subnetsPath, says: subnetB, trip: scene{stack: inVPC, live: barSubnetB},
		miss: scene{stack: and(inVPC, `cluster: {subnetIds: [`+subnetA+`, `+subnetC+`]}`), live: barSubnetB},
	},
	{
		rule: rules.VPCNotFound, path: "network.existing.vpcId", says: "eu-west-1",
		trip: scene{stack: inVPC, live: func(a *account) { delete(a.VPCs, vpc) }},
	},
	{
		rule: rules.VPCDNS, path: "network.existing.vpcId", says: "--enable-dns-hostnames",
		trip: scene{stack: inVPC, live: func(a *account) { a.VPCs[vpc].DNSHostnames = false }},
	},
	{
		rule: rules.ServiceRangeInVPC, path: "cluster.serviceCidr", says: "172.20.128.0/20",
		trip: scene{stack: and(inVPC, `cluster: {serviceCidr: 172.20.0.0/16}`), live: func(a *account) { a.VPCs[vpc].CIDRs = []string{"172.20.128.0/20"} }},
		miss: scene{live: func(a *account) { a.VPCs[vpc].CIDRs = []string{"172.21.0.0/16"} }},
	},
	{
		name: "by ID", rule: rules.SubnetNotFound, path: subnetsPath + "[1]", says: subnetB,
		trip: scene{stack: inVPC, live: func(a *account) { delete(a.Subnets, subnetB) }},
	},
	{
		name: "by tag", rule: rules.SubnetNotFound, path: "network.existing.subnetTags", says: vpc,
		trip: scene{stack: `network: {existing: {vpcId: ` + vpc + `, subnetTags: {scope: "*"}}}`, live: func(a *account) {
			for _, subnet := range a.Subnets {
				subnet.Tags = map[string]string{"Scope": "private"}
			}
		}},
	},
	{
		name: "none of its kind", rule: rules.SubnetNotFound, path: "nodeGroups.core", says: "no private subnet",
		trip: scene{stack: existingCluster, live: func(a *account) { a.RouteTables["main"].Routes["0.0.0.0/0"] = "igw-1" }},
	},
	{
		rule: rules.SubnetVPC, path: subnetsPath + "[1]", says: "vpc-other",
		trip: scene{stack: inVPC, live: func(a *account) { a.Subnets[subnetB].VPCID = "vpc-other" }},
	},
	{
		name: "one zone", rule: rules.SubnetZones, path: subnetsPath, says: "two zones",
		trip: scene{stack: inVPC, live: func(a *account) { a.Subnets[subnetB].Zone = a.Subnets[subnetA].Zone }},
	},
	{
		name: "group", rule: rules.SubnetZones, path: "nodeGroups.core.zones[0]", says: "eu-west-1b and eu-west-1c",
		trip: scene{stack: and(inVPC, core(`zones: [eu-west-1a]`)), live: func(a *account) { a.Subnets[subnetA].Zone = a.Zone("eu-west-1c") }},
	},
	{
		name: "control plane", rule: rules.SubnetAddresses, path: subnetsPath, says: "has 5",
		trip: scene{stack: inVPC, live: free(5, subnetA)}, miss: scene{live: free(6, subnetA)},
	},
	{
		name: "new group", rule: rules.SubnetAddresses, path: "nodeGroups.core.size.max", says: "lower it to 3",
		trip: scene{stack: inVPC, live: free(19, subnetA, subnetB)}, miss: scene{live: free(20, subnetA, subnetB)},
	},
	{
		name: "tuned CNI", rule: rules.SubnetAddresses, path: "nodeGroups.core.size.max", says: "10 a node",
		trip: scene{stack: inVPC, live: free(10, subnetA, subnetB)},
		miss: scene{stack: and(inVPC, `addons: {vpc-cni: {values: {env: {WARM_IP_TARGET: "2"}}}}`), live: free(10, subnetA, subnetB)},
	},
	{
		name: "filled up since", rule: rules.SubnetAddresses, path: "nodeGroups.core.size.max", warning: true, says: "20 more",
		trip: scene{deployed: inVPC, live: free(9, subnetA, subnetB)}, miss: scene{live: free(10, subnetA, subnetB)},
	},
	{
		name: "groups together", rule: rules.SubnetAddresses, path: "nodeGroups", warning: true, says: "80 more",
		trip: scene{stack: and(inVPC, `nodeGroups: {more: {instanceTypes: [m7i.large], size: {min: 0, max: 4}}}`), live: free(39, subnetA, subnetB)},
		miss: scene{live: free(40, subnetA, subnetB)},
	},
	{
		name: "upgrade", rule: rules.SubnetAddresses, path: "cluster.version", says: "have 4",
		trip: scene{deployed: and(inVPC, `cluster: {version: "1.35"}`, core(`size: {max: 2}`)), stack: `cluster: {version: "1.36"}`, live: free(2, subnetA, subnetB)},
		miss: scene{live: free(3, subnetA, subnetB)},
	},
	{
		name: "public as private", rule: rules.SubnetRoutes, path: subnetsPath, says: "igw-1",
		trip: scene{stack: inVPC, live: routeTo(subnetB, "igw-1")}, miss: scene{live: routeTo(subnetB, "tgw-1")},
	},
	{
		name: "private as public", rule: rules.SubnetRoutes, path: "network.existing.publicSubnetIds", says: "not public",
		trip: scene{stack: and(inVPC, publicSubnet), live: routeTo(subnetC, "nat-1")}, miss: scene{live: routeTo(subnetC, "vpce-firewall")},
	},
	{
		name: "no public addresses", rule: rules.SubnetRoutes, path: "nodeGroups.core.placement", says: "--map-public-ip-on-launch",
		trip: scene{stack: and(inVPC, publicSubnet, core(`placement: public`)), live: func(a *account) { a.Subnets[subnetC].AssignsIPv4 = false }},
	},
	{
		rule: rules.SubnetIPv6, path: subnetsPath, says: subnetA,
		trip: scene{stack: and(inVPC, `cluster: {ipFamily: ipv6}`), live: func(a *account) { a.Subnets[subnetA].AssignsIPv6 = false }},
	},
	{
		name: "endpoints", rule: rules.NoWayOut, path: subnetsPath, says: "network.endpoints: [autoscaling, ecr.dkr, eks, eks-auth, sts]",
		trip: scene{stack: and(inVPC, mirror), live: func(a *account) { closeRoutes(a); addEndpoints(a, "ec2", "ecr.api", "s3") }},
		miss: scene{live: func(a *account) { closeRoutes(a); addEndpoints(a, allEndpoints...) }},
	},
	{
		name: "gateway on another table", rule: rules.NoWayOut, path: subnetsPath, says: "for s3.",
		trip: scene{stack: and(inVPC, mirror), live: func(a *account) {
			closeRoutes(a)
			addEndpoints(a, allEndpoints...)
			a.VPCEndpoints["vpce-s3"].RouteTableIDs = []string{"rtb-other"}
		}},
	},
	{
		name: "images", rule: rules.NoWayOut, path: subnetsPath, says: "mirror.images",
		trip: scene{stack: inVPC, live: func(a *account) { closeRoutes(a); addEndpoints(a, allEndpoints...) }},
		miss: scene{stack: and(inVPC, mirror, `network: {endpoints: [autoscaling, ec2, ecr.api, ecr.dkr, eks, eks-auth, s3, sts]}`), live: closeRoutes},
	},
	{
		name: "behind a VPN", rule: rules.NoWayOut, path: subnetsPath, warning: true, says: "no default route",
		trip: scene{stack: inVPC, live: func(a *account) { closeRoutes(a); a.HasVPNGateway = true }},
	},
	{
		name: "listed", rule: rules.EndpointUnavailable, path: "network.endpoints[0]", says: "sqss",
		trip: scene{stack: `network: {endpoints: [sqss]}`, live: func(a *account) { a.ServiceZones["sqss"] = nil }},
		miss: scene{live: func(a *account) { a.ServiceZones["sqss"] = []string{"eu-west-1b"} }},
	},
	{
		name: "implied", rule: rules.EndpointUnavailable, path: "network.egress", says: "eks-auth",
		trip: scene{stack: and(mirror, `network: {egress: none}`), live: func(a *account) { a.ServiceZones["eks-auth"] = nil }},
		miss: scene{live: func(a *account) { a.ServiceZones["ec2messages"] = nil }},
	},
	{
		rule: rules.EndpointExists, path: "network.endpoints[0]", says: "vpce-sqs",
		trip: scene{stack: and(inVPC, `network: {endpoints: [sqs]}`), live: func(a *account) { addEndpoints(a, "sqs") }},
		miss: scene{deployed: and(inVPC, `network: {endpoints: [sqs]}`)},
	},
	{
		name: "none", rule: rules.SecurityGroupMatch, path: "nodeGroups.core.securityGroups.tags", says: "no security group",
		trip: scene{stack: and(inVPC, core(`securityGroups: {tags: {role: db}}`)), live: func(a *account) { clear(a.SecurityGroups) }},
	},
	{
		name: "two", rule: rules.SecurityGroupMatch, path: "nodeGroups.core.securityGroups.tags", says: "sg-second",
		trip: scene{stack: and(inVPC, `tags: {role: db}`, core(`securityGroups: {tags: {role: db}}`)), live: func(a *account) {
			a.SecurityGroups["sg-second"] = &mockaws.SecurityGroup{VPCID: vpc, Tags: map[string]string{"role": "db"}}
		}},
		// The stack's own groups have the tag too.
		miss: scene{deployed: and(inVPC, `tags: {role: db}`)},
	},
	{
		name: "other VPC", rule: rules.SecurityGroupMatch, path: "nodeGroups.core.securityGroups.ids[0]", says: "vpc-other",
		trip: scene{stack: and(inVPC, core(`securityGroups: {ids: [`+sg+`]}`)), live: func(a *account) { a.SecurityGroups[sg].VPCID = "vpc-other" }},
	},
	{
		name: "ownership tag", rule: rules.SecurityGroupMatch, path: "nodeGroups.core.securityGroups", warning: true, says: "Load balancers",
		trip: scene{stack: and(inVPC, core(`securityGroups: {ids: [`+sg+`]}`)), live: func(a *account) {
			a.SecurityGroups[sg].Tags = map[string]string{"kubernetes.io/cluster/" + cluster: "owned"}
		}},
	},
	{
		name: "source", rule: rules.SecurityGroupMatch, path: "cluster.endpoint.allowFrom[0]", warning: true, says: sg,
		trip: scene{stack: `cluster: {endpoint: {allowFrom: [` + sg + `]}}`, live: func(a *account) { clear(a.SecurityGroups) }},
	},
}
