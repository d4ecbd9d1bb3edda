package survey_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

// letters gives the zones of private subnets, as in "abc".
func letters(subnets []facts.Subnet) (zones string) {
	for _, subnet := range subnets {
		if !subnet.Public {
			zones += subnet.Zone[len(subnet.Zone)-1:]
		}
	}
	return zones
}

func TestZonesAreChosenOnce(t *testing.T) {
	const two, late = `network: {zones: 2}`, `network: {zones: [eu-west-1c, eu-west-1d]}`
	for name, c := range map[string]struct {
		scene
		want string
	}{
		"the first":              {scene{}, "abc"},
		"not a barred one":       {scene{live: barZoneB}, "acd"},
		"not a local one":        {scene{live: func(a *account) { a.Zones[0].ID = "euw1-waw1-az1" }}, "bcd"},
		"two where there are":    {scene{live: func(a *account) { a.Zones = a.Zones[:2] }}, "ab"},
		"where types are":        {scene{stack: two, live: offerIn("eu-west-1b", "eu-west-1d")}, "bd"},
		"where groups ask":       {scene{stack: and(two, core(`zones: [eu-west-1d]`))}, "ad"},
		"kept":                   {scene{deployed: two, live: offerIn("eu-west-1c", "eu-west-1d")}, "ab"},
		"kept from names":        {scene{deployed: late, stack: two}, "cd"},
		"kept without a cluster": {scene{deployed: late, stack: two, live: func(a *account) { clear(a.Clusters) }}, "cd"},
		"one more":               {scene{deployed: late, stack: `network: {zones: 3}`}, "acd"},
		"one fewer": {scene{deployed: "{}", stack: two, live: func(a *account) {
			a.Clusters[cluster].SubnetIDs = slices.DeleteFunc(a.Clusters[cluster].SubnetIDs, func(id string) bool { return a.Subnets[id].Zone.Name == "eu-west-1a" })
		}}, "bc"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, c.want, letters(c.run(t).Facts.Network.Subnets))
		})
	}
}

const profile = `fargateProfiles: {jobs: {selectors: [{namespace: jobs}]}}`

func TestANewZoneMovesNothing(t *testing.T) {
	planned := scene{
		deployed: and(profile, `network: {zones: [eu-west-1b, eu-west-1c], egress: nat-single}`),
		stack: and(`network: {zones: [eu-west-1a, eu-west-1b, eu-west-1c]}`, `fargateProfiles: {later: {selectors: [{namespace: later}]}}`,
			`nodeGroups: {later: {instanceTypes: [m7i.large], size: {min: 0, max: 1}}}`),
	}.run(t)
	settled := planned.Facts
	assert.Empty(t, planned.Findings)
	assert.Equal(t, "eu-west-1b", settled.Network.NATZone)
	assert.Equal(t, "bc", letters(settled.ControlPlaneSubnets))
	assert.Equal(t, "bc", letters(settled.NodeGroups["core"].Subnets))
	assert.Equal(t, "bc", letters(settled.FargateSubnets["jobs"]))
	assert.Equal(t, "abc", letters(settled.NodeGroups["later"].Subnets))
	assert.Equal(t, "abc", letters(settled.FargateSubnets["later"]))
}

func TestSubnetsAreKeptUntilTheConfigNamesOthers(t *testing.T) {
	byTag := and(profile, `network: {existing: {vpcId: `+vpc+`, subnetTags: {scope: private}}}`)
	tagged := scene{deployed: byTag, live: func(a *account) {
		a.Subnets["subnet-new"] = &lookup.Subnet{ID: "subnet-new", VPCID: vpc, Zone: a.Zone("eu-west-1d"), Tags: map[string]string{"scope": "private"}}
	}}.run(t).Facts
	assert.Equal(t, "abcd", letters(tagged.Network.Subnets))
	for _, kept := range [][]facts.Subnet{tagged.ControlPlaneSubnets, tagged.NodeGroups["core"].Subnets, tagged.FargateSubnets["jobs"]} {
		assert.Equal(t, "abc", letters(kept))
	}

	swapped := scene{deployed: and(inVPC, profile), stack: `network: {existing: {subnetIds: [` + subnetA + `, ` + subnetC + `]}}`}.run(t).Facts
	assert.Equal(t, subnetB, swapped.ControlPlaneSubnets[1].ID, "only cluster.subnetIds moves the control plane")
	assert.Equal(t, subnetC, swapped.NodeGroups["core"].Subnets[1].ID)
	assert.Equal(t, subnetC, swapped.FargateSubnets["jobs"][1].ID)

	widened := scene{deployed: core(`zones: [eu-west-1a]`), stack: core(`zones: [eu-west-1a, eu-west-1c]`)}.run(t)
	assert.Equal(t, "ac", letters(widened.Facts.NodeGroups["core"].Subnets))
}

func TestTheVPCFollowsFromItsSubnets(t *testing.T) {
	const noID = `network: {existing: {subnetIds: [` + subnetA + `, ` + subnetB + `]}}`
	planned := scene{stack: noID}.run(t)
	assert.Equal(t, planned.Account.Subnets[subnetA].VPCID, planned.Facts.Network.VPCID)
	assert.Equal(t, []string{rules.SubnetNotFound}, ruleNames(scene{stack: noID, live: func(a *account) { delete(a.Subnets, subnetA) }}.try(t)))
}

func TestEndpointsFollowTheFeatures(t *testing.T) {
	const closed, base, sessions = `network: {egress: none}`, "ec2 ecr.api ecr.dkr eks-auth s3", " ec2messages ssm ssmmessages"
	for name, c := range map[string]struct{ stack, want string }{
		"nodes":         {noCharts, base + sessions},
		"autoscaler":    {"", base + sessions + " autoscaling eks sts"},
		"irsa":          {and(noCharts, podIdentity, irsa), base + sessions + " sts"},
		"karpenter":     {`karpenter: {pools: {general: {os: al2023}}}`, base + sessions + " eks sqs"},
		"load balancer": {and(noCharts, `charts: {aws-load-balancer-controller: {enabled: true}}`), base + sessions + " elasticloadbalancing"},
		"listed":        {and(noCharts, `network: {endpoints: [dynamodb, s3]}`), base + sessions + " dynamodb"},
		"fargate alone": {`{nodeGroups: null, fargateProfiles: {all: {selectors: [{namespace: "*"}]}}}`, "ecr.api ecr.dkr s3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			network := scene{stack: and(closed, mirror, c.stack)}.run(t).Facts.Network
			assert.ElementsMatch(t, strings.Fields(c.want), slices.Collect(maps.Keys(endpointsOf(network))))
			assert.True(t, network.Isolated)
		})
	}
}

func endpointsOf(network facts.Network) map[string]facts.Endpoint {
	byName := map[string]facts.Endpoint{}
	for _, endpoint := range network.Endpoints {
		byName[endpoint.Name] = endpoint
	}
	return byName
}

func TestEndpointNamesAndZones(t *testing.T) {
	const listed = `network: {endpoints: [ec2, logs, s3]}`
	china := endpointsOf(scene{stack: and(listed, `aws:region: cn-north-1`), live: func(a *account) {
		a.ServiceZones["logs"] = []string{"cn-north-1b", "cn-north-1d"}
	}}.run(t).Facts.Network)
	assert.Equal(t, "cn.com.amazonaws.cn-north-1.ec2", china["ec2"].Service)
	assert.Equal(t, facts.Endpoint{Name: "logs", Service: "com.amazonaws.cn-north-1.logs", Zones: []string{"cn-north-1b"}}, china["logs"])
	assert.Equal(t, facts.Endpoint{Name: "s3", Service: "com.amazonaws.cn-north-1.s3", Gateway: true}, china["s3"])

	government := endpointsOf(scene{stack: and(listed, `aws:region: us-gov-west-1`)}.run(t).Facts.Network)
	assert.Equal(t, "com.amazonaws.us-gov-west-1.ec2", government["ec2"].Service)

	existing := scene{stack: and(inVPC, listed), live: routeTo(subnetB, "nat-1")}.run(t).Facts.Network
	assert.Len(t, existing.RouteTableIDs, 2, "the main table and the second subnet's own")
	assert.False(t, existing.Isolated)
}
