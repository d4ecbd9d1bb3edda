package config

const (
	entry     = "access.entries.a.principalArn = role/a; access.entries.a."
	oidc      = "access.oidc = {issuerUrl: 'https://login.example.com', clientId: k8s}; access.oidc."
	identity  = "identities.a = {namespace: shop, serviceAccount: app}; "
	statement = identity + "identities.a.policy.Statement = {Effect: Allow, Action: 's3:Get*', Resource: '*'}; identities.a.policy.Statement."
	policyAt  = "identities.a.policy.Statement."
)

var accessCases = []ruleCase{
	{"error principal access.admins[0]", "access.admins = @", "platform", "role/team/platform"},
	{"error principal access.admins[0]", "access.admins = " + account + "@", "group/ops", "root"},
	{"error principal access.viewers[0]", "access.viewers = role/dev@", "*", "s"},
	{"error principal access.deployers[0]", "access.deployers = " + account + "role/@AWSReservedSSO_Admin_0123", "", "aws-reserved/sso.amazonaws.com/eu-west-1/"},
	{"error principal access.entries.a.principalArn", "@ = arn:aws:sts::111122223333:assumed-role/team/ci", "access.entries.a.principalArn", "access.admins"},
	{"error principal access.entries.a.principalArn", entry + "principalArn = role/@/ecs.amazonaws.com/Role", "aws-service-role", "service-role"},
	{"error principal access.entries.a.principalArn", entry + "principalArn = user/a; access.entries.a.type = @", "EC2_LINUX", "STANDARD"},
	{"error wrong-region access.admins[0]", "access.admins = arn:@:iam::111122223333:role/a", "aws-us-gov", "aws"},
	{"warning policy-size access.admins", "access.admins = [@]", times(60, "role/team-#"), times(40, "role/team-#")},
	{"error invalid-arn access.permissionsBoundary", "access.permissionsBoundary = " + account + "@/bound", "role", "policy"},
	{"error not-applicable access.viewersReadSecrets", existing + "access = {viewersReadSecrets: true@}", "", ", viewers: role/a"},
	{"error not-applicable access.authenticationMode", existing + "access.@", "authenticationMode = api", "tokenCommand = keelson"},
	{"error required access.entries.a.principalArn", "access.entries.a = {groups: a@}", "", ", principalArn: user/a"},
	{"error duplicate-principal access.entries.b.principalArn", entry + "groups = a; access.entries.b.principalArn = role/@", "a", "b"},
	{"error duplicate-principal access.entries.a.principalArn", "core.roleArn = " + account + "role/a; access.entries.a.principalArn = " + account + "role/@", "a", "b"},
	{"error not-applicable access.entries.a.groups", entry + "groups = a; access.entries.a.type = @", "ec2-linux", "standard"},
	{"error access-policy access.entries.a.policies[0].name", entry + "policies = {name: @}", "viewer", "AmazonEKSViewPolicy"},
	{"error access-policy access.entries.a.policies[0].name", entry + "policies = {name: 'arn:aws:@/AmazonEKSViewPolicy'}", "iam::aws:policy", "eks::aws:cluster-access-policy"},
	{"error access-policy access.entries.a.policies[1].name", entry + "policies = [{name: view}, {name: @, namespaces: a}]", "view", "edit"},
	{"error invalid-name access.entries.a.policies[0].namespaces[0]", entry + "policies = {name: edit, namespaces: @}", "Team_A", "team-*"},
	{"error reserved-subject access.entries.a.groups[0]", entry + "groups = @masters", "system:", "system-"},
	{"warning reserved-subject access.entries.a.groups[0]", entry + "groups = @admins", "eks:", "team:"},
	{"error reserved-subject access.entries.a.username", entry + "username = @me", "iam:", "team:"},
	{"error reserved-subject access.entries.a.username", entry + "username = team@{{SessionName}}", "-", ":"},
	{"error invalid-format access.oidc.issuerUrl", oidc + "issuerUrl = @://login.example.com", "http", "https"},
	{"error invalid-format access.oidc.issuerUrl", oidc + "issuerUrl = https://login.example.com/realm@", "/.well-known/openid-configuration", ""},
	{"error required access.oidc.clientId", oidc + "clientId = @", "-", "42"},
	{"error reserved-subject access.oidc.usernamePrefix", oidc + "usernamePrefix = '@'", "system:", "-"},
	{"error not-applicable access.oidc.groupsPrefix", oidc + "groupsPrefix = 'oidc:'; access.oidc.groupsClaim = @", "-", "groups"},
	{"error out-of-range access.oidc.requiredClaims.hd", oidc + "requiredClaims.hd = @", letters(254), letters(253)},
}

var identityCases = []ruleCase{
	{"error required identities.a.namespace", identity + "identities.a.namespace = @", "-", "a"},
	{"error not-applicable identities.a.labels", identity + "identities.a.labels = {a: b}; identities.a.createServiceAccount = @", "-", "true"},
	{"error not-applicable identities.a.createServiceAccount", "identities.a = {namespace: shop, serviceAccount: @, createServiceAccount: true}", "default", "app"},
	{"error invalid-label identities.a.labels.a", identity + "identities.a.createServiceAccount = true; identities.a.labels = {a: @}", "b c", "b-c"},
	{`error invalid-label identities.a.annotations["a b"]`, identity + "identities.a.createServiceAccount = true; identities.a.annotations = {@: b c}", "a b", "a"},
	{"error invalid-name identities.a.serviceAccount", identity + "identities.a.serviceAccount = @", "My_App", "my.app"},
	{"error duplicate-identity identities.b.serviceAccount", identity + "identities.b = {namespace: @, serviceAccount: app}", "shop", "other"},
	{"error duplicate-identity identities.a.serviceAccount", "identities.a = {namespace: kube-system, serviceAccount: @}", "cluster-autoscaler", "metrics-server"},
	{"error not-applicable identities.a.roleArn", identity + "identities.a.roleArn = " + account + "role/a; identities.a.via = @", "irsa", "pod-identity"},
	{"error not-applicable identities.a.policyArns", identity + "identities.a.policyArns = " + account + "policy/a; identities.a.roleArn = @", account + "role/a", "-"},
	{"error invalid-arn identities.a.policyArns[0]", identity + "identities.a.policyArns = @ReadOnlyAccess", "", "arn:aws:iam::aws:policy/"},
	{"warning quota identities.a.policyArns", identity + "identities.a.policyArns = [@]", times(11, "'"+account+"policy/p#'"), times(10, "'"+account+"policy/p#'")},
	{"error pod-identity-on-fargate identities.a.via", identity + "fargateProfiles.a.selectors = {namespace: '@'}", "s?o*", "s?o"},
	{"warning pod-identity-on-fargate identities.a.via", identity + "fargateProfiles.a.selectors = {namespace: shop, labels: {a: b}}; identities.a.via = @", "-", "irsa"},
	{"error pod-identity-on-fargate identities.a.via", identity + "nodeGroups = -; fargateProfiles.a.selectors = {namespace: kube-system}; identities.a.via = @", "-", "irsa"},
	{"error pod-identity-on-fargate charts.cluster-autoscaler.via", "fargateProfiles.a.selectors = {namespace: kube-*}; charts.cluster-autoscaler.via = @", "pod-identity", "-"},
	{"error pod-identity-agent addons.vpc-cni.via", "addons.eks-pod-identity-agent.enabled = false; charts.cluster-autoscaler.via = irsa; addons.vpc-cni.via = @", "-", "irsa"},
	{"error policy-document identities.a.policy.statement", identity + "identities.a.policy = {@: []}", "statement", "Statement"},
	{"error policy-document identities.a.policy.Version", identity + "identities.a.policy = {Version: @, Statement: []}", "2026-01-01", "2012-10-17"},
	{"error policy-document " + policyAt + "Condition", statement + "Condition = @", "[{Bool: {a: true}}]", "{Bool: {a: true}}"},
	{"error policy-document " + policyAt + "Condition.StringEqual", statement + "Condition = {'@': {a: b}}", "StringEqual", "ForAnyValue:StringEqualsIfExists"},
	{"error policy-document " + policyAt + "Condition.Bool", statement + "Condition.Bool = @", "true", "{a: true}"},
	{"error policy-document identities.a.policy.Statement[1].Sid", identity + "identities.a.policy.Statement = [{Sid: a, Effect: Deny, Action: '*', Resource: '*'}, {Sid: @, Effect: Deny, Action: '*', Resource: '*'}]", "a", "b"},
	{"error policy-document " + policyAt + "Effect", statement + "Effect = @", "allow", "Deny"},
	{"error policy-document " + policyAt + "Principal", statement + "@ = {Bool: {a: b}}", "Principal", "Condition"},
	{"error policy-document " + policyAt + "Sid", statement + "Sid = @", "read all", "ReadAll"},
	{"error policy-document " + policyAt + "Action[1]", statement + "Action = ['*', @]", "GetObject", "'execute-api:Invoke'"},
	{"error policy-document " + policyAt + "Resource", statement + "Resource = -; identities.a.policy.Statement.NotResource = @", "-", "'*'"},
	{"error policy-document " + policyAt + "Resource", statement + "Resource = @bucket/*", "", "arn:*:s3:::"},
	{"error wrong-region " + policyAt + "Resource", statement + "Resource = arn:@:sqs:us-east-1:111122223333:jobs", "aws-cn", "aws"},
	{"error policy-size identities.a.policy", statement + "Sid = @", letters(10200), letters(10100)},
}
