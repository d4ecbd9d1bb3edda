// Package kms makes the key that encrypts a cluster's Kubernetes data, logs and node disks.
package kms

import (
	awskms "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/kms"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/policy"
)

// KeyArgs describes a key.
type KeyArgs struct {
	Scope scope.Scope
	// DeletionWindowDays is how long the key can be recovered after it is destroyed.
	DeletionWindowDays int
	// Protect makes Pulumi refuse to delete or replace the key.
	Protect bool
}

// Key is a rotated key with the alias keelson/CLUSTER.
type Key struct {
	pulumi.ResourceState

	ARN pulumi.StringOutput
}

// NewKey registers the key and its alias.
func NewKey(ctx *pulumi.Context, name string, args *KeyArgs, opts ...pulumi.ResourceOption) (*Key, error) {
	key := &Key{}
	if err := ctx.RegisterComponentResource("keelson:kms:Key", name, key, opts...); err != nil {
		return nil, err
	}
	resource, err := awskms.NewKey(ctx, name, &awskms.KeyArgs{
		Description:          pulumi.String("Kubernetes data, logs and node disks of EKS cluster " + args.Scope.ClusterName),
		EnableKeyRotation:    pulumi.Bool(true),
		DeletionWindowInDays: pulumi.Int(args.DeletionWindowDays),
		Policy:               pulumi.String(keyPolicy(args.Scope)),
		Tags:                 args.Scope.TagInputs(),
	}, pulumi.Parent(key), pulumi.Protect(args.Protect))
	if err != nil {
		return nil, err
	}
	if _, err := awskms.NewAlias(ctx, name, &awskms.AliasArgs{
		Name:        pulumi.String("alias/keelson/" + args.Scope.ClusterName),
		TargetKeyId: resource.KeyId,
	}, pulumi.Parent(key), pulumi.DeleteBeforeReplace(true)); err != nil {
		return nil, err
	}
	key.ARN = resource.Arn
	return key, ctx.RegisterResourceOutputs(key, pulumi.Map{})
}

func keyPolicy(s scope.Scope) string {
	account := s.Account
	use := []string{"kms:Decrypt", "kms:DescribeKey", "kms:Encrypt", "kms:GenerateDataKey*", "kms:ReEncrypt*"}
	thisKey := []string{"*"}
	// A new account has no Auto Scaling role yet, and KMS refuses a policy that names a missing principal.
	// A condition on the caller's ARN admits the same one role, once it exists.
	anyone := policy.Principal{AWS: []string{"*"}}
	isAutoScaling := map[string][]string{
		"kms:CallerAccount": {account.ID},
		"aws:PrincipalArn":  {account.IAMARN("role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling")},
	}
	return policy.JSON(
		// This is how the deployer, the cluster's role and Karpenter get their rights: from their own policies.
		policy.Statement{
			Sid: "DelegateToIAM", Principal: policy.Principal{AWS: []string{account.IAMARN("root")}},
			Actions: []string{"kms:*"}, Resources: thisKey,
		},
		policy.Statement{
			Sid: "ControlPlaneLogs", Principal: policy.Principal{Service: []string{account.ServicePrincipal("logs")}},
			Actions: use, Resources: thisKey,
			Condition: policy.Condition{"ArnLike": {
				"kms:EncryptionContext:aws:logs:arn": {account.ARN("logs", "log-group:"+names.LogGroup(s.ClusterName))},
			}},
		},
		policy.Statement{
			Sid: "NodeDisks", Principal: anyone, Actions: use, Resources: thisKey,
			Condition: policy.Condition{"StringEquals": isAutoScaling},
		},
		policy.Statement{
			Sid: "NodeDiskGrants", Principal: anyone, Actions: []string{"kms:CreateGrant"}, Resources: thisKey,
			Condition: policy.Condition{"StringEquals": isAutoScaling, "Bool": {"kms:GrantIsForAWSResource": {"true"}}},
		},
	)
}
