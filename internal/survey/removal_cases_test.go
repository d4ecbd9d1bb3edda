package survey_test

import (
	"slices"

	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

const (
	pool         = `karpenter: {pools: {general: {os: al2023}}}`
	twoSelectors = `fargateProfiles: {jobs: {selectors: [{namespace: jobs}, {namespace: reports, labels: {a: b, c: d}}]}}`
	ownProfile   = `nodeGroups: {core: {instanceProfile: nodes}}`
)

// outOfZoneC leaves the control plane in two of the network's three zones, as after a zone was added.
func outOfZoneC(a *account) {
	live := a.Clusters[cluster]
	live.SubnetIDs = slices.DeleteFunc(live.SubnetIDs, func(id string) bool { return a.Subnets[id].Zone.Name == "eu-west-1c" })
}

var removalCases = []ruleCase{
	{
		name: "role", rule: rules.NodesCutOff, path: "nodeGroups.core.roleArn", says: "2 running nodes",
		trip: scene{deployed: selfManaged, stack: suppliedRole}, miss: scene{live: scaledTo(0)},
	},
	{
		name: "profile", rule: rules.NodesCutOff, path: "nodeGroups.core.instanceProfile", says: "under another name",
		trip: scene{deployed: and(selfManaged, suppliedRole), stack: ownProfile},
		miss: scene{deployed: and(selfManaged, suppliedRole, ownProfile), stack: core(`instanceProfile: others`)},
	},
	{
		name: "ssh", rule: rules.NodesCutOff, path: "nodeGroups.core.ssh", says: "security group",
		trip: scene{deployed: and(selfManaged, sshKey), stack: core(`ssh: null`)}, miss: scene{deployed: sshKey},
	},
	{
		name: "self-managed nodes", rule: rules.SubnetInUse, path: "network.zones", says: "the self-managed group core",
		trip: scene{deployed: selfManaged, stack: `network: {zones: 2}`, live: outOfZoneC}, miss: scene{deployed: "{}", live: outOfZoneC},
	},
	{
		name: "custom image", rule: rules.LiveNodeSkew, path: "cluster.version", warning: true, says: "runs 1.34",
		trip: scene{deployed: and(customImage, version("1.35")), stack: version("1.36"), live: func(a *account) { a.Group("core").Version = "1.34" }},
		miss: scene{live: func(a *account) { a.Group("core").Version = "1.35" }},
	},
	{
		name: "renamed", rule: rules.PoolRemoved, path: "karpenter.pools.general", warning: true, says: "all of its nodes",
		trip: scene{deployed: pool, stack: `karpenter: {pools: {general: null, main: {os: al2023}}}`}, miss: scene{stack: `karpenter: {pools: {main: {os: al2023}}}`},
	},
	{
		name: "Karpenter off", rule: rules.PoolRemoved, path: "karpenter.pools.general", warning: true, says: "no longer on",
		trip: scene{deployed: pool, stack: `karpenter: null`}, miss: scene{stack: "{}"},
	},
	{
		name: "removed", rule: rules.FargatePodsDeleted, path: "fargateProfiles.jobs", warning: true, says: "no longer in the config",
		trip: scene{deployed: profile, stack: `fargateProfiles: null`}, miss: scene{stack: `fargateProfiles: {jobs: {tags: {team: shop}}}`},
	},
	{
		name: "changed", rule: rules.FargatePodsDeleted, path: "fargateProfiles.jobs", warning: true, says: "a change of selectors",
		trip: scene{deployed: twoSelectors, stack: profile},
		miss: scene{stack: `fargateProfiles: {jobs: {selectors: [{namespace: reports, labels: {c: d, a: b}}, {namespace: jobs}]}}`},
	},
	{
		rule: rules.FargateKubelet, path: "cluster.version", warning: true, says: "rollout restart",
		trip: scene{deployed: and(profile, version("1.35")), stack: version("1.36")}, miss: scene{deployed: version("1.35")},
	},
	{
		rule: rules.AddonRemoved, path: "addons.aws-ebs-csi-driver", warning: true, says: "with its pods",
		trip: scene{deployed: `addons: {aws-ebs-csi-driver: {enabled: true}}`, stack: `addons: null`},
		miss: scene{live: func(a *account) { a.Addons["aws-ebs-csi-driver"] = &lookup.Addon{Version: "v1.0.0"} }},
	},
	{
		rule: rules.AddonTakeover, path: "addons.coredns", warning: true, says: "resets",
		trip: scene{stack: and(existingCluster, `addons: {coredns: {enabled: true}}`)}, miss: scene{deployed: and(existingCluster, `addons: {coredns: {enabled: true}}`)},
	},
	{
		rule: rules.AutoModeOff, path: "autoMode.enabled", warning: true, says: "load balancers",
		trip: scene{deployed: autoMode, stack: `autoMode: {enabled: false, nodePools: null}`}, miss: scene{deployed: "{}"},
	},
	{
		name: "to one", rule: rules.EgressAddressReleased, path: "network.egress", warning: true, says: "2 NAT gateways",
		trip: scene{deployed: "{}", stack: `network: {egress: nat-single}`},
		miss: scene{deployed: `network: {egress: nat-single}`, stack: `network: {egress: nat-per-zone}`},
	},
	{
		name: "a zone", rule: rules.EgressAddressReleased, path: "network.zones", warning: true, says: "1 NAT gateway.",
		trip: scene{deployed: "{}", stack: `network: {zones: 2}`, live: outOfZoneC}, miss: scene{deployed: `network: {egress: nat-single}`, live: outOfZoneC},
	},
}
