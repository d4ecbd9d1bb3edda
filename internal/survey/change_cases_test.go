package survey_test

import (
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

const (
	pinned   = `nodeGroups: {core: {image: {release: 1.36.0-20261201}}}`
	autoMode = `autoMode: {nodePools: [general-purpose, system]}`
	heldBack = `nodeGroups: {core: {version: "1.35"}}`
)

func version(minor string) string { return `cluster: {version: "` + minor + `"}` }

func newerImages(a *account) { a.ImageDay = 9 }

func scaledTo(size int) func(*account) { return func(a *account) { a.Group("core").Desired = size } }

// twin leaves a second group under the key core, as an interrupted replacement does.
func twin(change func(*lookup.Group)) func(*account) {
	return func(a *account) {
		second := *a.Group("core")
		second.Name += "z"
		change(&second)
		a.Groups[second.Name] = &second
	}
}

func selfManagedAt(minor string) func(*account) {
	return func(a *account) {
		a.Templates[a.Group("core").TemplateID].Description = minor + " AL2023_x86_64_STANDARD " + minor + ".0-20260101"
	}
}

var changeCases = []ruleCase{
	{
		rule: rules.VersionSkipped, path: "cluster.version", says: `set it to "1.36"`,
		trip: scene{deployed: version("1.35"), stack: version("1.37")}, miss: scene{stack: version("1.36")},
	},
	{
		name: "cluster", rule: rules.VersionLowered, path: "cluster.version", says: `set it to "1.36"`,
		trip: scene{deployed: "{}", stack: version("1.35")}, miss: scene{stack: version("1.36")},
	},
	{
		name: "group", rule: rules.VersionLowered, path: "nodeGroups.core.version", says: "runs 1.36",
		trip: scene{deployed: "{}", stack: heldBack}, miss: scene{stack: and(heldBack, selfManaged)},
	},
	{
		name: "self-managed", rule: rules.LiveNodeSkew, path: "cluster.version", says: `"core" run 1.32`,
		trip: scene{deployed: and(selfManaged, version("1.35")), stack: version("1.36"), live: selfManagedAt("1.32")}, miss: scene{live: selfManagedAt("1.33")},
	},
	{
		name: "someone else's", rule: rules.LiveNodeSkew, path: "cluster.version", says: "upgrade that group to 1.35",
		trip: scene{deployed: version("1.35"), stack: version("1.36"), live: func(a *account) { a.Groups["old"] = &lookup.Group{Managed: true, Version: "1.34"} }},
		miss: scene{live: func(a *account) { a.Groups["old"] = &lookup.Group{Managed: true, Version: "1.35"} }},
	},
	{
		name: "new", rule: rules.NewGroupVersion, path: "nodeGroups.core.version", says: "is new",
		trip: scene{stack: heldBack}, miss: scene{deployed: version("1.35"), stack: and(version("1.36"), heldBack)},
	},
	{
		name: "replaced", rule: rules.NewGroupVersion, path: "nodeGroups.core.version", says: "instance types",
		trip: scene{deployed: version("1.35"), stack: and(version("1.36"), heldBack, core(`instanceTypes: [m6i.large]`))},
		miss: scene{stack: and(version("1.36"), heldBack, core(`size: {max: 9}`))},
	},
	{
		rule: rules.ImageLowered, path: "nodeGroups.core.image.release", says: "pin 1.36.0-20261201",
		trip: scene{deployed: "{}", stack: core(`image: {release: 1.36.0-20261105}`)}, miss: scene{stack: core(`image: {release: 1.36.0-20261209}`)},
	},
	{
		name: "release", rule: rules.PinLost, path: "nodeGroups.core.image.release", says: "1.36.0-20261209",
		trip: scene{deployed: pinned, stack: core(`disk: {sizeGiB: 80}`), live: newerImages},
		miss: scene{stack: core(`disk: {sizeGiB: 80}, image: {release: 1.36.0-20261205}`), live: newerImages},
	},
	{
		name: "version", rule: rules.PinLost, path: "nodeGroups.core.version", says: "a change of tags",
		trip: scene{deployed: version("1.35"), stack: and(version("1.36"), heldBack, `tags: {team: shop}`)},
		miss: scene{stack: and(version("1.36"), heldBack, core(`labels: {team: shop}`))},
	},
	{
		rule: rules.ClusterRenamed, path: "cluster.name", says: `set ` + "`cluster.name`" + ` to "` + cluster + `"`,
		trip: scene{deployed: "{}", stack: `cluster: {name: shop}`},
		miss: scene{live: func(a *account) { a.Clusters[cluster].Tags["keelson/stack"] = "keelson/other" }},
	},
	{
		rule: rules.ClusterDisowned, path: "cluster.existing", says: "would delete",
		trip: scene{deployed: "{}", stack: existingCluster}, miss: scene{deployed: existingCluster},
	},
	{
		name: "to a supplied one", rule: rules.ClusterRoleChanged, path: "cluster.roleArn", says: "remove `cluster.roleArn`",
		trip: scene{deployed: "{}", stack: `cluster: {roleArn: "` + iam + `role/control"}`}, miss: scene{deployed: `cluster: {roleArn: "` + iam + `role/control"}`},
	},
	{
		name: "to ours", rule: rules.ClusterRoleChanged, path: "cluster.roleArn", says: "to " + iam + "role/control",
		trip: scene{deployed: `cluster: {roleArn: "` + iam + `role/control"}`, stack: `cluster: {roleArn: null}`}, miss: scene{deployed: "{}"},
	},
	{
		name: "to a supplied one", rule: rules.KeyChanged, path: keyPath, says: "remove `keyArn`",
		trip: scene{deployed: "{}", stack: suppliedKey}, miss: scene{deployed: suppliedKey},
	},
	{
		name: "to ours", rule: rules.KeyChanged, path: keyPath, says: keyARN,
		trip: scene{deployed: suppliedKey, stack: `cluster: {encryption: null}`}, miss: scene{deployed: "{}"},
	},
	{
		name: "range", rule: rules.VPCChanged, path: "network.cidr", says: "set it to 10.0.0.0/16",
		trip: scene{deployed: "{}", stack: `network: {cidr: 10.1.0.0/16}`}, miss: scene{stack: `network: {cidr: 10.0.0.0/16}`},
	},
	{
		name: "to another", rule: rules.VPCChanged, path: "network.existing.vpcId", says: "cannot move",
		trip: scene{deployed: "{}", stack: inVPC}, miss: scene{deployed: inVPC},
	},
	{
		name: "to ours", rule: rules.VPCChanged, path: "network", says: "vpcId: " + vpc,
		trip: scene{deployed: inVPC, stack: `network: null`}, miss: scene{deployed: "{}"},
	},
	{
		rule: rules.ServiceRangeChanged, path: "cluster.serviceCidr", says: "172.20.0.0/16",
		trip: scene{deployed: "{}", stack: `cluster: {serviceCidr: 172.21.0.0/16}`}, miss: scene{stack: `cluster: {serviceCidr: 172.20.0.0/16}`},
	},
	{
		rule: rules.IPFamilyChanged, path: "cluster.ipFamily", says: "set it to ipv4",
		trip: scene{deployed: "{}", stack: `cluster: {ipFamily: ipv6}`}, miss: scene{deployed: `cluster: {ipFamily: ipv6}`},
	},
	{
		name: "fewer zones", rule: rules.ControlPlaneZones, path: "network.zones", says: "eu-west-1a, eu-west-1b and eu-west-1c",
		trip: scene{deployed: "{}", stack: `network: {zones: 2}`}, miss: scene{stack: `network: {zones: 4}`},
	},
	{
		name: "other subnets", rule: rules.ControlPlaneZones, path: "cluster.subnetIds", says: "exactly those zones",
		trip: scene{deployed: inVPC, stack: `cluster: {subnetIds: [` + subnetA + `, ` + subnetC + `]}`, live: func(a *account) { a.Subnets[subnetC].Zone = a.Zone("eu-west-1c") }},
		miss: scene{live: func(a *account) { a.Subnets[subnetC].Zone = a.Zone("eu-west-1b") }},
	},
	{
		rule: rules.AuthenticationReversed, path: "access.authenticationMode", says: "set it to api",
		trip: scene{deployed: "{}", stack: `access: {authenticationMode: api-and-config-map}`},
		miss: scene{deployed: `access: {authenticationMode: api-and-config-map}`, stack: `access: {authenticationMode: api}`},
	},
	{
		name: "section", rule: rules.AutoModeRemoved, path: "autoMode", says: "enabled: false",
		trip: scene{deployed: autoMode, stack: `autoMode: null`}, miss: scene{stack: `autoMode: {enabled: false, nodePools: null}`},
	},
	{
		name: "pools", rule: rules.AutoModeRemoved, path: "autoMode.nodePools", says: "keep one pool",
		trip: scene{deployed: autoMode, stack: `autoMode: {enabled: true, nodePools: null}`}, miss: scene{stack: `autoMode: {nodePools: [system]}`},
	},
	{
		rule: rules.NodeReplacement, path: "nodeGroups.core", warning: true, says: "instance types replaces the group, with its 3 running nodes",
		trip: scene{deployed: core(`capacity: spot, instanceTypes: [m7i.large, m6i.large]`), stack: core(`instanceTypes: [m6i.large]`), live: scaledTo(3)},
		miss: scene{stack: core(`instanceTypes: [m6i.large, m7i.large]`)},
	},
	{
		name: "group", rule: rules.NodeRoll, path: "nodeGroups.core", warning: true, says: "a change of disk rolls the group's 3 running nodes",
		trip: scene{deployed: "{}", stack: core(`disk: {sizeGiB: 80}`), live: scaledTo(3)}, miss: scene{stack: core(`labels: {team: shop}, size: {max: 9}`)},
	},
	{
		name: "pool", rule: rules.NodeRoll, path: "karpenter.pools.general", warning: true, says: "1.36.0-20261209",
		trip: scene{deployed: `karpenter: {pools: {general: {os: al2023}}}`, stack: `karpenter: {pools: {general: {image: {release: latest}}}}`, live: newerImages},
		miss: scene{stack: "{}", live: newerImages},
	},
	{
		rule: rules.NodeGroupRemoved, path: "nodeGroups.batch", warning: true, says: "1 running node.",
		trip: scene{deployed: `nodeGroups: {batch: {instanceTypes: [m7i.large], size: {min: 1, max: 2}}}`, stack: `nodeGroups: {batch: null}`},
		miss: scene{live: func(a *account) { a.Group("batch").Desired = 0 }},
	},
	{
		rule: rules.ReplacementUnfinished, path: "nodeGroups.core", warning: true, says: "did not finish",
		trip: scene{deployed: "{}", live: twin(func(*lookup.Group) {})}, miss: scene{live: twin(func(g *lookup.Group) { g.Leaving = true })},
	},
}
