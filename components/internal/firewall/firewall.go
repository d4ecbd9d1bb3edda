// Package firewall makes security groups that open one TCP port.
package firewall

import (
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/internal/names"
)

// Args describes a security group.
type Args struct {
	Scope scope.Scope
	VPCID pulumi.StringInput
	// Purpose goes into the group's name.
	Purpose string
	// Description cannot change without replacing the group.
	Description string
	Port        int
	// Sources are ranges, prefix list IDs and security group IDs.
	Sources []string
	// VPCIPv6CIDR is one more source, known only once the VPC exists. It may be nil.
	VPCIPv6CIDR pulumi.StringInput
}

// Group is a security group and its rules.
type Group struct {
	ID    pulumi.StringOutput
	Rules []pulumi.Resource
}

// New registers the group and a rule for each source, as children of parent.
func New(ctx *pulumi.Context, name string, args Args, parent pulumi.Resource) (Group, error) {
	resource, err := ec2.NewSecurityGroup(ctx, name, &ec2.SecurityGroupArgs{
		// EC2 refuses a name that starts with "sg-", as a cluster's could.
		NamePrefix:  pulumi.String(names.Prefix(names.LongPrefixLimit, "keelson", args.Scope.ClusterName, args.Purpose)),
		Description: pulumi.String(args.Description),
		VpcId:       args.VPCID,
		Tags:        args.Scope.NamedTagInputs(args.Purpose),
	}, pulumi.Parent(parent))
	if err != nil {
		return Group{}, err
	}
	group := Group{ID: resource.ID().ToStringOutput()}
	allow := func(source string, rule *vpc.SecurityGroupIngressRuleArgs) error {
		rule.SecurityGroupId = group.ID
		rule.IpProtocol = pulumi.String("tcp")
		rule.FromPort, rule.ToPort = pulumi.Int(args.Port), pulumi.Int(args.Port)
		rule.Tags = args.Scope.TagInputs()
		// URNs are split at "::", which an IPv6 range holds.
		registered, err := vpc.NewSecurityGroupIngressRule(ctx, name+"/"+strings.ReplaceAll(source, ":", "-"), rule, pulumi.Parent(parent))
		group.Rules = append(group.Rules, registered)
		return err
	}
	for _, source := range input.Sorted(args.Sources) {
		if err := allow(source, ruleFrom(source)); err != nil {
			return Group{}, err
		}
	}
	if args.VPCIPv6CIDR != nil {
		if err := allow("vpc-ipv6", &vpc.SecurityGroupIngressRuleArgs{CidrIpv6: args.VPCIPv6CIDR.ToStringOutput()}); err != nil {
			return Group{}, err
		}
	}
	return group, nil
}

func ruleFrom(source string) *vpc.SecurityGroupIngressRuleArgs {
	value := pulumi.String(source)
	switch {
	case strings.HasPrefix(source, "sg-"):
		return &vpc.SecurityGroupIngressRuleArgs{ReferencedSecurityGroupId: value}
	case strings.HasPrefix(source, "pl-"):
		return &vpc.SecurityGroupIngressRuleArgs{PrefixListId: value}
	case strings.Contains(source, ":"):
		return &vpc.SecurityGroupIngressRuleArgs{CidrIpv6: value}
	default:
		return &vpc.SecurityGroupIngressRuleArgs{CidrIpv4: value}
	}
}
