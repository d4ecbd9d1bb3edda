package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

const (
	chinaMirror   = "111122223333.dkr.ecr.cn-northwest-1.amazonaws.com.cn/mirror"
	isolatedStack = `
config:
  aws:region: cn-northwest-1
  keelson:cluster: {name: island, version: "1.36", protect: false}
  keelson:network: {zones: 2, egress: none}
  keelson:mirror: {images: ` + chinaMirror + `}
  keelson:nodeGroups:
    managed: {instanceTypes: [m6g.large], size: {min: 1, max: 3}}
    own: {kind: self-managed, os: bottlerocket, instanceTypes: [m6i.large], size: {min: 1, max: 3}}
  keelson:identities:
    uploader: {namespace: shop, serviceAccount: uploader, via: irsa, policyArns: ["arn:aws-cn:iam::aws:policy/AmazonS3FullAccess"]}
`
)

// TestNoEgress runs in China, whose ARNs, principals and endpoint names all differ. The sandbox's
// nodes join only if their subnets have endpoints for what they need.
func TestNoEgress(t *testing.T) {
	t.Parallel()
	box := harness.NewIn(t, "cn-northwest-1")
	s, f := box.Stack("island", isolatedStack), newFleet(box, "island")
	s.Up()

	assert.NotContains(t, strings.Join(box.Inventory(), "\n"), "gateway")
	found, err := f.ec2.DescribeVpcEndpoints(t.Context(), &ec2.DescribeVpcEndpointsInput{})
	require.NoError(t, err)
	var services []string
	for _, endpoint := range found.VpcEndpoints {
		_, service, _ := strings.Cut(*endpoint.ServiceName, "cn-northwest-1.")
		services = append(services, service)
	}
	assert.Subset(t, services, []string{"ec2", "ecr.api", "ecr.dkr", "s3", "eks-auth", "sts", "autoscaling", "eks", "ssm", "ssmmessages"})
	assert.NotContains(t, services, "elasticloadbalancing", "nothing that is on needs it")
	assert.Len(t, f.nodes(t, "managed"), 1)
	assert.Len(t, f.nodes(t, "own"), 1)
	assert.Contains(t, s.Outputs().String("oidcProviderArn"), "arn:aws-cn:iam::"+box.Account.ID+":oidc-provider/oidc.eks.cn-northwest-1.amazonaws.com.cn/")

	charted := slices.DeleteFunc(s.Pods(), func(pod cloud.Pod) bool { return pod.Metadata.Labels["app.kubernetes.io/name"] == "" })
	require.NotEmpty(t, charted)
	for _, pod := range charted {
		assert.Equal(t, "Running", pod.Status.Phase, pod.Metadata.Name)
		assert.Contains(t, pod.Spec.Containers[0].Image, chinaMirror+"/registry.k8s.io/")
	}
	s.RequireNoChanges("--refresh")
	s.Destroy()
	box.RequireNothingLeft()
}

const tenantStack = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: %s, version: "1.36", protect: false}
  keelson:network:
    existing: {vpcId: %s, subnetTags: {scope: private}, clusterTag: true}
  keelson:fargateProfiles:
    jobs: {selectors: [{namespace: jobs}]}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 2, max: 3}}
` + withoutCharts

func TestTwoStacksShareAVPC(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Account.SetControlPlanes(false)
	network, err := box.Account.NewNetwork(t.Context(), 3)
	require.NoError(t, err)
	f, spare := newFleet(box, "shop-2"), network.PrivateSubnets[:1]
	retag := func(value string) {
		_, err := f.ec2.CreateTags(t.Context(), &ec2.CreateTagsInput{Resources: spare, Tags: []ec2types.Tag{{Key: new("scope"), Value: &value}}})
		require.NoError(t, err)
	}
	subnetTags := func() map[string]string {
		resources, err := box.Account.Inventory(t.Context())
		require.NoError(t, err)
		return resources[slices.IndexFunc(resources, func(r cloud.Resource) bool { return r.ID == network.PrivateSubnets[1] })].Tags
	}
	retag("spare")
	bare := box.Inventory()

	// One name starts with the other, and the groups have the same key.
	first := box.Stack("first", fmt.Sprintf(tenantStack, "shop", network.VPC))
	second := box.Stack("second", fmt.Sprintf(tenantStack, "shop-2", network.VPC))
	first.Up()
	firsts := box.Inventory()
	second.Up()
	both := box.Inventory()
	assert.Subset(t, both, firsts)
	want := map[string]string{
		"scope": "private", "kubernetes.io/role/internal-elb": "1",
		"kubernetes.io/cluster/shop": "shared", "kubernetes.io/cluster/shop-2": "shared",
	}
	assert.Equal(t, want, subnetTags())

	first.Destroy()
	delete(want, "kubernetes.io/cluster/shop")
	assert.Equal(t, want, subnetTags())
	assert.Equal(t, slices.DeleteFunc(both, func(line string) bool { return slices.Contains(firsts, line) && !slices.Contains(bare, line) }), box.Inventory())
	second.RequireNoChanges("--refresh")

	t.Run("a newly tagged subnet replaces nothing", func(t *testing.T) {
		retag("private")
		assert.Subset(t, []string{"create Tag"}, awsChanges(t, second.For(t).Up(), spare...))
		assert.ElementsMatch(t, network.PrivateSubnets[1:], f.controlPlaneSubnets(t))
	})

	second.Destroy()
	assert.Equal(t, bare, box.Inventory())
	delete(want, "kubernetes.io/cluster/shop-2")
	assert.Equal(t, want, subnetTags(), "the role tag stays")
}
