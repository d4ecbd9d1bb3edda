package e2e

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

func (i *inspector) checkNodeClass(t *testing.T) {
	pool := i.object(t, "/apis/karpenter.sh/v1/nodepools/general")
	assert.Equal(t, "200", pool.at("spec.limits.cpu"))
	assert.Equal(t, "general", pool.at("spec.template.spec.nodeClassRef.name"))
	assert.Subset(t, pool.at("spec.template.spec.requirements"), []any{
		map[string]any{"key": "kubernetes.io/arch", "operator": "In", "values": []any{"arm64"}},
		map[string]any{"key": "karpenter.sh/capacity-type", "operator": "In", "values": []any{"on-demand", "spot"}},
	})

	class := i.object(t, "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/general")
	assert.Regexp(t, `^al2023@v\d{8}$`, class.at("spec.amiSelectorTerms.0.alias"))
	assert.Subset(t, class.at("spec.blockDeviceMappings.0.ebs"), map[string]any{"encrypted": true, "kmsKeyID": i.outputs.String("keyArn")})
	assert.Subset(t, class.at("spec.metadataOptions"), map[string]any{"httpTokens": "required", "httpPutResponseHopLimit": 1.0})
	assert.Subset(t, class.at("spec.tags"), map[string]any{"team": "platform", "keelson/cluster": *i.name})
	assert.Equal(t, i.outputs.String("clusterSecurityGroupId"), class.at("spec.securityGroupSelectorTerms.0.id"))
	assert.Equal(t, i.outputs.String("karpenterInstanceProfile"), class.at("spec.instanceProfile"))
	var subnets []any
	for _, id := range i.outputs.Strings("privateSubnetIds") {
		subnets = append(subnets, map[string]any{"id": id})
	}
	assert.ElementsMatch(t, subnets, class.at("spec.subnetSelectorTerms"))
}

func (i *inspector) checkKarpenterInAWS(t *testing.T) {
	s, nodeRole := i.stack.For(t), i.outputs.String("karpenterNodeRoleArn")
	i.running(t, "kube-system", "karpenter", 2)
	entry, err := i.eks.DescribeAccessEntry(t.Context(), &eks.DescribeAccessEntryInput{ClusterName: i.name, PrincipalArn: &nodeRole})
	require.NoError(t, err)
	assert.Equal(t, "EC2_LINUX", *entry.AccessEntry.Type)

	byType := map[string][]map[string]any{}
	for _, resource := range s.State() {
		byType[resource.Type] = append(byType[resource.Type], resource.Outputs)
	}
	queue, rules := byType["aws:sqs/queue:Queue"][0], byType["aws:cloudwatch/eventRule:EventRule"]
	assert.Equal(t, true, queue["sqsManagedSseEnabled"])
	assert.Subset(t, s.ReleaseValues("kube-system", "karpenter")["settings"], map[string]any{"interruptionQueue": queue["name"]})
	require.Len(t, rules, 2)
	for n, rule := range rules {
		assert.Contains(t, queue["policy"], rule["arn"])
		assert.Equal(t, queue["arn"], byType["aws:cloudwatch/eventTarget:EventTarget"][n]["arn"])
	}
	_, policy := i.rights(t, i.podIdentityRole(t, "kube-system", "karpenter"))
	for _, arn := range []any{nodeRole, queue["arn"], i.outputs.String("keyArn")} {
		assert.Contains(t, policy, arn)
	}

	tags, err := ec2.NewFromConfig(s.AWS()).DescribeTags(t.Context(), &ec2.DescribeTagsInput{
		Filters: []ec2types.Filter{{Name: new("key"), Values: []string{"karpenter.sh/discovery"}}},
	})
	require.NoError(t, err)
	var tagged []string
	for _, tag := range tags.Tags {
		tagged = append(tagged, *tag.ResourceId)
	}
	assert.ElementsMatch(t, append(i.outputs.Strings("privateSubnetIds"), i.outputs.String("clusterSecurityGroupId")), tagged)
}

func (i *inspector) checkLoadBalancerController(t *testing.T) {
	pod := i.running(t, "kube-system", "aws-load-balancer-controller", 2)[0]
	assert.Subset(t, pod.Spec.Containers[0].Args, []string{
		"--cluster-name=" + *i.name, "--aws-region=" + harness.DefaultRegion, "--aws-vpc-id=" + i.outputs.String("vpcId"),
	})
	_, policy := i.rights(t, i.podIdentityRole(t, "kube-system", pod.Spec.ServiceAccountName))
	assert.Contains(t, policy, "elasticloadbalancing:CreateLoadBalancer")
	assert.Contains(t, policy, ":vpc/"+i.outputs.String("vpcId"))
}

func (i *inspector) checkAddonRoles(t *testing.T) {
	for _, want := range []struct {
		namespace, account string
		policies           []string
	}{
		{"kube-system", "aws-node", []string{"AmazonEKS_CNI_Policy"}},
		{"kube-system", "ebs-csi-controller-sa", []string{"AmazonEBSCSIDriverPolicy"}},
		{"kube-system", "efs-csi-controller-sa", []string{"AmazonEFSCSIDriverPolicy"}},
		{"amazon-cloudwatch", "cloudwatch-agent", []string{"AWSXrayWriteOnlyAccess", "CloudWatchAgentServerPolicy"}},
	} {
		managed, _ := i.rights(t, i.podIdentityRole(t, want.namespace, want.account))
		assert.ElementsMatch(t, want.policies, managed, want.account)
	}
	managed, inline := i.rights(t, i.podIdentityRole(t, "external-dns", "external-dns"))
	assert.Empty(t, managed)
	assert.Contains(t, inline, "hostedzone/Z0123456789ABCDEFGHIJ")
	assert.Equal(t, []any{"--zone-id-filter=Z0123456789ABCDEFGHIJ"}, i.addonValues(t, "external-dns").at("extraArgs"))
}

func (i *inspector) checkStorageClass(t *testing.T) {
	var claim jsonValue
	require.NoError(t, i.cluster.Do(t.Context(), "POST", "/api/v1/namespaces/default/persistentvolumeclaims?dryRun=All", map[string]any{
		"metadata": map[string]any{"name": "data"},
		"spec":     map[string]any{"accessModes": []string{"ReadWriteOnce"}, "resources": map[string]any{"requests": map[string]any{"storage": "1Gi"}}},
	}, &claim.value))
	require.Equal(t, "gp3", claim.at("spec.storageClassName"), "a claim that names no class")
	assert.Equal(t, map[string]any{"type": "gp3", "encrypted": "true"},
		i.object(t, "/apis/storage.k8s.io/v1/storageclasses/gp3").at("parameters"), "and not with the stack's key")
}

func (i *inspector) checkPrefixDelegation(t *testing.T) {
	assert.Equal(t, "true", i.addonValues(t, "vpc-cni").at("env.ENABLE_PREFIX_DELEGATION"))
	assert.EqualValues(t, 110, i.object(t, "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/general").at("spec.kubelet.maxPods"))
	assert.Equal(t, "110", i.object(t, "/api/v1/nodes?labelSelector=keelson/node-group=system").at("items.0.status.capacity.pods"))
}

func (i *inspector) checkSignIn(t *testing.T) {
	listed, err := i.eks.ListIdentityProviderConfigs(t.Context(), &eks.ListIdentityProviderConfigsInput{ClusterName: i.name})
	require.NoError(t, err)
	require.Len(t, listed.IdentityProviderConfigs, 1)
	described, err := i.eks.DescribeIdentityProviderConfig(t.Context(),
		&eks.DescribeIdentityProviderConfigInput{ClusterName: i.name, IdentityProviderConfig: &listed.IdentityProviderConfigs[0]})
	require.NoError(t, err)
	oidc := described.IdentityProviderConfig.Oidc
	assert.Equal(t, ekstypes.ConfigStatusActive, oidc.Status)
	assert.Equal(t, []string{"https://login.example.com", "kubernetes", "groups", "oidc:"},
		[]string{*oidc.IssuerUrl, *oidc.ClientId, *oidc.GroupsClaim, *oidc.GroupsPrefix})
}
