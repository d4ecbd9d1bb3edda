package karpenter

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/policy"
)

// Tags that Karpenter puts on all that it launches.
const (
	poolTag    = "karpenter.sh/nodepool"
	clusterTag = "eks:eks-cluster-name"
)

var launch = []string{"ec2:CreateFleet", "ec2:RunInstances"}

func (b *builder) controllerPolicy() pulumi.StringOutput {
	s := b.args.Controller.Scope
	arns := pulumi.StringMap{"queue": b.queue.arn, "nodeRole": b.karpenter.NodeRoleARN}
	if b.args.KeyARN != nil {
		arns["key"] = b.args.KeyARN
	}
	return arns.ToStringMapOutput().ApplyT(func(arns map[string]string) string {
		keys := []string{arns["key"]}
		for _, pool := range b.args.Pools {
			keys = append(keys, pool.Disk.KMSKey)
		}
		statements := slices.Concat(reads(s), launches(s, arns["nodeRole"]), upkeep(s), diskKeys(s, keys))
		statements = append(statements, policy.Statement{
			Sid: "Interruptions", Actions: []string{"sqs:DeleteMessage", "sqs:GetQueueUrl", "sqs:ReceiveMessage"},
			Resources: []string{arns["queue"]},
		})
		if b.followsZonalShift() {
			statements = append(statements, policy.Statement{
				Sid: "ZonalShift", Actions: []string{"arc-zonal-shift:GetManagedResource"}, Resources: []string{"*"},
				Condition: policy.Condition{"StringEquals": {"arc-zonal-shift:ResourceIdentifier": {s.ClusterARN()}}},
			})
		}
		return policy.JSON(statements...)
	}).(pulumi.StringOutput)
}

func reads(s scope.Scope) []policy.Statement {
	account := s.Account
	return []policy.Statement{
		{
			Sid: "ReadRegion", Resources: []string{"*"},
			Actions: []string{
				"ec2:DescribeCapacityReservations", "ec2:DescribeImages", "ec2:DescribeInstanceStatus",
				"ec2:DescribeInstanceTypeOfferings", "ec2:DescribeInstanceTypes", "ec2:DescribeInstances",
				"ec2:DescribeLaunchTemplates", "ec2:DescribePlacementGroups", "ec2:DescribeSecurityGroups",
				"ec2:DescribeSpotPriceHistory", "ec2:DescribeSubnets",
			},
			Condition: policy.Condition{"StringEquals": {"aws:RequestedRegion": {account.Region}}},
		},
		// A node class is not let go until the controller has looked for instance profiles of its own making.
		{Sid: "ReadGlobal", Actions: []string{"iam:GetInstanceProfile", "iam:ListInstanceProfiles", "pricing:GetProducts"},
			Resources: []string{"*"}},
		{Sid: "ReadCluster", Actions: []string{"eks:DescribeCluster"}, Resources: []string{s.ClusterARN()}},
		{Sid: "ReadImages", Actions: []string{"ssm:GetParameter"},
			Resources: []string{"arn:" + account.Partition + ":ssm:" + account.Region + "::parameter/aws/service/*"}},
	}
}

// launches let the controller make only what it tags as this cluster's, and only with the nodes' role.
func launches(s scope.Scope, nodeRoleARN string) []policy.Statement {
	creates := append([]string{"ec2:CreateLaunchTemplate"}, launch...)
	made := ec2Resources(s, "fleet", "instance", "launch-template", "network-interface", "spot-instances-request", "volume")
	whileCreating := taggedInRequest(s)
	whileCreating["StringEquals"]["ec2:CreateAction"] = []string{"CreateFleet", "CreateLaunchTemplate", "RunInstances"}
	return []policy.Statement{
		{Sid: "LaunchFrom", Actions: launch,
			Resources: ec2Resources(s, "capacity-reservation", "image", "placement-group", "security-group", "snapshot", "subnet")},
		{Sid: "LaunchFromOwnTemplates", Actions: launch, Resources: ec2Resources(s, "launch-template"), Condition: tagged(s)},
		{Sid: "Create", Actions: creates, Resources: made, Condition: taggedInRequest(s)},
		{Sid: "TagNew", Actions: []string{"ec2:CreateTags"}, Resources: made, Condition: whileCreating},
		{Sid: "PassNodeRole", Actions: []string{"iam:PassRole"}, Resources: []string{nodeRoleARN},
			Condition: policy.Condition{"StringEquals": {"iam:PassedToService": {"ec2.amazonaws.com", s.Account.ServicePrincipal("ec2")}}}},
		// An account's first Spot launch makes this role. The stack cannot own it, as there is one for the account.
		{Sid: "SpotServiceRole", Actions: []string{"iam:CreateServiceLinkedRole"},
			Resources: []string{s.Account.IAMARN("role/aws-service-role/spot.amazonaws.com/*")}},
	}
}

func upkeep(s scope.Scope) []policy.Statement {
	naming := tagged(s)
	naming["StringEqualsIfExists"] = map[string][]string{"aws:RequestTag/" + clusterTag: {s.ClusterName}}
	naming["ForAllValues:StringEquals"] = map[string][]string{"aws:TagKeys": {"Name", clusterTag, "karpenter.sh/nodeclaim"}}
	return []policy.Statement{
		{Sid: "NameOwnInstances", Actions: []string{"ec2:CreateTags"}, Resources: ec2Resources(s, "instance"), Condition: naming},
		{Sid: "DeleteOwn", Actions: []string{"ec2:DeleteLaunchTemplate", "ec2:TerminateInstances"},
			Resources: ec2Resources(s, "instance", "launch-template"), Condition: tagged(s)},
	}
}

// diskKeys let EC2 use the keys on the controller's behalf. A key is an ARN, an ID, an alias or "".
func diskKeys(s scope.Scope, keys []string) []policy.Statement {
	var arns, aliases []string
	for _, key := range keys {
		_, alias, isAlias := strings.Cut(key, "alias/")
		switch {
		case isAlias:
			aliases = append(aliases, "alias/"+alias)
		case strings.HasPrefix(key, "arn:"):
			arns = append(arns, key)
		case key != "":
			arns = append(arns, s.Account.ARN("kms", "key/"+key))
		}
	}
	use := func(sid string, resources []string) policy.Statement {
		return policy.Statement{
			Sid: sid, Resources: resources,
			Actions: []string{"kms:CreateGrant", "kms:Decrypt", "kms:DescribeKey", "kms:Encrypt", "kms:GenerateDataKey*", "kms:ReEncrypt*"},
			// This name ends in amazonaws.com in every partition.
			Condition: policy.Condition{"StringEquals": {"kms:ViaService": {"ec2." + s.Account.Region + ".amazonaws.com"}}},
		}
	}
	var statements []policy.Statement
	if len(arns) > 0 {
		statements = append(statements, use("DiskKeys", arns))
	}
	if len(aliases) > 0 {
		// A policy cannot name a key by its alias, other than in a condition.
		byAlias := use("DiskKeysByAlias", []string{s.Account.ARN("kms", "key/*")})
		byAlias.Condition["ForAnyValue:StringEquals"] = map[string][]string{"kms:ResourceAliases": aliases}
		statements = append(statements, byAlias)
	}
	return statements
}

func tagged(s scope.Scope) policy.Condition {
	return policy.Condition{
		"StringEquals": {"aws:ResourceTag/" + names.ClusterOwnershipTag(s.ClusterName): {"owned"}},
		"StringLike":   {"aws:ResourceTag/" + poolTag: {"*"}},
	}
}

func taggedInRequest(s scope.Scope) policy.Condition {
	return policy.Condition{
		"StringEquals": {
			"aws:RequestTag/" + names.ClusterOwnershipTag(s.ClusterName): {"owned"},
			"aws:RequestTag/" + clusterTag:                               {s.ClusterName},
		},
		"StringLike": {"aws:RequestTag/" + poolTag: {"*"}},
	}
}

// ec2Resources leaves the account open: images have none, and a shared subnet has its owner's.
func ec2Resources(s scope.Scope, kinds ...string) []string {
	arns := make([]string, len(kinds))
	for i, kind := range kinds {
		arns[i] = "arn:" + s.Account.Partition + ":ec2:" + s.Account.Region + ":*:" + kind + "/*"
	}
	return arns
}
