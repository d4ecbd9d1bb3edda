package components_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

func TestOrder(t *testing.T) {
	p := plantest.RunFile(t, prodStack)
	one := func(token, name string) plan.Resource { return plantest.One(t, p, token, name) }
	cluster, system, batch := one(typeCluster, ""), one(typeNodeGroup, "system"), one(typeNodeGroup, "batch")
	nat, route := one("aws:ec2/natGateway:NatGateway", "eu-west-1b"), one("aws:ec2/route:Route", "private/eu-west-1b")
	coreDNS, autoscaler := one(typeAddon, "coredns"), one(typeRelease, "cluster-autoscaler")

	for _, c := range []struct{ later, earlier plan.Resource }{
		{cluster, one(typeAttachment, "AmazonEKSClusterPolicy")},
		{cluster, one("aws:cloudwatch/logGroup:LogGroup", "")},
		{system, one(typeAttachment, "system/aws/policy/AmazonEKSWorkerNodePolicy")},
		{system, route},
		{system, one(typeAddon, "vpc-cni")},
		{system, one(typeAddon, "kube-proxy")},
		{system, one(typeAddon, "eks-pod-identity-agent")},
		{one(typeFargateProfile, ""), route},
		{coreDNS, system},
		{autoscaler, coreDNS},
		{autoscaler, one(typePolicyAssociation, "AmazonEKSClusterAdminPolicy")},
	} {
		assert.True(t, p.Waits(c.later, c.earlier), "%s must wait for %s", c.later.Name, c.earlier.Name)
	}
	for _, pair := range [][2]plan.Resource{{cluster, nat}, {system, batch}, {system, one(typeFargateProfile, "")}} {
		assert.False(t, p.Waits(pair[0], pair[1]) || p.Waits(pair[1], pair[0]), "%s and %s must build side by side", pair[0].Name, pair[1].Name)
	}
}

func TestTheGuardComesBeforeEverythingInADestroy(t *testing.T) {
	for _, file := range []string{prodStack, everythingStack} {
		p := plantest.RunFile(t, file)
		guard := plantest.One(t, p, typeGuard, "")
		for _, resource := range p.Resources {
			if strings.HasPrefix(resource.Type, "aws:") || strings.HasPrefix(resource.Type, "kubernetes:") {
				assert.True(t, p.Waits(guard, resource), resource.URN)
			}
		}
	}
}

func TestProtection(t *testing.T) {
	for file, want := range map[string][]string{prodStack: {typeCluster, "aws:kms/key:Key", typeGuard}, devStack: nil} {
		var protected []string
		for _, resource := range plantest.RunFile(t, file).Resources {
			if resource.Protect {
				protected = append(protected, resource.Type)
			}
		}
		assert.ElementsMatch(t, want, protected, file)
	}
}

func TestOrderAndKeysInTheConfigChangeNothing(t *testing.T) {
	first := plantest.Run(t, stackWith(`
  keelson:access:
    admins: [role/a, role/b]
    entries:
      team: {principalArn: role/team, groups: [a, b], policies: [{name: view}, {name: edit, namespaces: [a, b]}]}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 1, max: 3}}
    spot:
      capacity: spot
      instanceTypes: [c6a.xlarge, c6i.xlarge]
      size: {min: 0, max: 3}
      taints: [{key: a, effect: NoSchedule}, {key: b, effect: NoExecute}]
  keelson:fargateProfiles:
    jobs: {selectors: [{namespace: a}, {namespace: b}]}
  keelson:identities:
    uploader: {namespace: shop, serviceAccount: uploader, policyArns: ["arn:aws:iam::aws:policy/A", "arn:aws:iam::aws:policy/B"]}`))
	second := plantest.Run(t, stackWith(`
  keelson:access:
    admins: [role/b, role/a]
    entries:
      renamed: {principalArn: role/team, groups: [b, a], policies: [{name: edit, namespaces: [b, a]}, {name: view}]}
  keelson:nodeGroups:
    spot:
      capacity: spot
      instanceTypes: [c6i.xlarge, c6a.xlarge]
      size: {min: 0, max: 3}
      taints: [{key: b, effect: NoExecute}, {key: a, effect: NoSchedule}]
    core: {instanceTypes: [m7g.large], size: {min: 1, max: 3}}
  keelson:fargateProfiles:
    jobs: {selectors: [{namespace: b}, {namespace: a}]}
  keelson:identities:
    renamed: {namespace: shop, serviceAccount: uploader, policyArns: ["arn:aws:iam::aws:policy/B", "arn:aws:iam::aws:policy/A"]}`))
	assert.Equal(t, inputsByURN(first), inputsByURN(second))
}

func TestEveryRoleHasTheBoundaryAndEverythingTheTags(t *testing.T) {
	const boundary = "arn:aws:iam::aws:policy/PowerUserAccess"
	p := plantest.Run(t, stackWith(manyRoles+`
  keelson:access: {permissionsBoundary: "`+boundary+`"}
  keelson:tags: {owner: shop}`))
	roles := p.OfType(typeRole)
	require.Greater(t, len(roles), 10)
	for _, role := range roles {
		assert.Equal(t, boundary, role.Input("permissionsBoundary"), role.Name)
	}
	untaggable := []string{
		typeAttachment, typePolicyAssociation, "aws:iam/rolePolicy:RolePolicy", "aws:kms/alias:Alias", "aws:ec2/route:Route",
		"aws:ec2/routeTableAssociation:RouteTableAssociation", "aws:ec2/tag:Tag", "aws:autoscaling/tag:Tag",
		"aws:sqs/queuePolicy:QueuePolicy", "aws:cloudwatch/eventTarget:EventTarget",
	}
	for _, resource := range p.Resources {
		if strings.HasPrefix(resource.Type, "aws:") && !slices.Contains(untaggable, resource.Type) {
			assert.Subset(t, tagsOf(resource), map[string]any{"owner": "shop", "keelson/cluster": "shop", "keelson/stack": "keelson/test"}, resource.URN)
		}
	}
}

func TestOtherPartitions(t *testing.T) {
	for _, c := range []struct{ region, partition, ec2, logs string }{
		{"us-gov-west-1", "aws-us-gov", "ec2.amazonaws.com", "logs.us-gov-west-1.amazonaws.com"},
		{"cn-north-1", "aws-cn", "ec2.amazonaws.com.cn", "logs.cn-north-1.amazonaws.com.cn"},
	} {
		p := plantest.Run(t, strings.Replace(stackWith(manyRoles), "eu-west-1", c.region, 1))
		partitions := regexp.MustCompile(`arn:([a-z-]+):`).FindAllStringSubmatch(asJSON(t, inputsByURN(p)), -1)
		require.NotEmpty(t, partitions)
		for _, match := range partitions {
			assert.Equal(t, c.partition, match[1])
		}
		assert.Contains(t, plantest.One(t, p, typeRole, "managed/core").Input("assumeRolePolicy"), `"`+c.ec2+`"`)
		assert.Contains(t, plantest.One(t, p, typeRole, "keelson/fargate").Input("assumeRolePolicy"), `"eks-fargate-pods.amazonaws.com"`)
		assert.Contains(t, plantest.One(t, p, "aws:kms/key:Key", "").Input("policy"), `"`+c.logs+`"`)
	}
}

func TestAnExistingClusterGetsOnlyWhatIsListed(t *testing.T) {
	p := plantest.Run(t, `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: legacy, existing: true}
  keelson:nodeGroups:
    trial: {instanceTypes: [m7g.large], size: {min: 1, max: 3}, autoscale: false}`)
	var types []string
	for _, resource := range p.Resources {
		if !strings.HasPrefix(resource.Type, "keelson:") && !strings.HasPrefix(resource.Type, "pulumi:pulumi:") {
			types = append(types, resource.Type)
		}
	}
	slices.Sort(types)
	assert.ElementsMatch(t, []string{typeRole, typeAttachment, typeLaunchTemplate, typeNodeGroup, "aws:autoscaling/tag:Tag"}, slices.Compact(types))
	// That cluster's CNI may have no role of its own.
	plantest.One(t, p, typeAttachment, "AmazonEKS_CNI_Policy")
	assert.NotContains(t, p.Outputs, "adminRoleArn")
	assert.NotContains(t, p.Outputs["kubeconfig"], "--role-arn")
}

func TestEveryOutputIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/architecture.md")
	require.NoError(t, err)
	outputs := plantest.Run(t, stackWith(`
  keelson:network: {localZones: [eu-west-1-dub-1a]}
  keelson:hybridNodes: {nodeCidrs: [10.80.0.0/16]}`+manyRoles)).Outputs
	assert.Len(t, outputs, 28)
	for name := range outputs {
		assert.Contains(t, string(page), "`"+name+"`")
	}
}
