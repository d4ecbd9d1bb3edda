package e2e

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (d *deployment) checkCluster(t *testing.T) {
	described, err := d.eks.DescribeCluster(t.Context(), &eks.DescribeClusterInput{Name: d.cluster})
	require.NoError(t, err)
	cluster, network := described.Cluster, described.Cluster.ResourcesVpcConfig
	assert.Equal(t, "keelson-"+d.name, *cluster.Name)
	for output, value := range map[string]*string{
		"clusterArn": cluster.Arn, "clusterEndpoint": cluster.Endpoint, "clusterVersion": cluster.Version, "clusterRoleArn": cluster.RoleArn,
		"oidcIssuer": cluster.Identity.Oidc.Issuer, "clusterSecurityGroupId": network.ClusterSecurityGroupId,
		"keyArn": cluster.EncryptionConfig[0].Provider.KeyArn, //nolint:staticcheck // EKS still reports the key here
	} {
		assert.Equal(t, aws.ToString(value), d.outputs.String(output), output)
	}
	assert.True(t, network.EndpointPrivateAccess)
	assert.False(t, network.EndpointPublicAccess)
	assert.ElementsMatch(t, d.outputs.Strings("privateSubnetIds"), network.SubnetIds)
	assert.Equal(t, ekstypes.AuthenticationModeApi, cluster.AccessConfig.AuthenticationMode)
	assert.Equal(t, ekstypes.SupportTypeStandard, cluster.UpgradePolicy.SupportType)
	assert.Equal(t, d.zonalShift, *cluster.ZonalShiftConfig.Enabled)
	var logged []ekstypes.LogType
	for _, setup := range cluster.Logging.ClusterLogging {
		if *setup.Enabled {
			logged = append(logged, setup.Types...)
		}
	}
	assert.ElementsMatch(t, []ekstypes.LogType{"api", "audit", "authenticator", "controllerManager", "scheduler"}, logged)

	groups, err := d.ec2.DescribeSecurityGroups(t.Context(), &ec2.DescribeSecurityGroupsInput{GroupIds: network.SecurityGroupIds})
	require.NoError(t, err)
	var open []string
	for _, group := range groups.SecurityGroups {
		for _, rule := range group.IpPermissions {
			for _, source := range rule.IpRanges {
				open = append(open, fmt.Sprintf("%s %d-%d %s", *rule.IpProtocol, aws.ToInt32(rule.FromPort), aws.ToInt32(rule.ToPort), *source.CidrIp))
			}
		}
	}
	assert.Equal(t, []string{"tcp 443-443 10.0.0.0/16"}, open)
}

func (d *deployment) checkAccessEntries(t *testing.T) {
	entries, err := d.eks.ListAccessEntries(t.Context(), &eks.ListAccessEntriesInput{ClusterName: d.cluster})
	require.NoError(t, err)
	assert.NotContains(t, entries.AccessEntries, d.box.Account.DeployerRoleARN, "the creator gets no access of its own")

	for output, want := range map[string]string{"adminRoleArn": "AmazonEKSClusterAdminPolicy", "viewerRoleArn": "AmazonEKSViewPolicy"} {
		policies, err := d.eks.ListAssociatedAccessPolicies(t.Context(),
			&eks.ListAssociatedAccessPoliciesInput{ClusterName: d.cluster, PrincipalArn: new(d.outputs.String(output))})
		require.NoError(t, err)
		require.Len(t, policies.AssociatedAccessPolicies, 1)
		assert.Equal(t, want, path.Base(*policies.AssociatedAccessPolicies[0].PolicyArn))
		assert.Equal(t, ekstypes.AccessScopeTypeCluster, policies.AssociatedAccessPolicies[0].AccessScope.Type)
	}
}

func (d *deployment) checkNodeGroups(t *testing.T) {
	names := d.outputs.Map("nodeGroupNames")
	require.Len(t, names, len(d.groups))
	for key, want := range d.groups {
		described, err := d.eks.DescribeNodegroup(t.Context(), &eks.DescribeNodegroupInput{ClusterName: d.cluster, NodegroupName: new(names[key])})
		require.NoError(t, err)
		group := described.Nodegroup
		got := shippedGroup{
			capacity: group.CapacityType, image: group.AmiType, instanceTypes: group.InstanceTypes,
			min: *group.ScalingConfig.MinSize, max: *group.ScalingConfig.MaxSize,
			maxUnavailable: fmt.Sprint(aws.ToInt32(group.UpdateConfig.MaxUnavailable)),
		}
		if share := group.UpdateConfig.MaxUnavailablePercentage; share != nil {
			got.maxUnavailable = fmt.Sprint(*share, "%")
		}
		for _, taint := range group.Taints {
			got.taints = append(got.taints, fmt.Sprintf("%s=%s:%s", *taint.Key, aws.ToString(taint.Value), taint.Effect))
		}
		assert.Equal(t, key, group.Labels["keelson/node-group"])
		if delete(group.Labels, "keelson/node-group"); len(group.Labels) > 0 {
			got.labels = group.Labels
		}
		assert.Equal(t, want, got)
		assert.Equal(t, ekstypes.NodegroupStatusActive, group.Status)
		assert.True(t, *group.NodeRepairConfig.Enabled)
		assert.Equal(t, d.outputs.Map("nodeRoleArns")[key], *group.NodeRole)
		assert.ElementsMatch(t, d.outputs.Strings("privateSubnetIds"), group.Subnets)
		d.checkLaunchTemplate(t, group.LaunchTemplate)
	}
}

func (d *deployment) checkLaunchTemplate(t *testing.T, template *ekstypes.LaunchTemplateSpecification) {
	require.Regexp(t, `^\d+$`, *template.Version)
	versions, err := d.ec2.DescribeLaunchTemplateVersions(t.Context(),
		&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: template.Id, Versions: []string{*template.Version}})
	require.NoError(t, err)
	data := versions.LaunchTemplateVersions[0].LaunchTemplateData
	assert.Equal(t, ec2types.LaunchTemplateHttpTokensStateRequired, data.MetadataOptions.HttpTokens)
	assert.EqualValues(t, 1, *data.MetadataOptions.HttpPutResponseHopLimit)
	assert.Equal(t, []string{d.outputs.String("clusterSecurityGroupId")}, data.SecurityGroupIds)
	require.Len(t, data.BlockDeviceMappings, 1)
	disk := data.BlockDeviceMappings[0].Ebs
	assert.Equal(t, ec2types.VolumeTypeGp3, disk.VolumeType)
	assert.True(t, *disk.Encrypted)
	assert.Equal(t, d.outputs.String("keyArn"), *disk.KmsKeyId)
}

func (d *deployment) checkFargate(t *testing.T) {
	names := d.outputs.Map("fargateProfileNames")
	require.Len(t, names, len(d.selectors))
	for key, selectors := range d.selectors {
		described, err := d.eks.DescribeFargateProfile(t.Context(), &eks.DescribeFargateProfileInput{ClusterName: d.cluster, FargateProfileName: new(names[key])})
		require.NoError(t, err)
		profile := described.FargateProfile
		for i, selector := range profile.Selectors {
			if len(selector.Labels) == 0 {
				profile.Selectors[i].Labels = nil
			}
		}
		assert.ElementsMatch(t, selectors, profile.Selectors)
		assert.Equal(t, d.outputs.String("fargateRoleArn"), *profile.PodExecutionRoleArn)
		assert.ElementsMatch(t, d.outputs.Strings("privateSubnetIds"), profile.Subnets)
	}
}

func (d *deployment) checkAddons(t *testing.T) {
	addons, err := d.eks.ListAddons(t.Context(), &eks.ListAddonsInput{ClusterName: d.cluster})
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"coredns", "eks-pod-identity-agent", "kube-proxy", "vpc-cni"}, addons.Addons)

	associations, err := d.eks.ListPodIdentityAssociations(t.Context(), &eks.ListPodIdentityAssociationsInput{ClusterName: d.cluster})
	require.NoError(t, err)
	roles := map[string]string{}
	for _, summary := range associations.Associations {
		described, err := d.eks.DescribePodIdentityAssociation(t.Context(),
			&eks.DescribePodIdentityAssociationInput{ClusterName: d.cluster, AssociationId: summary.AssociationId})
		require.NoError(t, err)
		roles[*summary.Namespace+"/"+*summary.ServiceAccount] = *described.Association.RoleArn
	}
	require.Len(t, roles, len(d.accounts))
	for _, account := range d.accounts {
		require.Contains(t, roles, account)
		assert.Contains(t, d.trustPolicy(t, roles[account]), d.outputs.String("clusterArn"), "%s: the trust is narrowed to this cluster", account)
	}
	for key, arn := range d.outputs.Map("identityRoleArns") {
		assert.Equal(t, arn, roles["shop/"+key])
	}
	assert.Equal(t, []string{"AmazonEKS_CNI_Policy"}, d.managedPolicies(t, roles["kube-system/aws-node"]))
	d.checkAutoscalerPolicy(t, roles["kube-system/cluster-autoscaler"])
}

func (d *deployment) checkAutoscalerPolicy(t *testing.T, role string) {
	inline, err := d.iam.GetRolePolicy(t.Context(), &iam.GetRolePolicyInput{RoleName: roleNameOf(role), PolicyName: new("cluster-autoscaler")})
	require.NoError(t, err)
	var policy struct {
		Statement []struct {
			Action    oneOrMany
			Condition map[string]map[string]oneOrMany
		}
	}
	require.NoError(t, json.Unmarshal([]byte(unescapePolicy(t, inline.PolicyDocument)), &policy))
	var writes []string
	for _, statement := range policy.Statement {
		for _, action := range statement.Action {
			if !strings.Contains(action, ":Describe") && !strings.Contains(action, ":Get") {
				writes = append(writes, action)
				assert.Equal(t, oneOrMany{*d.cluster}, statement.Condition["StringEquals"]["aws:ResourceTag/keelson/autoscale"], action)
			}
		}
	}
	assert.ElementsMatch(t, []string{"autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"}, writes)
}
