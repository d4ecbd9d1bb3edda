package e2e

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

const reachStack = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: reach, version: "1.36", protect: false}
  keelson:network: {zones: 2, egress: nat-single}
  keelson:nodeGroups:
    core: {instanceTypes: [m6i.large], size: {min: 1, max: 2}}
` + withoutCharts

func without(findings []string, rule string) []string {
	return slices.DeleteFunc(findings, func(finding string) bool { return strings.Contains(finding, rule) })
}

// routesOf gives the target of each destination in a subnet's route table.
func (f fleet) routesOf(t *testing.T, subnetID string) map[string]string {
	t.Helper()
	found := made(f.ec2.DescribeRouteTables(t.Context(), &ec2.DescribeRouteTablesInput{
		Filters: []ec2types.Filter{{Name: new("association.subnet-id"), Values: []string{subnetID}}},
	}))(t)
	require.Len(t, found.RouteTables, 1)
	targets := map[string]string{}
	for _, route := range found.RouteTables[0].Routes {
		destination := cmp.Or(route.DestinationCidrBlock, route.DestinationIpv6CidrBlock)
		targets[aws.ToString(destination)] = aws.ToString(cmp.Or(route.NatGatewayId, route.TransitGatewayId, route.EgressOnlyInternetGatewayId, route.GatewayId))
	}
	return targets
}

func TestALiveVPCGrowsIPv6AndALocalZone(t *testing.T) {
	t.Parallel()
	const zone = "eu-west-1-dub-1a"
	box := harness.New(t)
	s, f := box.Stack("reach", reachStack), newFleet(box, "reach")
	s.Up()

	s.Set("keelson:network", harness.YAML("{zones: 2, egress: nat-single, dualStack: true, hostnameType: resource-name, localZones: ["+zone+"]}"))
	requireRefusal(t, box, s, "error zone-unavailable network.localZones[0]")
	require.NoError(t, box.Account.OptIn(t.Context(), zone))
	s.Set("keelson:nodeGroups.edge", harness.YAML("{zones: ["+zone+"], instanceTypes: [c5.xlarge], size: {min: 2, max: 2}}"))
	box.Account.ResetCalls()
	for _, step := range s.Up().Changes() {
		assert.Contains(t, []string{"create", "update"}, step.Op, step)
		assert.NotContains(t, step.Name, "core", "the running nodes are left alone")
	}
	assertCallsAreDocumented(t, box, "preview", "up")
	s.RequireNoChanges("--refresh")

	nodes := f.nodes(t, "edge")
	require.Len(t, nodes, 2)
	assert.Equal(t, zone, nodes[0].Metadata.Labels["topology.kubernetes.io/zone"])
	private := s.Outputs().Strings("privateSubnetIds")
	regional, local := f.routesOf(t, private[0]), f.routesOf(t, s.Outputs().Map("localZonePrivateSubnetIds")[zone])
	assert.Regexp(t, "^nat-", local["0.0.0.0/0"])
	assert.Regexp(t, "^eigw-", regional["::/0"])
	assert.NotContains(t, local, "::/0")
	subnet := made(f.ec2.DescribeSubnets(t.Context(), &ec2.DescribeSubnetsInput{SubnetIds: private}))(t).Subnets[0]
	assert.Len(t, subnet.Ipv6CidrBlockAssociationSet, 1)
	assert.Equal(t, ec2types.HostnameTypeResourceName, subnet.PrivateDnsNameOptionsOnLaunch.HostnameType)

	s.Unset("keelson:network.dualStack")
	requireRefusal(t, box, s, "error dual-stack-removed network.dualStack")
	s.Destroy()
	box.RequireNothingLeft()
}

func TestSubnetsByRange(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Account.SetControlPlanes(false)
	// Another VPC has the same ranges.
	made(box.Account.NewNetwork(t.Context(), 2))(t)
	network := made(box.Account.NewNetwork(t.Context(), 2))(t)
	s := box.Stack("reach", reachStack)
	s.Set("keelson:network", harness.YAML("{existing: {vpcId: "+network.VPC+", subnetIds: [10.0.16.0/20, 10.0.32.0/21]}}"))
	requireRefusal(t, box, s, "error subnet-not-found network.existing.subnetIds[1]")

	s.Set("keelson:network.existing.subnetIds", []string{"10.0.16.0/20", "10.0.32.0/20"})
	s.Up()
	assert.ElementsMatch(t, network.PrivateSubnets, newFleet(box, "reach").controlPlaneSubnets(t))
	s.Set("keelson:network.existing.subnetIds", network.PrivateSubnets)
	s.RequireNoChanges()
}

var suggestedCommand = regexp.MustCompile("`aws (eks update-cluster-config [^']*) '([^']*)'`")

func TestHybridNodes(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Account.SetControlPlanes(false)
	s, f := box.Stack("reach", reachStack), newFleet(box, "reach")
	transit := *made(f.ec2.CreateTransitGateway(t.Context(), &ec2.CreateTransitGatewayInput{}))(t).TransitGateway.TransitGatewayId
	vpn := *made(f.ec2.CreateVpnGateway(t.Context(), &ec2.CreateVpnGatewayInput{Type: ec2types.GatewayTypeIpsec1}))(t).VpnGateway.VpnGatewayId

	s.Set("keelson:hybridNodes", harness.YAML("{nodeCidrs: [10.80.0.0/20], gatewayId: tgw-0123456789abcdef0}"))
	requireRefusal(t, box, s, "error gateway-unusable hybridNodes.gatewayId")
	s.Set("keelson:hybridNodes.gatewayId", transit)
	box.Account.ResetCalls()
	s.Up()
	assertCallsAreDocumented(t, box, "preview", "up")
	s.RequireNoChanges("--refresh")

	subnet := s.Outputs().Strings("privateSubnetIds")[0]
	assert.Equal(t, transit, f.routesOf(t, subnet)["10.80.0.0/20"])
	entry := made(f.eks.DescribeAccessEntry(t.Context(), &eks.DescribeAccessEntryInput{
		ClusterName: &f.cluster, PrincipalArn: new(s.Outputs().String("hybridNodeRoleArn")),
	}))(t)
	assert.Equal(t, "HYBRID_LINUX", *entry.AccessEntry.Type)

	// followAdvice runs the command that the refusal prints, and then `up`, which must leave the cluster alone.
	followAdvice := func(t *testing.T) {
		s := s.For(t)
		command := suggestedCommand.FindStringSubmatch(requireRefusal(t, box, s, "error remote-networks-changed hybridNodes").Errors())
		require.NotNil(t, command)
		s.Run("aws", append(strings.Fields(command[1]), command[2])...)
		box.Account.ResetCalls()
		for _, step := range s.Up().Changes() {
			assert.NotEqual(t, "aws:eks/cluster:Cluster", step.Type, step)
		}
		assertCallsAreDocumented(t, box, "preview", "up")
		s.Refresh()
		s.RequireNoChanges()
	}
	t.Run("more ranges, through another kind of gateway", func(t *testing.T) {
		s.Set("keelson:hybridNodes", harness.YAML("{nodeCidrs: [10.80.0.0/20], podCidrs: [10.85.0.0/16], gatewayId: "+vpn+"}"))
		followAdvice(t)
		assert.Subset(t, f.routesOf(t, subnet), map[string]string{"10.80.0.0/20": vpn, "10.85.0.0/16": vpn})
	})
	t.Run("none", func(t *testing.T) {
		s.Unset("keelson:hybridNodes")
		followAdvice(t)
		assert.NotContains(t, f.routesOf(t, subnet), "10.80.0.0/20")
	})
	t.Run("on a cluster that has none", func(t *testing.T) {
		s.Set("keelson:hybridNodes", harness.YAML("{nodeCidrs: [10.90.0.0/20], gatewayId: "+vpn+"}"))
		followAdvice(t)
		s.Set("keelson:cluster.zonalShift", true)
		assert.Equal(t, []string{"update aws:eks/cluster:Cluster keelson"}, s.For(t).Up().Summary(), "the ranges that the state lacks replace nothing")
	})
	s.Destroy()
	box.RequireNothingLeft()
}
