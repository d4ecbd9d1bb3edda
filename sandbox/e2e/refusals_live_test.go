package e2e

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/sandbox/harness"
)

const stackToChange = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.36", protect: false}
  keelson:network: {zones: 3}
  keelson:fargateProfiles: {jobs: {selectors: [{namespace: jobs}]}}
  keelson:autoMode: {nodePools: [system]}
  keelson:access:
    entries:
      team: {principalArn: role/team, policies: [{name: view}]}
  keelson:nodeGroups:
    core: {instanceTypes: [m5.large], size: {min: 2, max: 4}, autoscale: false}
    pinned: {instanceTypes: [m5.large], size: {min: 1, max: 2}, autoscale: false, image: {release: 1.36.2-20261201}}
    own: {kind: self-managed, instanceTypes: [m5.large], size: {min: 1, max: 2}, autoscale: false}
` + withoutCharts

func TestRefusalsFromTheLiveCluster(t *testing.T) {
	t.Parallel()
	box, ctx := harness.New(t), t.Context()
	box.Account.SetControlPlanes(false)
	made(box.Account.NewRole(ctx, "team"))(t)
	s := box.Stack("live", stackToChange)
	s.Up()
	deployed, outputs := s.File(), s.Outputs()
	change := func(name string, steps func(t *testing.T, s *harness.Stack)) {
		t.Run(name, func(t *testing.T) {
			s.For(t).WriteFile("Pulumi.live.yaml", deployed)
			steps(t, s.For(t))
		})
	}
	clusters := eks.NewFromConfig(box.AWS())
	nodeRole := made(box.Account.NewServiceRole(ctx, "nodes", "ec2.amazonaws.com"))(t)
	made(clusters.CreateAccessEntry(ctx, &eks.CreateAccessEntryInput{ClusterName: aws.String("shop"), PrincipalArn: &nodeRole, Type: aws.String("EC2_LINUX")}))(t)

	change("writing down what is live changes nothing", func(t *testing.T, s *harness.Stack) {
		live := made(clusters.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: aws.String("shop")}))(t).Cluster
		box.Account.PublishImages()
		s.Set("keelson:cluster.serviceCidr", *live.KubernetesNetworkConfig.ServiceIpv4Cidr)
		s.Set("keelson:cluster.subnetIds", outputs.Strings("privateSubnetIds"))
		s.Set("keelson:network.zones", []string{"eu-west-1c", "eu-west-1a", "eu-west-1b"})
		assert.Empty(t, requireAcceptance(t, box, s).Summary())
	})

	change("what a cluster keeps for life", func(t *testing.T, s *harness.Stack) {
		made(iam.NewFromConfig(box.AWS()).CreateOpenIDConnectProvider(ctx, &iam.CreateOpenIDConnectProviderInput{
			Url: aws.String(outputs.String("oidcIssuer")), ClientIDList: []string{"sts.amazonaws.com"},
		}))(t)
		s.Set("keelson:identities.app", harness.YAML(`{namespace: shop, serviceAccount: app, via: irsa, policyArns: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]}`))
		s.Set("keelson:cluster.encryption.keyArn", *made(kms.NewFromConfig(box.AWS()).CreateKey(ctx, &kms.CreateKeyInput{}))(t).KeyMetadata.Arn)
		s.Set("keelson:cluster.roleArn", made(box.Account.NewServiceRole(ctx, "control", "eks.amazonaws.com"))(t))
		s.Set("keelson:cluster.serviceCidr", "192.168.0.0/20")
		s.Set("keelson:network", harness.YAML(`{cidr: 10.1.0.0/16, zones: 2}`))
		s.Set("keelson:access.authenticationMode", "api-and-config-map")
		s.Set("keelson:access.entries.nodes.principalArn", nodeRole)
		s.Set("keelson:access.entries.nodes.groups", []string{"readers"})
		s.Unset("keelson:autoMode")
		made(ec2.NewFromConfig(box.AWS()).CreateNetworkInterface(ctx, &ec2.CreateNetworkInterfaceInput{
			SubnetId: &outputs.Strings("privateSubnetIds")[2], Description: aws.String("ELB app/shop/0123456789abcdef"),
		}))(t)
		requireRefusal(t, box, s,
			"error oidc-provider-exists identities",
			"error key-changed cluster.encryption.keyArn",
			"error cluster-role-changed cluster.roleArn",
			"error service-range-changed cluster.serviceCidr",
			"error vpc-changed network.cidr",
			"error control-plane-zones network.zones",
			"error authentication-reversed access.authenticationMode",
			"error access-entry-exists access.entries.nodes.principalArn",
			"error auto-mode-removed autoMode",
			"error subnet-in-use network.zones",
			"warning node-replacement nodeGroups.pinned",
			"warning node-replacement nodeGroups.core",
			"warning fargate-pods-deleted fargateProfiles.jobs",
			"warning egress-address-released network.zones",
		)
	})

	change("what nodes cannot do, and what goes with a switch", func(t *testing.T, s *harness.Stack) {
		// What a Karpenter pool leaves, which saves this test a control plane to install one in.
		poolRecord := "/keelson/shop/karpenter/general/release"
		s.Set("keelson:nodeGroups.core.image.release", "1.36.1-20261103")
		s.Set("keelson:nodeGroups.pinned.disk.sizeGiB", 80)
		s.Set("keelson:nodeGroups.own.roleArn", made(box.Account.NewServiceRole(ctx, "other-nodes", "ec2.amazonaws.com"))(t))
		s.Set("keelson:autoMode", harness.YAML(`{enabled: false}`))
		s.Set("keelson:addons.kube-proxy.enabled", false)
		made(ssm.NewFromConfig(box.AWS()).PutParameter(ctx, &ssm.PutParameterInput{Name: &poolRecord, Type: "String", Value: aws.String("al2023 1.36 1.36.2-20261201")}))(t)
		defer func() {
			made(ssm.NewFromConfig(box.AWS()).DeleteParameter(ctx, &ssm.DeleteParameterInput{Name: &poolRecord}))(t)
		}()
		result := requireRefusal(t, box, s,
			"error image-lowered nodeGroups.core.image.release",
			"error pin-lost nodeGroups.pinned.image.release",
			"warning node-roll nodeGroups.pinned",
			"error nodes-cut-off nodeGroups.own.roleArn",
			"warning node-roll nodeGroups.own",
			"warning auto-mode-off autoMode.enabled",
			"warning addon-removed addons.kube-proxy",
			"warning essential-addon addons.kube-proxy.enabled",
			"warning pool-removed karpenter.pools.general",
		)
		assert.Contains(t, result.Warnings(), "a change of disk rolls the group's 1 running node.")
	})

	change("back a version, to another family and VPC", func(t *testing.T, s *harness.Stack) {
		s.Set("keelson:cluster.version", "1.35")
		s.Set("keelson:cluster.ipFamily", "ipv6")
		s.Unset("keelson:nodeGroups.pinned")
		s.Set("keelson:network", harness.YAML(`{existing: {subnetTags: {scope: private}, vpcId: `+made(box.Account.NewNetwork(ctx, 2))(t).VPC+`}}`))
		requireRefusal(t, box, s,
			"error version-lowered cluster.version",
			"error ip-family-changed cluster.ipFamily",
			"error vpc-changed network.existing.vpcId",
			"warning node-group-removed nodeGroups.pinned",
		)
	})

	change("another name", func(t *testing.T, s *harness.Stack) {
		s.Set("keelson:cluster.name", "store")
		assert.Contains(t, requireRefusal(t, box, s, "error cluster-renamed cluster.name").Errors(), `to "shop"`)
	})

	change("giving the cluster up", func(t *testing.T, s *harness.Stack) {
		s.Set("keelson:cluster", harness.YAML(`{name: shop, existing: true}`))
		s.Unset("keelson:network")
		s.Unset("keelson:autoMode")
		s.Unset("keelson:fargateProfiles")
		requireRefusal(t, box, s, "error cluster-disowned cluster.existing", "warning fargate-pods-deleted fargateProfiles.jobs")
	})

	change("a waiver lets one error through", func(t *testing.T, s *harness.Stack) {
		s.Set("keelson:access.authenticationMode", "api-and-config-map")
		s.Set("keelson:waivers", harness.YAML(`[{rule: authentication-reversed, path: access, reason: an emergency}]`))
		result := requireAcceptance(t, box, s, "warning authentication-reversed access.authenticationMode")
		assert.Equal(t, []string{"update aws:eks/cluster:Cluster keelson"}, result.Summary())
	})

	t.Run("a second stack", func(t *testing.T) {
		guest := box.Stack("guest", `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.36"}
  keelson:nodeGroups:
    extra: {kind: self-managed, instanceTypes: [m5.large], size: {min: 2, max: 2}, autoscale: false, roleArn: "`+nodeRole+`"}
  keelson:addons: {coredns: {enabled: true}}
`+withoutCharts).For(t)
		requireRefusal(t, box, guest, "error cluster-exists cluster.name")

		made(clusters.DeleteAddon(ctx, &eks.DeleteAddonInput{ClusterName: aws.String("shop"), AddonName: aws.String("kube-proxy"), Preserve: true}))(t)
		guest.Set("keelson:addons.kube-proxy.enabled", true)
		guest.Set("keelson:cluster", harness.YAML(`{name: shop, existing: true, version: "1.37"}`))
		requireRefusal(t, box, guest,
			"error cluster-unsuited cluster.version",
			"error addon-exists addons.coredns",
			"warning addon-takeover addons.kube-proxy",
			"error access-entry-exists nodeGroups.extra.accessEntry",
		)

		guest.Set("keelson:cluster", harness.YAML(`{name: shoop, existing: true}`))
		requireRefusal(t, box, guest, "error cluster-not-found cluster.name")
	})
}
