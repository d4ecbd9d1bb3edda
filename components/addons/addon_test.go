package addons_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/internal/plan/plantest"
)

const (
	addonType       = "aws:eks/addon:Addon"
	associationType = "aws:eks/podIdentityAssociation:PodIdentityAssociation"
	attachmentType  = "aws:iam/rolePolicyAttachment:RolePolicyAttachment"
	inlineType      = "aws:iam/rolePolicy:RolePolicy"

	withNodes = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.36"}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 2, max: 4}}
`
)

func TestOrderAroundTheNodes(t *testing.T) {
	p := plantest.Run(t, withNodes)
	nodes := plantest.One(t, p, "aws:eks/nodeGroup:NodeGroup", "core")
	for _, name := range []string{"vpc-cni", "kube-proxy", "eks-pod-identity-agent"} {
		assert.True(t, p.Waits(nodes, plantest.One(t, p, addonType, name)), name)
	}
	assert.True(t, p.Waits(plantest.One(t, p, addonType, "coredns"), nodes))
}

func TestTheCNIHasItsOwnRole(t *testing.T) {
	p := plantest.Run(t, withNodes)
	cni, rights := plantest.One(t, p, addonType, "vpc-cni"), plantest.One(t, p, attachmentType, "AmazonEKS_CNI_Policy")
	assert.Contains(t, rights.Name, "kube-system/aws-node")
	assert.True(t, p.Waits(cni, rights))
	assert.True(t, p.Waits(cni, plantest.One(t, p, associationType, "aws-node")))
}

func TestAnExistingClusterKeepsItsCNIAndTheRoleOfIt(t *testing.T) {
	for stack, kept := range map[string]bool{
		withNodes: false,
		`config: {"aws:region": eu-west-1, "keelson:cluster": {name: legacy, existing: true},
  "keelson:addons": {vpc-cni: {}, eks-pod-identity-agent: {}}}`: true,
	} {
		p := plantest.Run(t, stack)
		assert.Equal(t, kept, plantest.One(t, p, addonType, "vpc-cni").Input("preserve"))
		assert.Equal(t, kept, plantest.One(t, p, "keelson:identity:Identity", "aws-node").RetainOnDelete)
	}
}

func TestValues(t *testing.T) {
	tests := []struct{ name, config, addon, want string }{
		{"tags reach the CNI's interfaces", "keelson:tags: {team: a}", "vpc-cni",
			`{"env": {"ADDITIONAL_ENI_TAGS": "{\"keelson/cluster\":\"shop\",\"team\":\"a\"}"}}`},
		{"prefix delegation, and a null", "keelson:network: {prefixDelegation: true}\n  keelson:addons: {vpc-cni: {values: {env: {ADDITIONAL_ENI_TAGS: null}}}}",
			"vpc-cni", `{"env": {"ENABLE_PREFIX_DELEGATION": "true"}}`},
		{"none are sent as empty, to clear the last ones", "", "coredns", `{}`},
		{"CoreDNS on Fargate", "keelson:fargateProfiles: {dns: {selectors: [{namespace: kube-system, labels: {k8s-app: kube-dns}}]}}",
			"coredns", `{"computeType": "Fargate", "podAnnotations": {"keelson/kubernetes-version": "1.36"}}`},
		{"tags reach volumes", "keelson:addons: {aws-ebs-csi-driver: {values: {controller: {replicaCount: 1}}}}", "aws-ebs-csi-driver",
			`{"controller": {"replicaCount": 1, "extraVolumeTags": {"keelson/cluster": "shop"}}}`},
		{"zone filters join a list of flags", "keelson:addons: {external-dns: {hostedZoneIds: [Z2B, Z1A], values: {extraArgs: [--dry-run]}}}", "external-dns",
			`{"txtOwnerId": "shop", "extraArgs": ["--dry-run", "--zone-id-filter=Z1A", "--zone-id-filter=Z2B"]}`},
		{"zone filters join a map of flags", "keelson:addons: {external-dns: {hostedZoneIds: [Z1A], values: {extraArgs: {interval: 5m}}}}", "external-dns",
			`{"txtOwnerId": "shop", "extraArgs": {"interval": "5m", "zone-id-filter": ["Z1A"]}}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			addon := plantest.One(t, plantest.Run(t, withNodes+"  "+test.config), addonType, test.addon)
			assert.JSONEq(t, test.want, addon.Input("configurationValues").(string))
		})
	}
}

func TestExternalDNSChangesOnlyItsZones(t *testing.T) {
	p := plantest.Run(t, withNodes+"  keelson:addons: {external-dns: {hostedZoneIds: [Z1A]}}")
	assert.JSONEq(t, `{"Version": "2012-10-17", "Statement": [
		{"Sid": "FindZones", "Effect": "Allow", "Action": "route53:ListHostedZones", "Resource": "*"},
		{"Sid": "ChangeRecords", "Effect": "Allow", "Resource": "arn:aws:route53:::hostedzone/Z1A",
		 "Action": ["route53:ChangeResourceRecordSets", "route53:ListResourceRecordSets", "route53:ListTagsForResources"]}]}`,
		plantest.One(t, p, inlineType, "external-dns").Input("policy").(string))
}

func TestAnUnknownAddonGetsARoleFromItsPolicy(t *testing.T) {
	p := plantest.Run(t, withNodes+`
  keelson:addons:
    aws-mountpoint-s3-csi-driver:
      serviceAccount: s3-csi-driver-sa
      via: irsa
      policy: {Statement: [{Effect: Allow, Action: "s3:ListBucket", Resource: "arn:aws:s3:::data"}]}
`)
	addon := plantest.One(t, p, addonType, "mountpoint")
	assert.NotEmpty(t, addon.Input("serviceAccountRoleArn"))
	assert.Nil(t, addon.Input("configurationValues"))
	assert.Contains(t, plantest.One(t, p, inlineType, "mountpoint").Input("policy"), "s3:ListBucket")
}

func TestManagedPoliciesFollowThePartition(t *testing.T) {
	p := plantest.Run(t, strings.Replace(withNodes, "eu-west-1", "us-gov-west-1", 1)+"  keelson:addons: {aws-efs-csi-driver: {}}")
	assert.Equal(t, "arn:aws-us-gov:iam::aws:policy/service-role/AmazonEFSCSIDriverPolicy",
		plantest.One(t, p, attachmentType, "efs").Input("policyArn"))
}

func TestVolumesAreEncryptedButNotWithTheStacksKey(t *testing.T) {
	const releaseType = "kubernetes:helm.sh/v3:Release"
	p := plantest.Run(t, withNodes+"  keelson:addons: {aws-ebs-csi-driver: {}}")
	class := plantest.One(t, p, releaseType, "default-storage-class")
	assert.Equal(t, map[string]any{"type": "gp3", "encrypted": "true"}, class.Input("values.objects.StorageClass.gp3.parameters"))

	without := plantest.Run(t, withNodes+"  keelson:addons: {aws-ebs-csi-driver: {defaultStorageClass: false}}")
	assert.Len(t, without.OfType(releaseType), len(p.OfType(releaseType))-1)
}
