package charts

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/policy"
)

// controllerTag holds the cluster's name on everything that the controller makes.
const controllerTag = "elbv2.k8s.aws/cluster"

func (args *BuiltInArgs) loadBalancerValues() values.Map {
	return values.Map{
		"clusterName": args.Scope.ClusterName,
		// Pods cannot reach instance metadata, where the controller would look for these two.
		"region": args.Scope.Account.Region,
		"vpcId":  args.VPCID,
		// A new certificate at each upgrade would break the webhooks until the pods had loaded it.
		"keepTLSSecret": true,
		// Fargate takes no other kind of target.
		"defaultTargetType": "ip",
		"defaultTags":       values.FlagTags(args.Scope.Tags),
		// Shield's rights cannot be narrowed to a cluster, and WAF Classic is retired.
		"enableShield": false,
		"enableWaf":    false,
		"enableWafv2":  !args.Isolated,
	}
}

func (args *BuiltInArgs) loadBalancerPolicy() pulumi.StringOutput {
	return args.VPCID.ToStringOutput().ApplyT(func(vpcID string) string {
		statements := slices.Concat(
			loadBalancerReads(), securityGroupWrites(args.Scope, vpcID), loadBalancerWrites(args.Scope), firewallWrites(args.Scope))
		if shield, _ := args.Config.Values["enableShield"].(bool); shield {
			statements = append(statements, policy.Statement{
				Sid: "Shield",
				Actions: []string{
					"shield:CreateProtection", "shield:DeleteProtection", "shield:DescribeProtection", "shield:GetSubscriptionState",
				},
				Resources: []string{"*"},
			})
		}
		return policy.JSON(statements...)
	}).(pulumi.StringOutput)
}

func loadBalancerReads() []policy.Statement {
	return []policy.Statement{{
		Sid: "Read",
		Actions: slices.Concat(
			actions("acm", "DescribeCertificate", "ListCertificates"),
			actions("cognito-idp", "DescribeUserPoolClient"),
			actions("ec2", "DescribeAccountAttributes", "DescribeAddresses", "DescribeAvailabilityZones",
				"DescribeCoipPools", "DescribeInstances", "DescribeInternetGateways", "DescribeIpamPools",
				"DescribeNetworkInterfaces", "DescribeRouteTables", "DescribeSecurityGroups", "DescribeSubnets",
				"DescribeTags", "DescribeVpcPeeringConnections", "DescribeVpcs", "GetCoipPoolUsage",
				"GetSecurityGroupsForVpc"),
			actions("elasticloadbalancing", "Describe*", "GetLoadBalancerWebACL"),
			actions("iam", "GetServerCertificate", "ListServerCertificates"),
			actions("wafv2", "GetWebACL", "GetWebACLForResource", "ListWebACLs"),
		),
		Resources: []string{"*"},
	}}
}

func securityGroupWrites(s scope.Scope, vpcID string) []policy.Statement {
	groups := []string{s.Account.ARN("ec2", "security-group/*")}
	rules := actions("ec2", "AuthorizeSecurityGroupIngress", "RevokeSecurityGroupIngress")
	return []policy.Statement{
		// A VPC that is shared with this account has its owner's ID in its ARN.
		{Sid: "CreateGroupsInVPC", Actions: actions("ec2", "CreateSecurityGroup"),
			Resources: []string{"arn:" + s.Account.Partition + ":ec2:" + s.Account.Region + ":*:vpc/" + vpcID}},
		{Sid: "CreateGroups", Actions: actions("ec2", "CreateSecurityGroup"), Resources: groups, Condition: taggedInRequest(s)},
		{Sid: "TagNewGroups", Actions: actions("ec2", "CreateTags"), Resources: groups,
			Condition: whileCreating(s, "ec2", "CreateSecurityGroup")},
		{Sid: "ChangeOwnGroups", Actions: append(actions("ec2", "CreateTags", "DeleteSecurityGroup", "DeleteTags"), rules...),
			Resources: groups, Condition: tagged(s)},
		{Sid: "OpenNodesToLoadBalancers", Actions: rules, Resources: groups, Condition: markedForCluster(s)},
	}
}

func loadBalancerWrites(s scope.Scope) []policy.Statement {
	const service = "elasticloadbalancing"
	all := []string{s.Account.ARN(service, "*")}
	creates := []string{"CreateListener", "CreateLoadBalancer", "CreateRule", "CreateTargetGroup"}
	targets := actions(service, "DeregisterTargets", "RegisterTargets")
	return []policy.Statement{
		{Sid: "ServiceRole", Actions: actions("iam", "CreateServiceLinkedRole"),
			Resources: []string{s.Account.IAMARN("role/aws-service-role/elasticloadbalancing.amazonaws.com/*")}},
		{Sid: "Create", Actions: actions(service, "CreateLoadBalancer", "CreateTargetGroup"), Resources: all, Condition: taggedInRequest(s)},
		{Sid: "TagNew", Actions: actions(service, "AddTags"), Resources: all, Condition: whileCreating(s, service, creates...)},
		// A listener is made under its load balancer and a rule under its listener, so those must be the cluster's.
		{Sid: "ChangeOwn", Resources: all, Condition: tagged(s), Actions: append(actions(service,
			"AddListenerCertificates", "AddTags", "CreateListener", "CreateRule", "DeleteListener", "DeleteLoadBalancer",
			"DeleteRule", "DeleteTargetGroup", "ModifyCapacityReservation", "ModifyIpPools", "ModifyListener",
			"ModifyListenerAttributes", "ModifyLoadBalancerAttributes", "ModifyRule", "ModifyTargetGroup",
			"ModifyTargetGroupAttributes", "RemoveListenerCertificates", "RemoveTags", "SetIpAddressType",
			"SetRulePriorities", "SetSecurityGroups", "SetSubnets"), targets...)},
		{Sid: "BindTargetGroups", Actions: targets, Resources: []string{s.Account.ARN(service, "targetgroup/*")},
			Condition: markedForCluster(s)},
	}
}

func firewallWrites(s scope.Scope) []policy.Statement {
	return []policy.Statement{
		{Sid: "UseWebACLs", Actions: actions("wafv2", "AssociateWebACL", "DisassociateWebACL"),
			Resources: []string{s.Account.ARN("wafv2", "regional/webacl/*")}},
		// WAF makes these checks itself, and is not documented to pass on the load balancer's tags.
		{Sid: "AttachWebACLs", Actions: actions("elasticloadbalancing", "CreateWebACLAssociation", "DeleteWebACLAssociation", "SetWebAcl"),
			Resources: []string{s.Account.ARN("elasticloadbalancing", "loadbalancer/app/*")},
			Condition: policy.Condition{"StringEqualsIfExists": tagged(s)["StringEquals"]}},
	}
}

func tagged(s scope.Scope) policy.Condition {
	return policy.Condition{"StringEquals": {"aws:ResourceTag/" + controllerTag: {s.ClusterName}}}
}

func taggedInRequest(s scope.Scope) policy.Condition {
	return policy.Condition{"StringEquals": {"aws:RequestTag/" + controllerTag: {s.ClusterName}}}
}

func whileCreating(s scope.Scope, service string, creates ...string) policy.Condition {
	condition := taggedInRequest(s)
	condition["StringEquals"][service+":CreateAction"] = creates
	return condition
}

// markedForCluster matches what the controller did not make but is meant to use, such as the nodes' security group.
func markedForCluster(s scope.Scope) policy.Condition {
	return policy.Condition{"Null": {"aws:ResourceTag/" + names.ClusterOwnershipTag(s.ClusterName): {"false"}}}
}

func actions(service string, verbs ...string) []string {
	qualified := make([]string, len(verbs))
	for i, verb := range verbs {
		qualified[i] = service + ":" + verb
	}
	return qualified
}
