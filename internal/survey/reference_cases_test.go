package survey_test

import (
	"time"

	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/mockaws"
	"github.com/keelson/keelson/internal/plan/plantest"
	"github.com/keelson/keelson/internal/rules"
)

const (
	typePath     = "nodeGroups.core.instanceTypes[0]"
	imageFolder  = "/aws/service/eks/optimized-ami/1.36/amazon-linux-2023/x86_64/standard/"
	suppliedKey  = `cluster: {encryption: {keyArn: "` + keyARN + `"}}`
	keyPath      = "cluster.encryption.keyArn"
	suppliedRole = `nodeGroups: {core: {roleArn: "` + iam + `role/nodes"}}`
	customImage  = `nodeGroups: {core: {image: {id: ` + ami + `}}}`
	sshKey       = `nodeGroups: {core: {ssh: {keyName: ops, allowFrom: [10.8.0.0/16]}}}`
)

func offerIn(zones ...string) func(*account) {
	return func(a *account) { a.Offerings["m7i.large"] = zones }
}

func supportEndsIn(days int) func(*account) {
	return func(a *account) {
		a.Versions["1.36"] = lookup.ClusterVersion{StandardEnds: plantest.Today.Add(time.Duration(days) * 24 * time.Hour)}
	}
}

func extendedOnly(a *account) { a.Versions["1.36"] = lookup.ClusterVersion{Extended: true} }

var referenceCases = []ruleCase{
	{
		name: "for a check", rule: rules.LookupDenied, path: "nodeGroups.core.ssh.keyName", warning: true, says: "allow ec2:DescribeKeyPairs",
		trip: scene{stack: sshKey, live: failing("ec2/getKeyPair", "UnauthorizedOperation")},
	},
	{
		name: "live size", rule: rules.LookupDenied, path: "nodeGroups", says: "eks:DescribeNodegroup",
		trip: scene{deployed: "{}", live: failing("eks/getNodeGroup", "AccessDeniedException")},
	},
	{
		name: "live add-on", rule: rules.LookupFailed, path: "addons.coredns", says: "ServerException",
		trip: scene{deployed: "{}", live: failing("eks/getAddon", "ServerException")},
	},
	{
		name: "for a check", rule: rules.LookupFailed, path: "cluster.version", warning: true, says: "a check was skipped",
		trip: scene{live: failing("eks/getClusterVersions", "ThrottlingException")},
	},
	{
		rule: rules.ProviderRegion, path: "aws:region", says: "us-east-1", trip: scene{live: func(a *account) { a.Region = "us-east-1" }},
	},
	{
		name: "in the region", rule: rules.InstanceTypeUnavailable, path: typePath, says: "does not offer",
		trip: scene{live: func(a *account) { clear(a.InstanceTypes) }},
	},
	{
		name: "in a zone", rule: rules.InstanceTypeUnavailable, path: typePath, says: "not offered in eu-west-1b",
		trip: scene{stack: inVPC, live: offerIn("eu-west-1a")},
		miss: scene{stack: and(inVPC, core(`zones: [eu-west-1a]`)), live: offerIn("eu-west-1a")},
	},
	{
		name: "covered by another", rule: rules.InstanceTypeUnavailable, path: typePath, warning: true, says: "cover the gap",
		trip: scene{stack: and(inVPC, core(`instanceTypes: [m7i.large, m6i.large]`)), live: offerIn("eu-west-1a")},
	},
	{
		name: "withdrawn since", rule: rules.InstanceTypeUnavailable, path: typePath, warning: true, says: "eu-west-1b",
		trip: scene{deployed: inVPC, live: offerIn("eu-west-1a")},
	},
	{
		name: "architecture", rule: rules.InstanceTypeUnsuitable, path: typePath, says: "is arm64",
		trip: scene{live: func(a *account) { a.InstanceTypes["m7i.large"].Architecture = "arm64" }},
	},
	{
		name: "prefixes", rule: rules.InstanceTypeUnsuitable, path: typePath, says: "Nitro",
		trip: scene{stack: `network: {prefixDelegation: true}`, live: func(a *account) { a.InstanceTypes["m7i.large"].Xen = true }},
		miss: scene{stack: "{}", live: func(a *account) { a.InstanceTypes["m7i.large"].Xen = true }},
	},
	{
		name: "spot", rule: rules.InstanceTypeUnsuitable, path: typePath, says: "Spot",
		trip: scene{stack: core(`capacity: spot`), live: func(a *account) { a.InstanceTypes["m7i.large"].NoSpot = true }},
	},
	{
		name: "pinned", rule: rules.ImageNotFound, path: "nodeGroups.core.image.release", says: "The newest is 1.36.0-20261201",
		trip: scene{stack: core(`image: {release: 1.36.0-20261105}`), live: func(a *account) {
			a.Parameters[imageFolder+"amazon-eks-node-al2023-x86_64-standard-1.36-v20261105/image_id"] = ""
		}},
	},
	{
		name: "unpublished", rule: rules.ImageNotFound, path: "nodeGroups.core", says: "AL2023_x86_64_STANDARD",
		trip: scene{live: func(a *account) { a.Parameters[imageFolder+"recommended/release_version"] = "" }},
	},
	{
		name: "custom", rule: rules.ImageNotFound, path: "nodeGroups.core.image.id", says: ami,
		trip: scene{stack: customImage, live: func(a *account) { clear(a.Images) }},
	},
	{
		name: "architecture", rule: rules.ImageUnusable, path: "nodeGroups.core.image.id", says: "is for arm64",
		trip: scene{stack: customImage, live: func(a *account) { a.Images[ami].Architecture = "arm64" }},
	},
	{
		name: "pending", rule: rules.ImageUnusable, path: "nodeGroups.core.image.id", says: "pending",
		trip: scene{stack: customImage, live: func(a *account) { a.Images[ami].State = "pending" }},
	},
	{
		name: "disk", rule: rules.ImageUnusable, path: "nodeGroups.core.disk.sizeGiB", says: "51 or more",
		trip: scene{stack: customImage, live: func(a *account) { a.Images[ami].Sizes = map[string]int{"/dev/xvda": 51} }},
		miss: scene{live: func(a *account) { a.Images[ami].Sizes = map[string]int{"/dev/xvda": 50} }},
	},
	{
		rule: rules.KeyPairNotFound, path: "nodeGroups.core.ssh.keyName", says: "ops",
		trip: scene{stack: sshKey, live: func(a *account) { clear(a.KeyPairs) }},
	},
	{
		name: "missing", rule: rules.KeyUnusable, path: keyPath, says: "no key", trip: scene{stack: suppliedKey, live: func(a *account) { clear(a.Keys) }},
	},
	{
		name: "doomed", rule: rules.KeyUnusable, path: keyPath, says: "PendingDeletion",
		trip: scene{stack: suppliedKey, live: func(a *account) { a.Keys[keyARN].State = "PendingDeletion" }},
	},
	{
		name: "asymmetric", rule: rules.KeyUnusable, path: keyPath, says: "RSA_2048",
		trip: scene{stack: suppliedKey, live: func(a *account) { a.Keys[keyARN].Spec = "RSA_2048" }},
	},
	{
		name: "AWS's own", rule: rules.KeyUnusable, path: keyPath, says: "customer managed",
		trip: scene{stack: suppliedKey, live: func(a *account) { a.Keys[keyARN].Manager = "AWS" }},
		miss: scene{stack: core(`disk: {kmsKey: "` + keyARN + `"}`), live: func(a *account) { a.Keys[keyARN].Manager = "AWS" }},
	},
	{
		name: "missing", rule: rules.RoleUnusable, path: "nodeGroups.core.roleArn", says: "no role",
		trip: scene{stack: suppliedRole, live: func(a *account) { delete(a.Roles, "nodes") }},
	},
	{
		name: "trust", rule: rules.RoleUnusable, path: "nodeGroups.core.roleArn", says: "ec2.amazonaws.com",
		trip: scene{stack: suppliedRole, live: func(a *account) { a.Roles["nodes"].TrustPolicy = mockaws.TrustPolicy("eks") }},
		miss: scene{live: func(a *account) {
			a.Roles["nodes"].TrustPolicy = `{"Statement": {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:*"}}`
		}},
	},
	{
		name: "session tags", rule: rules.RoleUnusable, path: "identities.app.roleArn", says: "sts:TagSession",
		trip: scene{stack: `identities: {app: {namespace: shop, serviceAccount: app, roleArn: "` + iam + `role/app"}}`, live: func(a *account) {
			a.Roles["app"].TrustPolicy = `{"Statement": [{"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": "sts:AssumeRole"}]}`
		}},
	},
	{
		name: "other account", rule: rules.RoleUnusable, path: "cluster.roleArn", says: "444455556666",
		trip: scene{stack: `cluster: {roleArn: "` + iam + `role/control"}`, live: func(a *account) { a.ID = "444455556666" }},
	},
	{
		name: "empty profile", rule: rules.RoleUnusable, path: "nodeGroups.core.instanceProfile", says: "holds no role",
		trip: scene{stack: and(selfManaged, core(`instanceProfile: nodes`)), live: func(a *account) { a.InstanceProfiles["nodes"].RoleARN = "" }},
	},
	{
		rule: rules.PolicyNotFound, path: "nodeGroups.core.policyArns[0]", says: "service-role/",
		trip: scene{stack: core(`policyArns: ["arn:aws:iam::aws:policy/AmazonEBSCSIDriverPolicy"]`), live: func(a *account) { clear(a.Policies) }},
	},
	{
		rule: rules.VersionUnavailable, path: "cluster.version", says: "1.35 and 1.37",
		trip: scene{live: func(a *account) { delete(a.Versions, "1.36") }},
		miss: scene{deployed: "{}", live: func(a *account) { delete(a.Versions, "1.36") }},
	},
	{
		rule: rules.VersionNeedsExtended, path: "cluster.version", says: "cluster.support: extended",
		trip: scene{live: extendedOnly}, miss: scene{stack: `cluster: {support: extended}`, live: extendedOnly},
	},
	{
		rule: rules.StandardSupportEnding, path: "cluster.version", warning: true, says: "2027-03-25",
		trip: scene{live: supportEndsIn(90)}, miss: scene{live: supportEndsIn(91)},
	},
	{
		name: "name", rule: rules.AddonUnavailable, path: "addons.kube-state", says: "no default version",
		trip: scene{stack: `addons: {kube-state: {enabled: true}}`, live: func(a *account) { a.AddonVersions["kube-state"] = "" }},
	},
	{
		name: "pin", rule: rules.AddonUnavailable, path: "addons.coredns.version", says: "v1.13.2-eksbuild.9",
		trip: scene{stack: `addons: {coredns: {version: v1.13.2-eksbuild.10}}`, live: func(a *account) { a.AddonVersions["coredns"] = "v1.13.2-eksbuild.9" }},
		miss: scene{live: func(a *account) { a.AddonVersions["coredns"] = "v1.13.2-eksbuild.10" }},
	},
}
