package survey_test

import (
	"strings"

	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/plan/plantest"
	"github.com/keelson/keelson/internal/rules"
)

const (
	namedAdmins = `access: {admins: [role/ops], deployers: [role/ci]}`
	teamEntry   = `access: {entries: {team: {principalArn: "` + iam + `role/team", policies: [{name: view}]}}}`
	podIdentity = `identities: {app: {namespace: shop, serviceAccount: app, policyArns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}}`
	irsa        = `identities: {app: {via: irsa}}`
	noCharts    = `charts: {metrics-server: {enabled: false}, cluster-autoscaler: {enabled: false}}`
	noEntry     = `nodeGroups: {core: {accessEntry: false}}`
	entryPath   = "nodeGroups.core.accessEntry"
)

func runAs(arn string) func(*account) { return func(a *account) { a.CallerARN = arn } }

func simulate(assume, list lookup.Decision) func(*account) {
	return func(a *account) {
		a.Decisions = map[string]lookup.Decision{"sts:AssumeRole": assume, "eks:ListClusters": list}
	}
}

func nodeEntry(kind string) func(*account) {
	return func(a *account) { a.AccessEntries[iam+"role/nodes"] = kind }
}

func foreignOIDCProvider(a *account) {
	a.OIDCProviders[iam+"oidc-provider/"+strings.TrimPrefix(a.Clusters[cluster].OIDCIssuer, "https://")] = &lookup.OIDCProvider{}
}

func configMapOnly(a *account) { a.Clusters[cluster].AuthenticationMode = "CONFIG_MAP" }

var (
	intruder = runAs("arn:aws:sts::111122223333:assumed-role/reader/session")
	up       = []plantest.Option{plantest.Up()}
)

var accessCases = []ruleCase{
	{
		name: "missing", rule: rules.PrincipalNotFound, path: "access.admins[0]", says: `no role "ops"`,
		trip: scene{stack: namedAdmins, live: func(a *account) { delete(a.Roles, "ops") }},
		miss: scene{stack: `access: {admins: ["arn:aws:iam::444455556666:role/ops"], deployers: [role/ci]}`},
	},
	{
		name: "path", rule: rules.PrincipalNotFound, path: "access.entries.team.principalArn", says: "write role/teams/team.",
		trip: scene{stack: teamEntry, live: func(a *account) { a.Roles["team"].ARN = iam + "role/teams/team" }},
	},
	{
		name: "at preview", rule: rules.CallerNotAdmin, path: "access.deployers", warning: true, says: "nothing, if this identity only previews",
		trip: scene{stack: namedAdmins, live: intruder}, miss: scene{live: runAs("arn:aws:sts::111122223333:assumed-role/ci/session")},
	},
	{
		name: "at up", rule: rules.CallerNotAdmin, path: "access.deployers", says: "add role/reader",
		trip: scene{stack: namedAdmins, live: intruder, options: up}, miss: scene{stack: and(namedAdmins, noCharts), live: intruder, options: up},
	},
	{
		name: "by policy", rule: rules.CallerNotAdmin, path: "access.deployers", says: "sts:AssumeRole",
		trip: scene{live: simulate(lookup.NotAllowed, lookup.Allowed), options: up},
		miss: scene{live: simulate(lookup.Undecided, lookup.Allowed), options: up},
	},
	{
		name: "a simulator that denies everything", rule: rules.CallerNotAdmin, path: "access.deployers", warning: true, says: "may be wrong",
		trip: scene{live: simulate(lookup.NotAllowed, lookup.NotAllowed), options: up},
	},
	{
		name: "root", rule: rules.CallerNotAdmin, path: "access.deployers", says: "run as an IAM role",
		trip: scene{live: runAs(iam + "root"), options: up},
	},
	{
		name: "profile", rule: rules.TokenCredentials, path: "aws:profile", warning: true, says: "export AWS_PROFILE",
		trip: scene{stack: `aws:profile: prod`}, miss: scene{options: []plantest.Option{plantest.Env("AWS_PROFILE", "prod")}},
	},
	{
		name: "role", rule: rules.TokenCredentials, path: "aws:assumeRole", warning: true, says: "shell's own",
		trip: scene{stack: `aws:assumeRole: {roleArn: "` + iam + `role/ci"}`}, miss: scene{stack: and(noCharts, `aws:assumeRole: {roleArn: "`+iam+`role/ci"}`)},
	},
	{
		name: "tunnel", rule: rules.EndpointUnreachable, path: "cluster.endpoint", warning: true, says: "keelson tunnel",
		trip: scene{stack: `cluster: {endpoint: null}`}, miss: scene{options: []plantest.Option{plantest.Env("KEELSON_TUNNEL", cluster)}},
	},
	{
		name: "proxy", rule: rules.EndpointUnreachable, path: "cluster.endpoint", warning: true, says: "proxyUrl",
		trip: scene{stack: `cluster: {endpoint: null}`}, miss: scene{stack: `cluster: {endpoint: {allowFrom: null, proxyUrl: "socks5://127.0.0.1:1080"}}`},
	},
	{
		name: "entry", rule: rules.AccessEntryExists, path: "access.entries.team.principalArn", says: "delete-access-entry",
		trip: scene{deployed: "{}", stack: teamEntry, live: func(a *account) { a.AccessEntries[iam+"role/team"] = "STANDARD" }},
		miss: scene{deployed: teamEntry},
	},
	{
		name: "nodes", rule: rules.AccessEntryExists, path: entryPath, says: "accessEntry: false",
		trip: scene{stack: and(existingCluster, selfManaged, suppliedRole), live: nodeEntry("EC2_LINUX")},
		miss: scene{deployed: and(existingCluster, selfManaged, suppliedRole)},
	},
	{
		name: "type", rule: rules.NodeAccessEntry, path: "nodeGroups.core", says: "STANDARD",
		trip: scene{stack: and(existingCluster, selfManaged, suppliedRole, noEntry), live: nodeEntry("STANDARD")}, miss: scene{live: nodeEntry("EC2_LINUX")},
	},
	{
		name: "none", rule: rules.NodeAccessEntry, path: entryPath, says: "never join",
		trip: scene{stack: and(existingCluster, selfManaged, suppliedRole, noEntry), live: func(a *account) { clear(a.AccessEntries) }},
	},
	{
		name: "perhaps in aws-auth", rule: rules.NodeAccessEntry, path: entryPath, warning: true, says: "never join",
		trip: scene{stack: and(existingCluster, selfManaged, suppliedRole, noEntry), live: func(a *account) {
			clear(a.AccessEntries)
			a.Clusters[cluster].AuthenticationMode = "API_AND_CONFIG_MAP"
		}},
	},
	{
		name: "dropping ours", rule: rules.NodeAccessEntry, path: entryPath, says: "would be deleted",
		trip: scene{deployed: and(selfManaged, suppliedRole), stack: noEntry},
		miss: scene{stack: and(noEntry, `nodeGroups: {other: {kind: self-managed, roleArn: "`+iam+`role/nodes", instanceTypes: [m7i.large], size: {min: 0, max: 1}}}`)},
	},
	{
		name: "to managed", rule: rules.NodeAccessEntry, path: "nodeGroups.core", says: "would be deleted",
		trip: scene{deployed: and(selfManaged, suppliedRole), stack: core(`kind: managed`)}, miss: scene{stack: core(`kind: managed, roleArn: null`)},
	},
	{
		name: "from managed", rule: rules.NodeAccessEntry, path: "nodeGroups.core", says: "EKS owns",
		trip: scene{deployed: suppliedRole, stack: and(selfManaged, noEntry), live: nodeEntry("EC2_LINUX")}, miss: scene{stack: and(selfManaged, core(`roleArn: null`))},
	},
	{
		rule: rules.ClusterExists, path: "cluster.name", says: `belongs to the stack "shop/prod"`,
		trip: scene{deployed: "{}", live: func(a *account) { a.Clusters[cluster].Tags["keelson/stack"] = "shop/prod" }},
	},
	{
		rule: rules.LogGroupExists, path: "cluster.name", says: "delete-log-group",
		trip: scene{live: func(a *account) { a.LogGroups["/aws/eks/"+cluster+"/cluster"] = &lookup.LogGroup{} }},
		// The first `up` was interrupted before the cluster was made.
		miss: scene{deployed: "{}", live: func(a *account) { clear(a.Clusters) }},
	},
	{
		rule: rules.AddonExists, path: "addons.coredns", says: "--preserve",
		trip: scene{stack: and(existingCluster, `addons: {coredns: {enabled: true}}`), live: func(a *account) { a.Addons["coredns"] = &lookup.Addon{Version: "v1.0.0"} }},
		miss: scene{deployed: and(existingCluster, `addons: {coredns: {enabled: true}}`)},
	},
	{
		rule: rules.OIDCProviderExists, path: "identities", says: "oidc-provider/",
		trip: scene{deployed: "{}", stack: and(podIdentity, irsa), live: foreignOIDCProvider}, miss: scene{deployed: and(podIdentity, irsa)},
	},
	{
		rule: rules.ClusterNotFound, path: "cluster.name", says: "The region has shop",
		trip: scene{stack: existingCluster, live: func(a *account) { a.Clusters = map[string]*lookup.Cluster{"shop": {}} }},
	},
	{
		name: "status", rule: rules.ClusterUnsuited, path: "cluster.name", says: "CREATING",
		trip: scene{stack: existingCluster, live: func(a *account) { a.Clusters[cluster].Status = "CREATING" }},
		miss: scene{live: func(a *account) { a.Clusters[cluster].Status = "UPDATING" }},
	},
	{
		name: "authentication", rule: rules.ClusterUnsuited, path: "cluster.existing", says: "API_AND_CONFIG_MAP",
		trip: scene{stack: and(existingCluster, selfManaged), live: configMapOnly}, miss: scene{stack: existingCluster, live: configMapOnly},
	},
	{
		name: "agent", rule: rules.ClusterUnsuited, path: "identities.app", says: "eks-pod-identity-agent",
		trip: scene{stack: and(existingCluster, podIdentity), live: func(a *account) { clear(a.Addons) }},
		miss: scene{stack: and(existingCluster, podIdentity, irsa), live: func(a *account) { clear(a.Addons) }},
	},
	{
		name: "version", rule: rules.ClusterUnsuited, path: "cluster.version", says: "at 1.35",
		trip: scene{stack: and(existingCluster, `cluster: {version: "1.36"}`), live: func(a *account) { a.Clusters[cluster].Version = "1.35" }},
	},
}
