package components_test

import (
	"encoding/base64"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/mockaws"
	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

const typeRoute = "aws:ec2/route:Route"

func withLocalZones(zones, local string) string {
	return stackWith("\n  keelson:network: {dualStack: true, zones: [" + zones + "], localZones: [" + local + "]}" + oneGroup + `
    edge: {zones: [eu-west-1-dub-1b], instanceTypes: [m6i.large], size: {min: 1, max: 2}}`)
}

func TestOnlyTheGroupsThatAskRunInALocalZone(t *testing.T) {
	p := plantest.Run(t, withLocalZones("eu-west-1b, eu-west-1c", "eu-west-1-dub-1b"))
	local := p.Outputs["localZonePrivateSubnetIds"].(map[string]string)["eu-west-1-dub-1b"]
	assert.Equal(t, []any{local}, plantest.One(t, p, typeNodeGroup, "edge").Input("subnetIds"))
	assert.Len(t, p.Outputs["privateSubnetIds"], 2)
	assert.ElementsMatch(t, p.Outputs["privateSubnetIds"], plantest.One(t, p, typeNodeGroup, "core").Input("subnetIds"))
	assert.ElementsMatch(t, p.Outputs["privateSubnetIds"], plantest.One(t, p, typeCluster, "").Input("vpcConfig.subnetIds"))

	for _, tier := range []string{"private", "public"} {
		subnet := plantest.One(t, p, typeSubnet, tier+"/eu-west-1-dub-1b")
		assert.NotContains(t, asJSON(t, tagsOf(subnet)), "kubernetes.io/role", "the load balancer controller must not find it")
		assert.Nil(t, subnet.Input("ipv6CidrBlock"))
	}
	assert.Len(t, p.OfType(typeNAT), 2)
	assert.Equal(t, plantest.One(t, p, typeRoute, "private/eu-west-1b/ipv4").Input("natGatewayId"),
		plantest.One(t, p, typeRoute, "private/eu-west-1-dub-1b/ipv4").Input("natGatewayId"))
}

func TestALocalZoneKeepsItsRangesAndItsWayOut(t *testing.T) {
	before := plantest.Run(t, withLocalZones("eu-west-1b, eu-west-1c", "eu-west-1-dub-1b"))
	// Both new zones sort first.
	grown := withLocalZones("eu-west-1a, eu-west-1b, eu-west-1c", "eu-west-1-dub-1a, eu-west-1-dub-1b")
	after := plantest.Run(t, grown, plantest.After(before))
	assert.Subset(t, inputsByURN(after), inputsByURN(before))
	assert.Equal(t, "10.0.160.0/19", plantest.One(t, after, typeSubnet, "private/eu-west-1-dub-1a").Input("cidrBlock"))

	again := plantest.Run(t, grown, plantest.After(before), plantest.After(after))
	assert.Equal(t, inputsByURN(after), inputsByURN(again))
}

func TestDualStackLeavesAnIPv4ClustersNodesOnIPv4(t *testing.T) {
	p := plantest.RunFile(t, "../examples/Pulumi.dual-stack.yaml")
	assert.Equal(t, "ipv4", plantest.One(t, p, typeCluster, "").Input("kubernetesNetworkConfig.ipFamily"))
	assert.Subset(t, plantest.One(t, p, typeSubnet, "public/eu-west-1b").Inputs, map[string]any{
		"ipv6CidrBlock": "2001:db8:0:109::/64", "assignIpv6AddressOnCreation": false,
		"privateDnsHostnameTypeOnLaunch": "resource-name", "enableResourceNameDnsARecordOnLaunch": true,
	})
	assert.Equal(t, "::/0", plantest.One(t, p, typeRoute, "public/ipv6").Input("destinationIpv6CidrBlock"))
}

func TestASubnetIsTheSameByRangeAsByID(t *testing.T) {
	const id = "subnet-0000000000000000a"
	in := func(first string) string {
		return stackWith("\n  keelson:network: {existing: {subnetIds: [" + first + ", subnet-0000000000000000b]}}" + oneGroup)
	}
	byID := plantest.Run(t, in(id))
	byRange := plantest.Run(t, in("10.0.8.0/24"), plantest.After(byID), plantest.Live(func(a *mockaws.Account) {
		for _, subnet := range a.Subnets {
			subnet.CIDR = ""
		}
		a.Subnets[id].CIDR = "10.0.8.0/24"
	}))
	assert.Equal(t, inputsByURN(byID), inputsByURN(byRange))
}

func TestWindowsGroups(t *testing.T) {
	p := plantest.RunFile(t, "../examples/Pulumi.windows.yaml")
	assert.Subset(t, plantest.One(t, p, typeNodeGroup, "windows").Inputs, map[string]any{
		"amiType": "WINDOWS_CORE_2022_x86_64", "releaseVersion": "1.36-2026.12.01", "nodeRepairConfig": map[string]any{"enabled": false},
	})
	assert.Equal(t, "EC2_WINDOWS", plantest.One(t, p, typeEntry, "build").Input("type"))
	plantest.One(t, p, typeAttachment, "cluster/aws/policy/AmazonEKSVPCResourceController")
	assert.Contains(t, plantest.One(t, p, typeAddon, "vpc-cni").Input("configurationValues"), `"enableWindowsIpam":"true"`)

	template := plantest.One(t, p, typeLaunchTemplate, "build/self-managed")
	assert.Equal(t, "/dev/sda1", template.Input("blockDeviceMappings.0.deviceName"))
	assert.Equal(t, "true", template.Input("blockDeviceMappings.0.ebs.encrypted"))
	script, err := base64.StdEncoding.DecodeString(template.Input("userData").(string))
	require.NoError(t, err)
	assert.Contains(t, string(script), "--register-with-taints=os=windows:NoSchedule --system-reserved=memory=2Gi'")

	const hint = "k8s.io/cluster-autoscaler/node-template/"
	assert.Subset(t, tagsOf(plantest.One(t, p, typeAutoScalingGroup, "build")), map[string]any{
		hint + "label/kubernetes.io/os": "windows", hint + "label/node.kubernetes.io/windows-build": "10.0.26100",
		hint + "resources/vpc.amazonaws.com/PrivateIPv4Address": "14",
	})
	require.NotEmpty(t, p.OfType(typeRelease))
	for _, release := range p.OfType(typeRelease) {
		assert.Equal(t, map[string]any{"kubernetes.io/os": "linux"}, release.Input("values.nodeSelector"), release.Name)
	}
}

func TestAddingWindowsLeavesTheLinuxNodesAlone(t *testing.T) {
	const prefixes = "\n  keelson:network: {prefixDelegation: true}"
	before := plantest.Run(t, stackWith(prefixes+oneGroup))
	after := plantest.Run(t, stackWith(prefixes+oneGroup+`
    win: {os: windows-2022-full, instanceTypes: [m6i.large], size: {min: 1, max: 2}}`), plantest.After(before))

	kept := inputsByURN(before)
	maps.DeleteFunc(kept, func(urn string, _ map[string]any) bool { return strings.HasSuffix(urn, "/vpc-cni") })
	assert.Subset(t, inputsByURN(after), kept)
	assert.Contains(t, plantest.One(t, after, typeAddon, "vpc-cni").Input("configurationValues"), `"enableWindowsPrefixDelegation":"true"`)
	assert.Nil(t, plantest.One(t, after, typeLaunchTemplate, "win/managed").Input("userData"), "EKS calls the bootstrap script itself")
}

func TestAKeyWithNoSourcesOpensNoPort(t *testing.T) {
	p := plantest.Run(t, stackWith(strings.Replace(oneGroup, "size:", "ssh: {keyName: ops, allowFrom: []}, size:", 1)))
	assert.Equal(t, "ops", plantest.One(t, p, typeLaunchTemplate, "").Input("keyName"))
	assert.Equal(t, 443.0, plantest.One(t, p, typeIngressRule, "").Input("fromPort"))
}

const hybridSection = "\n  keelson:hybridNodes: {nodeCidrs: [10.80.0.0/20], podCidrs: [10.85.0.0/16], gatewayId: GATEWAY-0123456789abcdef0}"

func TestHybridNodes(t *testing.T) {
	p := plantest.Run(t, stackWith(strings.Replace(hybridSection, "GATEWAY", "tgw", 1)+manyRoles))
	cluster := plantest.One(t, p, typeCluster, "")
	assert.Equal(t, []any{"10.80.0.0/20"}, cluster.Input("remoteNetworkConfig.remoteNodeNetworks.cidrs"))
	assert.Equal(t, []any{"10.85.0.0/16"}, cluster.Input("remoteNetworkConfig.remotePodNetworks.cidrs"))
	assert.Equal(t, cluster.Input("vpcConfig.securityGroupIds.0"), plantest.One(t, p, typeIngressRule, "api/10.85.0.0/16").Input("securityGroupId"))
	assert.Subset(t, plantest.One(t, p, typeEntry, "hybrid").Inputs, map[string]any{"type": "HYBRID_LINUX", "principalArn": p.Outputs["hybridNodeRoleArn"]})
	assert.JSONEq(t, `{"daemonsets": {"hybrid": {"create": true}}}`, plantest.One(t, p, typeAddon, "eks-pod-identity-agent").Input("configurationValues").(string))

	assert.Subset(t, plantest.One(t, p, typeIngressRule, "dns/10.85.0.0/16/udp").Inputs,
		map[string]any{"securityGroupId": p.Outputs["clusterSecurityGroupId"], "fromPort": 53.0, "toPort": 53.0})
	assert.Contains(t, plantest.One(t, p, typeAddon, "coredns").Input("configurationValues"), `"operator":"NotIn","values":["hybrid"]`)

	const terms = "values.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
	for _, chart := range []string{"aws-load-balancer-controller", "metrics-server", "karpenter/controller"} {
		assert.Contains(t, asJSON(t, plantest.One(t, p, typeRelease, chart).Input(terms)), `"operator":"NotIn","values":["hybrid"]`, chart)
	}
	assert.Contains(t, asJSON(t, plantest.One(t, p, typeRelease, "karpenter/controller").Input(terms)), "karpenter.sh/nodepool")
}

func TestRoutesToHybridNodesWaitForTheAttachment(t *testing.T) {
	for kind, want := range map[string][2]string{
		"tgw": {"aws:ec2transitgateway/vpcAttachment:VpcAttachment", "transitGatewayId"},
		"vgw": {"aws:ec2/vpnGatewayAttachment:VpnGatewayAttachment", "gatewayId"},
	} {
		p := plantest.Run(t, stackWith(strings.Replace(hybridSection, "GATEWAY", kind, 1)+oneGroup))
		attachment := plantest.One(t, p, want[0], "")
		var routes []plan.Resource
		for _, route := range p.OfType(typeRoute) {
			if route.Input(want[1]) == kind+"-0123456789abcdef0" {
				routes = append(routes, route)
				assert.Contains(t, route.DependsOn, attachment.URN)
			}
		}
		assert.Len(t, routes, 6, "two ranges from each of three zones")
	}
}

func TestHybridNodesGetTheirAddonsWithoutEC2Nodes(t *testing.T) {
	for _, compute := range []string{
		"keelson:autoMode: {nodePools: [system]}", "keelson:fargateProfiles: {all: {selectors: [{namespace: kube-system}]}}",
	} {
		var installed []any
		for _, addon := range plantest.Run(t, stackWith(strings.Replace(hybridSection, "GATEWAY", "tgw", 1)+"\n  "+compute)).OfType(typeAddon) {
			installed = append(installed, addon.Input("addonName"))
		}
		assert.ElementsMatch(t, []any{"coredns", "kube-proxy", "eks-pod-identity-agent"}, installed, compute)
	}
}
