package components_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan/plantest"
)

const (
	typeSubnet      = "aws:ec2/subnet:Subnet"
	typeNAT         = "aws:ec2/natGateway:NatGateway"
	typeIngressRule = "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"
)

func TestClusterIsPrivateEncryptedAndLogged(t *testing.T) {
	p := plantest.Run(t, stackWithCluster(`, endpoint: {allowFrom: [10.8.0.0/16, sg-0123456789abcdef0]}`, oneGroup))
	cluster := plantest.One(t, p, typeCluster, "")
	for path, want := range map[string]any{
		"vpcConfig.endpointPrivateAccess":                      true,
		"vpcConfig.endpointPublicAccess":                       false,
		"accessConfig.authenticationMode":                      "API",
		"accessConfig.bootstrapClusterCreatorAdminPermissions": false,
		"bootstrapSelfManagedAddons":                           false,
		"upgradePolicy.supportType":                            "STANDARD",
		"encryptionConfig.provider.keyArn":                     p.Outputs["keyArn"],
		"enabledClusterLogTypes":                               []any{"api", "audit", "authenticator", "controllerManager", "scheduler"},
	} {
		assert.Equal(t, want, cluster.Input(path), path)
	}
	logs := plantest.One(t, p, "aws:cloudwatch/logGroup:LogGroup", "")
	assert.Subset(t, logs.Inputs, map[string]any{"name": "/aws/eks/shop/cluster", "kmsKeyId": p.Outputs["keyArn"], "retentionInDays": 90.0})
	assert.Equal(t, true, plantest.One(t, p, "aws:kms/key:Key", "").Input("enableKeyRotation"))

	rules := p.OfType(typeIngressRule)
	require.Len(t, rules, 3)
	for _, rule := range rules {
		assert.Subset(t, rule.Inputs, map[string]any{"fromPort": 443.0, "toPort": 443.0, "securityGroupId": cluster.Input("vpcConfig.securityGroupIds.0")})
	}
	assert.Equal(t, "sg-0123456789abcdef0", plantest.One(t, p, typeIngressRule, "sg-").Input("referencedSecurityGroupId"))
}

func TestASuppliedKeyServesClusterLogsAndDisks(t *testing.T) {
	const key = "arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"
	p := plantest.Run(t, stackWithCluster(`, encryption: {keyArn: "`+key+`"}`, oneGroup))
	assert.Empty(t, p.OfType("aws:kms/key:Key"))
	assert.Equal(t, key, plantest.One(t, p, typeCluster, "").Input("encryptionConfig.provider.keyArn"))
	assert.Equal(t, key, plantest.One(t, p, "aws:cloudwatch/logGroup:LogGroup", "").Input("kmsKeyId"))
	assert.Equal(t, key, plantest.One(t, p, typeLaunchTemplate, "").Input("blockDeviceMappings.0.ebs.kmsKeyId"))
}

func TestAddingAZoneChangesNothingThatExists(t *testing.T) {
	const network = "\n  keelson:network: {egress: nat-single, zones: [eu-west-1b, eu-west-1c]}"
	before := plantest.Run(t, stackWith(network+oneGroup))
	after := plantest.Run(t, stackWith(strings.Replace(network, "[", "[eu-west-1a, ", 1)+oneGroup), plantest.After(before))
	assert.Subset(t, inputsByURN(after), inputsByURN(before))
	assert.Len(t, after.OfType(typeSubnet), 6)
	assert.Len(t, after.OfType(typeNAT), 1)
}

func TestEgress(t *testing.T) {
	const mirror = "\n  keelson:mirror: {charts: \"https://charts.example.com\", images: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/mirror}"
	for _, c := range []struct {
		egress                  string
		subnets, nats, gateways int
	}{{"nat-per-zone", 6, 3, 1}, {"nat-single", 6, 1, 1}, {"none", 3, 0, 0}} {
		p := plantest.Run(t, stackWith("\n  keelson:network: {egress: "+c.egress+"}"+mirror+oneGroup))
		assert.Len(t, p.OfType(typeSubnet), c.subnets, c.egress)
		assert.Len(t, p.OfType(typeNAT), c.nats, c.egress)
		assert.Len(t, p.OfType("aws:ec2/internetGateway:InternetGateway"), c.gateways, c.egress)
		if c.egress == "none" {
			registry := plantest.One(t, p, "aws:ec2/vpcEndpoint:VpcEndpoint", "ecr.dkr")
			assert.Len(t, registry.Input("subnetIds"), 3)
			assert.True(t, p.Waits(plantest.One(t, p, typeNodeGroup, ""), registry))
			assert.Len(t, plantest.One(t, p, "aws:ec2/vpcEndpoint:VpcEndpoint", "s3").Input("routeTableIds"), 3)
		}
	}
}

func TestIPv6Network(t *testing.T) {
	p := plantest.Run(t, stackWithCluster(", ipFamily: ipv6", oneGroup))
	ranges := map[any]bool{}
	for _, subnet := range p.OfType(typeSubnet) {
		assert.Regexp(t, `::/64$`, subnet.Input("ipv6CidrBlock"))
		ranges[subnet.Input("ipv6CidrBlock")] = true
	}
	assert.Len(t, ranges, 6)
	assert.NotEmpty(t, plantest.One(t, p, "aws:ec2/route:Route", "private/eu-west-1a/ipv6").Input("egressOnlyGatewayId"))
	assert.Equal(t, "enabled", plantest.One(t, p, typeLaunchTemplate, "").Input("metadataOptions.httpProtocolIpv6"))
}

func TestAnExistingVPCKeepsItsRoleTagsButNotTheClusters(t *testing.T) {
	p := plantest.Run(t, stackWith(`
  keelson:network:
    existing: {vpcId: vpc-0123456789abcdef0, subnetIds: [subnet-0123456789abcdef0, subnet-0123456789abcdef1], clusterTag: true}`+oneGroup))
	assert.Empty(t, p.OfType(typeSubnet))
	tags := p.OfType("aws:ec2/tag:Tag")
	require.Len(t, tags, 4)
	for _, tag := range tags {
		assert.Contains(t, []any{"kubernetes.io/role/internal-elb", "kubernetes.io/cluster/shop"}, tag.Input("key"))
		assert.Equal(t, tag.Input("key") == "kubernetes.io/role/internal-elb", tag.RetainOnDelete, tag.Name)
	}
}

func TestSwitchingAutoModeOffKeepsItsNodeRole(t *testing.T) {
	on := plantest.Run(t, stackWith(oneGroup+"\n  keelson:autoMode: {nodePools: [system]}"))
	assert.NotEmpty(t, plantest.One(t, on, typeCluster, "").Input("computeConfig.nodeRoleArn"))
	assert.Contains(t, asJSON(t, on.OfType(typeRole)), "ArnLikeIfExists")

	off := plantest.Run(t, stackWith(oneGroup+"\n  keelson:autoMode: {enabled: false}"), plantest.After(on))
	cluster := plantest.One(t, off, typeCluster, "")
	for _, path := range []string{"computeConfig", "storageConfig.blockStorage", "kubernetesNetworkConfig.elasticLoadBalancing"} {
		assert.Equal(t, map[string]any{"enabled": false}, cluster.Input(path), path)
	}
	assert.ElementsMatch(t, []string{
		"computeConfig.nodeRoleArn", "accessConfig.bootstrapClusterCreatorAdminPermissions", "remoteNetworkConfig", "bootstrapSelfManagedAddons",
	}, cluster.IgnoreChanges)
	plantest.One(t, off, typeRole, "auto-mode")
}
