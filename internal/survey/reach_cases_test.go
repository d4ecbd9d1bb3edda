package survey_test

import (
	"slices"

	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

const (
	dublin    = "eu-west-1-dub-1a"
	inDublin  = `network: {localZones: [` + dublin + `]}`
	transit   = "tgw-0000000000000000a"
	vpn       = "vgw-0000000000000000a"
	hybrid    = `hybridNodes: {nodeCidrs: [10.80.0.0/16]}`
	nodesRole = iam + "role/nodes"
)

// win adds a Windows group.
func win(settings string) string {
	return and(`nodeGroups: {win: {os: windows-2022-core, instanceTypes: [m6i.large], size: {min: 1, max: 2}}}`, "nodeGroups: {win: {"+settings+"}}")
}

func through(gateway string) string { return and(hybrid, `hybridNodes: {gatewayId: `+gateway+`}`) }

func gatewayIs(id string, gateway *lookup.Gateway) func(*account) {
	return func(a *account) { a.Gateways[id] = gateway }
}

func runsWithdrawn(a *account) {
	a.Group("win").Release = "1.36-2026.07.14"
	a.Withdrawn = []string{"Windows_Server-2022-English-Core-EKS_Optimized-1.36-2026.07.14"}
}

// reachCases are those of Local Zones, dual-stack VPCs, Windows and hybrid nodes.
var reachCases = []ruleCase{
	{
		name: "not opted in", rule: rules.ZoneUnavailable, path: "network.localZones[0]", says: "--group-name eu-west-1-dub-1 ",
		trip: scene{stack: inDublin, live: func(a *account) {
			a.Zones = slices.DeleteFunc(a.Zones, func(zone lookup.Zone) bool { return zone.Name == dublin })
		}},
	},
	{
		name: "ranges lent to a Local Zone", rule: rules.ZoneUnavailable, path: "network.zones[3]", says: "the subnets of " + dublin,
		trip: scene{deployed: inDublin, stack: `network: {zones: [eu-west-1a, eu-west-1b, eu-west-1c, eu-west-1g]}`},
		miss: scene{stack: `network: {zones: [eu-west-1a, eu-west-1b, eu-west-1c, eu-west-1f]}`},
	},
	{
		name: "no free range yet", rule: rules.ZoneUnavailable, path: "network.localZones[0]", says: "of their own",
		trip: scene{deployed: and(inDublin, `network: {zones: 6}`), stack: `network: {localZones: [eu-west-1-dub-1b]}`},
		miss: scene{deployed: and(inDublin, `network: {zones: 5}`)},
	},
	{
		name: "in a Local Zone", rule: rules.SubnetInUse, path: "network.localZones", says: "the self-managed group core",
		trip: scene{deployed: and(inDublin, core(`kind: self-managed, zones: [`+dublin+`]`)), stack: and(`network: {localZones: null}`, core(`zones: null`))},
		miss: scene{deployed: and(inDublin, selfManaged)},
	},
	{
		rule: rules.DualStackRemoved, path: "network.dualStack", says: "`network.dualStack: true`",
		trip: scene{deployed: `network: {dualStack: true}`, stack: `network: {dualStack: null}`},
		miss: scene{deployed: "{}", stack: `network: {dualStack: true}`},
	},
	{
		name: "by range", rule: rules.SubnetNotFound, path: "nodeGroups.core.subnetIds[0]", says: "exactly the range 10.0.8.0/24",
		trip: scene{stack: and(inVPC, core(`subnetIds: [10.0.8.0/24]`)), live: func(a *account) {
			for _, subnet := range a.Subnets {
				subnet.CIDR = "10.0.8.0/23"
			}
		}},
	},
	{
		name: "managed", rule: rules.OSChanged, path: "nodeGroups.win.os", says: "another name",
		trip: scene{deployed: win(""), stack: `nodeGroups: {win: {os: al2023}}`},
		miss: scene{stack: win("os: windows-2019-core")},
	},
	{
		name: "self-managed", rule: rules.OSChanged, path: "nodeGroups.win.os", says: "another name",
		trip: scene{deployed: win("kind: self-managed, os: bottlerocket"), stack: win("")},
		miss: scene{deployed: win("kind: self-managed, os: windows-2019-full")},
	},
	{
		rule: rules.ImageWithdrawn, path: "nodeGroups.win.image", warning: true, says: "from about 2027-01-15",
		trip: scene{stack: win("image: {release: 1.36-2026.09.15}")}, miss: scene{stack: win("image: {release: 1.36-2026.10.13}")},
	},
	{
		name: "kept", rule: rules.ImageWithdrawn, path: "nodeGroups.win.image", warning: true, says: "release: latest",
		trip: scene{deployed: win(""), live: runsWithdrawn},
	},
	{
		name: "replaced", rule: rules.ImageWithdrawn, path: "nodeGroups.win.image", says: "no longer offers",
		trip: scene{deployed: win(""), stack: win("instanceTypes: [m7i.large]"), live: runsWithdrawn},
		miss: scene{stack: win("instanceTypes: [m7i.large], image: {release: latest}"), live: runsWithdrawn},
	},
	{
		name: "grown", rule: rules.ImageWithdrawn, path: "nodeGroups.win.image", says: "no longer offers",
		trip: scene{deployed: win(""), stack: win("size: {min: 2}"), live: runsWithdrawn},
	},
	{
		name: "a pin that was waived", rule: rules.ImageNotFound, path: "nodeGroups.win.image.release", says: "image.id",
		trip: scene{stack: and(win("kind: self-managed, image: {release: 1.36-2026.11.10}"), `waivers: [{rule: windows, path: nodeGroups, reason: test}]`)},
		miss: scene{stack: win("kind: self-managed")},
	},
	{
		name: "a name that was waived", rule: rules.ZoneUnavailable, path: "network.localZones[0]", says: "not a Local Zone",
		trip: scene{stack: and(`network: {zones: [eu-west-1a, eu-west-1b], localZones: [eu-west-1a, eu-west-1b]}`, `waivers: [{rule: zone-name, path: network, reason: test}]`)},
		miss: scene{stack: inDublin},
	},
	{
		name: "shared, and new to a live VPC", rule: rules.GatewayUnusable, path: "hybridNodes.gatewayId", warning: true, says: "must accept",
		trip: scene{deployed: hybrid, stack: through(transit), live: gatewayIs(transit, &lookup.Gateway{Approver: "444455556666"})},
		miss: scene{deployed: through(transit), live: gatewayIs(transit, &lookup.Gateway{Approver: "444455556666"})},
	},
	{
		rule: rules.KeyPairUnsuitable, path: "nodeGroups.win.ssh.keyName", says: "RSA",
		trip: scene{stack: win("ssh: {keyName: ops, allowFrom: []}"), live: func(a *account) { a.KeyPairs["ops"] = "ed25519" }},
	},
	{
		name: "Linux for Windows", rule: rules.ImageUnusable, path: "nodeGroups.win.image.id", says: "is a Linux image",
		trip: scene{stack: win("kind: self-managed, image: {id: " + ami + "}"), live: func(a *account) { a.Images[ami].Windows = false }},
	},
	{
		name: "cannot address Windows pods", rule: rules.RoleUnusable, path: "cluster.roleArn", warning: true, says: "AmazonEKSVPCResourceController",
		trip: scene{stack: and(win(""), `cluster: {roleArn: `+iam+`role/control}`), live: func(a *account) {
			a.Decisions = map[string]lookup.Decision{"ec2:AssignPrivateIpAddresses": lookup.NotAllowed}
		}},
	},
	{
		name: "for Linux", rule: rules.NodeAccessEntry, path: "nodeGroups.win", says: "these nodes need EC2_WINDOWS",
		trip: scene{
			stack: and(existingCluster, win("kind: self-managed, accessEntry: false, roleArn: "+nodesRole)),
			live:  func(a *account) { a.AccessEntries[nodesRole] = "EC2_LINUX" },
		},
	},
	{
		name: "shared through a profile", rule: rules.NodeAccessEntry, path: "nodeGroups.win", says: "a Linux group has the role",
		trip: scene{stack: and(core("kind: self-managed, instanceProfile: nodes"), win("kind: self-managed, instanceProfile: nodes"))},
		miss: scene{stack: and(core("kind: self-managed, instanceProfile: nodes"), win("kind: self-managed, instanceProfile: windows"))},
	},
	{
		name: "added", rule: rules.RemoteNetworksChanged, path: "hybridNodes",
		says: `'{"remoteNodeNetworks":[{"cidrs":["10.80.0.0/16"]}],"remotePodNetworks":[]}'`,
		trip: scene{deployed: "{}", stack: hybrid},
		miss: scene{live: func(a *account) { a.Clusters[cluster].RemoteNodeCIDRs = []string{"10.80.0.0/16"} }},
	},
	{
		name: "removed", rule: rules.RemoteNetworksChanged, path: "hybridNodes", says: "node ranges [10.80.0.0/16 10.81.0.0/16]",
		trip: scene{deployed: `hybridNodes: {nodeCidrs: [10.81.0.0/16, 10.80.0.0/16]}`, stack: `hybridNodes: null`},
		miss: scene{stack: `hybridNodes: {nodeCidrs: [10.80.0.0/16, 10.81.0.0/16]}`},
	},
	{
		name: "the VPC's", rule: rules.RemoteRangeInVPC, path: "hybridNodes.nodeCidrs[0]", says: "10.80.64.0/18",
		trip: scene{stack: and(inVPC, hybrid), live: func(a *account) { a.VPCs[vpc].CIDRs = []string{"10.80.64.0/18"} }},
	},
	{
		name: "the services'", rule: rules.RemoteRangeInVPC, path: "hybridNodes.nodeCidrs[0]", says: "set `cluster.serviceCidr`",
		trip: scene{stack: and(inVPC, `hybridNodes: {nodeCidrs: [172.20.0.0/20]}`), live: func(a *account) { a.VPCs[vpc].CIDR = "10.0.0.0/16" }},
	},
	{
		name: "missing", rule: rules.GatewayUnusable, path: "hybridNodes.gatewayId", says: "Resource Access Manager",
		trip: scene{stack: through(transit), live: gatewayIs(transit, nil)},
	},
	{
		name: "taken", rule: rules.GatewayUnusable, path: "hybridNodes.gatewayId", says: "attached to " + vpc,
		trip: scene{deployed: through(vpn), live: gatewayIs(vpn, &lookup.Gateway{VPCID: vpc})},
	},
	{
		name: "shared", rule: rules.GatewayUnusable, path: "hybridNodes.gatewayId", warning: true, says: "account 444455556666 must accept",
		trip: scene{stack: through(transit), live: gatewayIs(transit, &lookup.Gateway{Approver: "444455556666"})},
		miss: scene{live: gatewayIs(transit, &lookup.Gateway{Approver: "111122223333"})},
	},
}
