package e2e

import (
	"encoding/json"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (d *deployment) checkNetwork(t *testing.T) {
	gateways := map[string]bool{}
	for _, tier := range []struct{ output, tag string }{
		{"privateSubnetIds", "kubernetes.io/role/internal-elb"},
		{"publicSubnetIds", "kubernetes.io/role/elb"},
	} {
		described, err := d.ec2.DescribeSubnets(t.Context(), &ec2.DescribeSubnetsInput{SubnetIds: d.outputs.Strings(tier.output)})
		require.NoError(t, err)
		zones := map[string]bool{}
		for _, subnet := range described.Subnets {
			zones[*subnet.AvailabilityZone] = true
			assert.Equal(t, d.outputs.String("vpcId"), *subnet.VpcId)
			assert.Contains(t, subnet.Tags, ec2types.Tag{Key: &tier.tag, Value: new("1")})
			assert.False(t, *subnet.MapPublicIpOnLaunch)

			bits, route := netip.MustParsePrefix(*subnet.CidrBlock).Bits(), d.defaultRoute(t, *subnet.SubnetId)
			if tier.output == "privateSubnetIds" {
				assert.LessOrEqual(t, bits, 20, "private subnets are large")
				require.NotNil(t, route.NatGatewayId)
				gateways[*route.NatGatewayId] = true
			} else {
				assert.GreaterOrEqual(t, bits, 22, "public subnets are small")
				assert.Regexp(t, "^igw-", aws.ToString(route.GatewayId))
			}
		}
		assert.Len(t, described.Subnets, d.zones)
		assert.Len(t, zones, d.zones)
	}
	assert.Len(t, gateways, d.natGateways)
}

func (d *deployment) defaultRoute(t *testing.T, subnetID string) ec2types.Route {
	tables, err := d.ec2.DescribeRouteTables(t.Context(), &ec2.DescribeRouteTablesInput{
		Filters: []ec2types.Filter{{Name: new("association.subnet-id"), Values: []string{subnetID}}},
	})
	require.NoError(t, err)
	require.Len(t, tables.RouteTables, 1)
	routes := tables.RouteTables[0].Routes
	index := slices.IndexFunc(routes, func(route ec2types.Route) bool { return aws.ToString(route.DestinationCidrBlock) == "0.0.0.0/0" })
	require.NotEqual(t, -1, index, "%s has no default route", subnetID)
	return routes[index]
}

func (d *deployment) checkKeyAndLogs(t *testing.T) {
	arn := d.outputs.String("keyArn")
	key, err := d.kms.DescribeKey(t.Context(), &kms.DescribeKeyInput{KeyId: new("alias/keelson/" + *d.cluster)})
	require.NoError(t, err)
	assert.Equal(t, arn, *key.KeyMetadata.Arn)

	rotation, err := d.kms.GetKeyRotationStatus(t.Context(), &kms.GetKeyRotationStatusInput{KeyId: &arn})
	require.NoError(t, err)
	assert.True(t, rotation.KeyRotationEnabled)

	groupName := "/aws/eks/" + *d.cluster + "/cluster"
	policy, err := d.kms.GetKeyPolicy(t.Context(), &kms.GetKeyPolicyInput{KeyId: &arn, PolicyName: new("default")})
	require.NoError(t, err)
	assert.Contains(t, *policy.Policy, "log-group:"+groupName+`"`)
	assert.Contains(t, *policy.Policy, "AWSServiceRoleForAutoScaling")

	groups, err := cloudwatchlogs.NewFromConfig(d.box.AWS()).DescribeLogGroups(t.Context(), &cloudwatchlogs.DescribeLogGroupsInput{})
	require.NoError(t, err)
	require.Len(t, groups.LogGroups, 1)
	assert.Equal(t, groupName, *groups.LogGroups[0].LogGroupName)
	assert.Equal(t, d.retentionDays, aws.ToInt32(groups.LogGroups[0].RetentionInDays))
	assert.Equal(t, arn, aws.ToString(groups.LogGroups[0].KmsKeyId))
}

func (d *deployment) checkRoles(t *testing.T) {
	var trust struct {
		Statement []struct{ Principal struct{ AWS oneOrMany } }
	}
	require.NoError(t, json.Unmarshal([]byte(d.trustPolicy(t, d.outputs.String("adminRoleArn"))), &trust))
	var admins []string
	for _, statement := range trust.Statement {
		for _, arn := range statement.Principal.AWS {
			admins = append(admins, strings.TrimPrefix(arn, "arn:aws:iam::"+d.box.Account.ID+":"))
		}
	}
	assert.ElementsMatch(t, d.admins, admins)

	for policyOutput, roleOutput := range map[string]string{"assumeAdminPolicyArn": "adminRoleArn", "assumeViewerPolicyArn": "viewerRoleArn"} {
		policy, err := d.iam.GetPolicyVersion(t.Context(), &iam.GetPolicyVersionInput{PolicyArn: new(d.outputs.String(policyOutput)), VersionId: new("v1")})
		require.NoError(t, err)
		assert.Contains(t, unescapePolicy(t, policy.PolicyVersion.Document), d.outputs.String(roleOutput))
	}

	assert.Equal(t, []string{"AmazonEKSClusterPolicy"}, d.managedPolicies(t, d.outputs.String("clusterRoleArn")))
	assert.Contains(t, d.trustPolicy(t, d.outputs.String("fargateRoleArn")), ":fargateprofile/"+*d.cluster+"/*")
	assert.Len(t, d.outputs.Map("nodeRoleArns"), len(d.groups))
	for _, arn := range d.outputs.Map("nodeRoleArns") {
		assert.ElementsMatch(t,
			[]string{"AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonSSMManagedInstanceCore"}, d.managedPolicies(t, arn))
	}
}

// oneOrMany reads a policy's value that may be a string or a list.
type oneOrMany []string

func (o *oneOrMany) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(o))
}

func roleNameOf(arn string) *string {
	return new(arn[strings.LastIndex(arn, "/")+1:])
}

func unescapePolicy(t *testing.T, document *string) string {
	text, err := url.PathUnescape(*document)
	require.NoError(t, err)
	return text
}

func (d *deployment) trustPolicy(t *testing.T, arn string) string {
	role, err := d.iam.GetRole(t.Context(), &iam.GetRoleInput{RoleName: roleNameOf(arn)})
	require.NoError(t, err)
	return unescapePolicy(t, role.Role.AssumeRolePolicyDocument)
}

func (d *deployment) managedPolicies(t *testing.T, arn string) []string {
	attached, err := d.iam.ListAttachedRolePolicies(t.Context(), &iam.ListAttachedRolePoliciesInput{RoleName: roleNameOf(arn)})
	require.NoError(t, err)
	var names []string
	for _, policy := range attached.AttachedPolicies {
		names = append(names, *policy.PolicyName)
	}
	return names
}
