package components_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

// planGroup plans a stack with the group "extra", which has the given keys, beside "core".
func planGroup(t *testing.T, keys string) (*plan.Plan, plan.Resource) {
	t.Helper()
	p := plantest.Run(t, stackWith(oneGroup+"\n    extra: {size: {min: 1, max: 10}, "+keys+"}"))
	return p, plantest.One(t, p, typeLaunchTemplate, "extra")
}

func TestNodesAreEncryptedAndHideTheirCredentialsFromPods(t *testing.T) {
	for _, kind := range []string{"managed", "self-managed"} {
		p, template := planGroup(t, "instanceTypes: [m6i.large], kind: "+kind)
		assert.Subset(t, template.Input("metadataOptions"), map[string]any{"httpTokens": "required", "httpPutResponseHopLimit": 1.0})
		assert.Subset(t, template.Input("blockDeviceMappings.0.ebs"),
			map[string]any{"encrypted": "true", "kmsKeyId": p.Outputs["keyArn"], "volumeType": "gp3", "volumeSize": 50.0})
		assert.Equal(t, []any{p.Outputs["clusterSecurityGroupId"]}, template.Input("vpcSecurityGroupIds"))
		assert.Nil(t, template.Input("keyName"))
		assert.Equal(t, kind == "self-managed", template.Input("iamInstanceProfile") != nil)

		var policies []string
		for _, attachment := range p.OfType(typeAttachment) {
			if policy, ours := strings.CutPrefix(attachment.Name, "keelson/"+kind+"/extra/aws/policy/"); ours {
				policies = append(policies, policy)
			}
		}
		assert.ElementsMatch(t, []string{"AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonSSMManagedInstanceCore"}, policies)
	}
}

func TestBottlerocketSizesItsDataDisk(t *testing.T) {
	_, template := planGroup(t, "instanceTypes: [m6i.large], os: bottlerocket, disk: {sizeGiB: 200, iops: 4000, throughput: 250}")
	assert.Equal(t, "true", template.Input("blockDeviceMappings.0.ebs.encrypted"))
	assert.Nil(t, template.Input("blockDeviceMappings.0.ebs.volumeSize"))
	assert.Equal(t, "/dev/xvdb", template.Input("blockDeviceMappings.1.deviceName"))
	assert.Subset(t, template.Input("blockDeviceMappings.1.ebs"), map[string]any{"encrypted": "true", "volumeSize": 200.0, "iops": 4000.0, "throughput": 250.0})
}

func TestInstanceTypesDecideTheImage(t *testing.T) {
	for keys, want := range map[string]string{
		"instanceTypes: [m7g.large]":                    "AL2023_ARM_64_STANDARD",
		"instanceTypes: [g5.xlarge]":                    "AL2023_x86_64_NVIDIA",
		"instanceTypes: [inf2.xlarge]":                  "AL2023_x86_64_NEURON",
		"instanceTypes: [g5g.xlarge], os: bottlerocket": "BOTTLEROCKET_ARM_64_NVIDIA",
	} {
		p, _ := planGroup(t, keys)
		assert.Equal(t, want, plantest.One(t, p, typeNodeGroup, "extra").Input("amiType"), keys)
	}
}

func TestACustomImageBootstrapsItselfOnATemplateOfItsOwn(t *testing.T) {
	_, usual := planGroup(t, "instanceTypes: [m6i.large]")
	p, custom := planGroup(t, "instanceTypes: [m6i.large], image: {id: ami-0123456789abcdef0}")
	assert.NotEqual(t, usual.URN, custom.URN)
	assert.Nil(t, usual.Input("userData"))
	userData, err := base64.StdEncoding.DecodeString(custom.Input("userData").(string))
	require.NoError(t, err)
	assert.Contains(t, string(userData), "apiServerEndpoint: "+p.Outputs["clusterEndpoint"].(string))
	for _, refused := range []string{"amiType", "version", "releaseVersion"} {
		assert.Nil(t, plantest.One(t, p, typeNodeGroup, "extra").Input(refused), refused)
	}
}

func TestSelfManagedSpotGroup(t *testing.T) {
	p, _ := planGroup(t, `kind: self-managed, capacity: spot, spotMaxPrice: "0.10", instanceTypes: [m6i.large, m6a.large]`)
	group := plantest.One(t, p, typeAutoScalingGroup, "extra")
	assert.Subset(t, group.Input("mixedInstancesPolicy.instancesDistribution"), map[string]any{
		"onDemandPercentageAboveBaseCapacity": 0.0, "spotAllocationStrategy": "price-capacity-optimized", "spotMaxPrice": "0.10",
	})
	assert.Regexp(t, `^\d+$`, group.Input("mixedInstancesPolicy.launchTemplate.launchTemplateSpecification.version"))
	assert.Equal(t, []any{"AZRebalance"}, group.Input("suspendedProcesses"))
	entry := plantest.One(t, p, typeEntry, "extra")
	assert.Equal(t, "EC2_LINUX", entry.Input("type"))
	assert.True(t, p.Waits(group, entry))
}

func TestARefreshStaysWithinMaxUnavailable(t *testing.T) {
	for limit, minHealthy := range map[string]float64{"1": 90, "3": 70, "20": 0, `"25%"`: 75} {
		p, _ := planGroup(t, "kind: self-managed, instanceTypes: [m6i.large], update: {maxUnavailable: "+limit+"}")
		assert.Equal(t, minHealthy, plantest.One(t, p, typeAutoScalingGroup, "extra").Input("instanceRefresh.preferences.minHealthyPercentage"), limit)
	}
}

func TestOnDemandTypesKeepTheirPriority(t *testing.T) {
	p, _ := planGroup(t, "instanceTypes: [m7i.large, m6i.large]")
	assert.Equal(t, []any{"m7i.large", "m6i.large"}, plantest.One(t, p, typeNodeGroup, "extra").Input("instanceTypes"))
}

func TestGroupsThatShareARoleShareItsEntry(t *testing.T) {
	const group = `{kind: self-managed, instanceTypes: [m6i.large], size: {min: 1, max: 2}, roleArn: "arn:aws:iam::111122223333:role/nodes"}`
	p := plantest.Run(t, stackWith(oneGroup+"\n    one: "+group+"\n    two: "+group))
	entry := plantest.One(t, p, typeEntry, "role/nodes")
	assert.True(t, p.Waits(entry, plantest.One(t, p, "aws:ssm/parameter:Parameter", "role/nodes")))
	require.Len(t, p.OfType(typeAutoScalingGroup), 2)
	for _, group := range p.OfType(typeAutoScalingGroup) {
		assert.True(t, p.Waits(group, entry))
	}
}

func TestSSHOpensOnlyItsOwnGroup(t *testing.T) {
	p, template := planGroup(t, "instanceTypes: [m6i.large], placement: public, ssh: {keyName: ops, allowFrom: [10.8.0.0/16]}")
	rule := plantest.One(t, p, typeIngressRule, "ssh")
	assert.Subset(t, rule.Inputs, map[string]any{"fromPort": 22.0, "toPort": 22.0, "cidrIpv4": "10.8.0.0/16"})
	assert.Equal(t, []any{p.Outputs["clusterSecurityGroupId"], rule.Input("securityGroupId")}, template.Input("networkInterfaces.0.securityGroups"))
	assert.Equal(t, "true", template.Input("networkInterfaces.0.associatePublicIpAddress"))
	assert.Nil(t, template.Input("vpcSecurityGroupIds"))
	assert.Len(t, plantest.One(t, p, typeLaunchTemplate, "core").Input("vpcSecurityGroupIds"), 1)
}

func TestTheAutoscalerOwnsTheSizeUntilTheLimitsChange(t *testing.T) {
	first := plantest.Run(t, stackWith(oneGroup))
	ignored := func(sections string) []string {
		return plantest.One(t, plantest.Run(t, stackWith(sections), plantest.After(first)), typeNodeGroup, "").IgnoreChanges
	}
	assert.Equal(t, []string{"scalingConfig.desiredSize"}, ignored(oneGroup))
	assert.Empty(t, ignored(strings.Replace(oneGroup, "max: 4", "max: 5", 1)))
	assert.Empty(t, ignored(strings.Replace(oneGroup, "size:", "autoscale: false, size:", 1)))
}

func TestAPublicKeyIsImportedWithoutItsComment(t *testing.T) {
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINdamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea"
	p, template := planGroup(t, "instanceTypes: [m6i.large], ssh: {publicKey: "+key+" me, allowFrom: [10.8.0.0/16]}")
	pair := plantest.One(t, p, "aws:ec2/keyPair:KeyPair", "")
	assert.Equal(t, key, pair.Input("publicKey"))
	assert.Equal(t, pair.Input("keyName"), template.Input("keyName"))
	assert.True(t, p.Waits(template, pair))
}
