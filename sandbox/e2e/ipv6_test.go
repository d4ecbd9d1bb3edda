package e2e

import (
	"net/netip"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

func TestIPv6Cluster(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	s := box.StackFile("ipv6", "examples/Pulumi.ipv6.yaml")
	s.Set("keelson:cluster.protect", false)
	s.Set("keelson:network", harness.YAML("{zones: 2, egress: nat-single}"))
	s.Set("keelson:nodeGroups.own", harness.YAML("{kind: self-managed, instanceTypes: [m7g.large], size: {min: 1, max: 1}}"))
	s.Set("keelson:karpenter.pools.general", harness.YAML("{os: bottlerocket}"))
	s.Up()
	s.RequireNoChanges("--refresh")
	i := newInspector(t, box, s)

	t.Run("the cluster and its subnets", func(t *testing.T) {
		addresses := i.controlPlane(t).KubernetesNetworkConfig
		assert.Equal(t, ekstypes.IpFamilyIpv6, addresses.IpFamily)
		assert.True(t, netip.MustParsePrefix(*addresses.ServiceIpv6Cidr).Addr().Is6())

		client := ec2.NewFromConfig(box.AWS())
		subnets, err := client.DescribeSubnets(t.Context(), &ec2.DescribeSubnetsInput{SubnetIds: i.outputs.Strings("privateSubnetIds")})
		require.NoError(t, err)
		require.Len(t, subnets.Subnets, 2)
		for _, subnet := range subnets.Subnets {
			assert.True(t, *subnet.AssignIpv6AddressOnCreation)
			require.Len(t, subnet.Ipv6CidrBlockAssociationSet, 1)
			tables, err := client.DescribeRouteTables(t.Context(), &ec2.DescribeRouteTablesInput{
				Filters: []ec2types.Filter{{Name: new("association.subnet-id"), Values: []string{*subnet.SubnetId}}},
			})
			require.NoError(t, err)
			ways := map[string]string{}
			for _, route := range tables.RouteTables[0].Routes {
				ways[aws.ToString(route.DestinationIpv6CidrBlock)] = aws.ToString(route.EgressOnlyInternetGatewayId)
			}
			assert.NotEmpty(t, ways["::/0"], "a private subnet's way out admits nothing from outside")
		}
	})
	t.Run("the CNI has the IPv6 rights only", func(t *testing.T) {
		managed, inline := i.rights(t, i.podIdentityRole(t, "kube-system", "aws-node"))
		assert.Empty(t, managed)
		assert.Contains(t, inline, "ec2:AssignIpv6Addresses")
	})
	t.Run("nodes of both kinds join", func(t *testing.T) {
		assert.Empty(t, i.cluster.JoinFailures())
		for _, group := range []string{"core", "own"} {
			assert.Equal(t, "110", i.object(t, "/api/v1/nodes?labelSelector=keelson/node-group="+group).at("items.0.status.capacity.pods"), group)
		}
	})
	t.Run("Karpenter's nodes", func(t *testing.T) {
		class := i.object(t, "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/general")
		assert.Equal(t, "enabled", class.at("spec.metadataOptions.httpProtocolIPv6"))
		assert.Regexp(t, `^bottlerocket@v\d+\.\d+\.\d+$`, class.at("spec.amiSelectorTerms.0.alias"))
	})

	destroy := s.Destroy()
	box.RequireNothingLeft()
	assertOneByOne(t,
		stepEnding(t, destroy, helmReleaseType, "karpenter/pools"),
		stepEnding(t, destroy, helmReleaseType, "karpenter/controller"),
		stepEnding(t, destroy, helmReleaseType, "karpenter/crd"))
}
