package report

import (
	"regexp"
	"slices"
	"strings"
)

const (
	stackType = "pulumi:pulumi:Stack"
	nodeGroup = "node group"
	groupTag  = "Auto Scaling group tag"
)

// kinds holds the types whose own name, put in lower case, would not be plain.
var kinds = map[string]string{
	"aws:autoscaling/group:Group":                           nodeGroup,
	"aws:autoscaling/tag:Tag":                               groupTag,
	"aws:cloudwatch/eventRule:EventRule":                    "EventBridge rule",
	"aws:cloudwatch/eventTarget:EventTarget":                "EventBridge target",
	"aws:ec2/eip:Eip":                                       "Elastic IP",
	"aws:ec2/natGateway:NatGateway":                         "NAT gateway",
	"aws:ec2/vpc:Vpc":                                       "VPC",
	"aws:ec2/vpcEndpoint:VpcEndpoint":                       "VPC endpoint",
	"aws:ec2/vpnGatewayAttachment:VpnGatewayAttachment":     "VPN gateway attachment",
	"aws:ec2transitgateway/vpcAttachment:VpcAttachment":     "transit gateway attachment",
	"aws:eks/addon:Addon":                                   "add-on",
	"aws:eks/fargateProfile:FargateProfile":                 "Fargate profile",
	"aws:eks/identityProviderConfig:IdentityProviderConfig": "identity provider",
	"aws:iam/openIdConnectProvider:OpenIdConnectProvider":   "IAM OIDC provider",
	"aws:iam/policy:Policy":                                 "IAM policy",
	"aws:iam/role:Role":                                     "IAM role",
	"aws:kms/alias:Alias":                                   "KMS alias",
	"aws:kms/key:Key":                                       "KMS key",
	"aws:ssm/parameter:Parameter":                           "SSM parameter",
	"kubernetes:helm.sh/v3:Release":                         "chart",
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// kindOf gives "launch template" for aws:ec2/launchTemplate:LaunchTemplate.
func kindOf(token string) string {
	if kind, listed := kinds[token]; listed {
		return kind
	}
	name := token[strings.LastIndex(token, ":")+1:]
	if !plainType.MatchString(name) {
		return "resource"
	}
	return strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2"))
}

var plainType = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{0,60}$`)

// rank puts what matters most first.
func rank(kind string) int {
	first := []string{"cluster", "KMS key", "VPC", nodeGroup, "Fargate profile", "chart", "add-on"}
	if index := slices.Index(first, kind); index >= 0 {
		return index
	}
	return len(first)
}

func plural(kind string) string {
	switch {
	case strings.HasSuffix(kind, "cy"), strings.HasSuffix(kind, "ry"):
		return strings.TrimSuffix(kind, "y") + "ies"
	case strings.HasSuffix(kind, "s"):
		return kind + "es"
	}
	return kind + "s"
}
