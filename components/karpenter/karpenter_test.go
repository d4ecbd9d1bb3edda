package karpenter_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan/plantest"
)

const (
	releaseType = "kubernetes:helm.sh/v3:Release"

	cluster = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.36"}
`
	withNodes = cluster + "  keelson:nodeGroups: {core: {instanceTypes: [m7g.large], size: {min: 2, max: 4}}}\n"
	onePool   = "  keelson:karpenter: {pools: {general: {}}}\n"
)

func TestPoolsAreRemovedBeforeAllThatTheirNodesNeed(t *testing.T) {
	p := plantest.Run(t, withNodes+onePool)
	pools := plantest.One(t, p, releaseType, "pools")
	needed := regexp.MustCompile(`^aws:ec2/(route:|natGateway)|^aws:eks/(nodeGroup|addon)`)
	ours := regexp.MustCompile(`keelson:karpenter:Karpenter.*\$(aws|kubernetes):`)
	for _, resource := range p.Resources {
		if (ours.MatchString(resource.URN) || needed.MatchString(resource.Type)) && resource.URN != pools.URN && resource.Type != "aws:cloudwatch/eventTarget:EventTarget" {
			assert.True(t, p.Waits(pools, resource), resource.URN)
		}
	}
	assert.True(t, p.Waits(plantest.One(t, p, releaseType, "controller"), plantest.One(t, p, releaseType, "crd")))
	assert.Equal(t, "./.keelson/manifests", pools.Input("chart"), "nothing in the state depends on the machine")
}

func TestControllerRoleIsNarrowedToTheCluster(t *testing.T) {
	p := plantest.Run(t, withNodes+"  keelson:karpenter: {pools: {general: {}, data: {disk: {kmsKey: alias/data}}}}")
	text := plantest.One(t, p, "aws:iam/rolePolicy:RolePolicy", "karpenter").Input("policy").(string)
	assert.Less(t, len(text), 10240, "IAM's limit for a role's inline policies")
	var document struct{ Statement []map[string]any }
	require.NoError(t, json.Unmarshal([]byte(text), &document))
	statements := map[any]map[string]any{}
	for _, statement := range document.Statement {
		statements[statement["Sid"]] = statement
	}

	for _, sid := range []string{"Create", "TagNew", "LaunchFromOwnTemplates", "NameOwnInstances", "DeleteOwn"} {
		assert.Regexp(t, `Tag/kubernetes.io/cluster/shop:owned`, statements[sid]["Condition"], sid)
	}
	assert.Equal(t, p.Outputs["karpenterNodeRoleArn"], statements["PassNodeRole"]["Resource"])
	assert.Equal(t, p.Outputs["keyArn"], statements["DiskKeys"]["Resource"])
	assert.Regexp(t, `kms:ViaService:ec2.eu-west-1.amazonaws.com`, statements["DiskKeys"]["Condition"])
	assert.Regexp(t, `kms:ResourceAliases:alias/data`, statements["DiskKeysByAlias"]["Condition"])
	assert.ElementsMatch(t, []string{"iam:GetInstanceProfile", "iam:ListInstanceProfiles", "iam:PassRole", "iam:CreateServiceLinkedRole"},
		regexp.MustCompile(`iam:(Get|List|PassRole|Create|Add|Delete|Remove|Tag)\w*`).FindAllString(text, -1))
}

func TestQueueIsEncryptedAndOpenOnlyToItsRules(t *testing.T) {
	p := plantest.Run(t, withNodes+onePool)
	assert.Equal(t, true, plantest.One(t, p, "aws:sqs/queue:Queue", "").Input("sqsManagedSseEnabled"))
	var document struct {
		Statement []struct {
			Effect    string
			Condition map[string]map[string]any
		}
	}
	require.NoError(t, json.Unmarshal([]byte(plantest.One(t, p, "aws:sqs/queuePolicy:QueuePolicy", "").Input("policy").(string)), &document))
	require.Len(t, document.Statement, 2)
	assert.Len(t, document.Statement[0].Condition["ArnEquals"]["aws:SourceArn"], 2)
	assert.Equal(t, "Deny", document.Statement[1].Effect)
	assert.Equal(t, "false", document.Statement[1].Condition["Bool"]["aws:SecureTransport"])
}

func TestControllerHasAsManyReplicasAsFit(t *testing.T) {
	tests := []struct {
		name, compute string
		replicas      float64
	}{
		{"two nodes", "nodeGroups: {a: {instanceTypes: [m7g.large], size: {min: 2, max: 2}, taints: [{key: CriticalAddonsOnly, effect: NoSchedule}]}}", 2},
		{"one node", "nodeGroups: {a: {instanceTypes: [m7g.large], size: {min: 1, max: 2}}}", 1},
		{"the second node is tainted", `nodeGroups: {a: {instanceTypes: [m7g.large], size: {min: 1, max: 1}},
    b: {instanceTypes: [m7g.large], size: {min: 1, max: 1}, taints: [{key: team, effect: NoSchedule}]}}`, 1},
		{"Fargate", "fargateProfiles: {system: {selectors: [{namespace: kube-system}]}}", 2},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := plantest.Run(t, cluster+onePool+"  keelson:"+test.compute)
			assert.Equal(t, test.replicas, plantest.One(t, p, releaseType, "controller").Input("values.replicas"))
		})
	}
}

func TestCoreDNSWaitsForThePoolsWhenItHasNowhereElse(t *testing.T) {
	p := plantest.Run(t, cluster+onePool+`
  keelson:fargateProfiles: {karpenter: {selectors: [{namespace: karpenter}]}}
  keelson:charts: {karpenter: {namespace: karpenter}}
`)
	pools := plantest.One(t, p, releaseType, "pools")
	assert.True(t, p.Waits(plantest.One(t, p, "aws:eks/addon:Addon", "coredns"), pools))
	assert.True(t, p.Waits(pools, plantest.One(t, p, "aws:eks/addon:Addon", "vpc-cni")))
	assert.Equal(t, "Default", plantest.One(t, p, releaseType, "controller").Input("values.dnsPolicy"))
}

func TestMovingTheControllerLeavesThePools(t *testing.T) {
	p := plantest.Run(t, withNodes+onePool+"  keelson:charts: {karpenter: {namespace: karpenter}}")
	for release, namespace := range map[string]string{"controller": "karpenter", "pools": "kube-system", "crd": "kube-system"} {
		assert.Equal(t, namespace, plantest.One(t, p, releaseType, release).Input("namespace"), release)
	}
}

func TestDefinitionsAreKeptAndLeftToAutoMode(t *testing.T) {
	alone := plantest.Run(t, withNodes+onePool)
	definitions := plantest.One(t, alone, releaseType, "crd")
	assert.Subset(t, definitions.Inputs, map[string]any{"chart": "oci://public.ecr.aws/karpenter/karpenter-crd", "version": "1.14.1"})
	assert.Equal(t, map[string]any{"helm.sh/resource-policy": "keep"}, definitions.Input("values.additionalAnnotations"))
	assert.Equal(t, true, plantest.One(t, alone, releaseType, "controller").Input("skipCrds"))

	beside := plantest.Run(t, withNodes+onePool+"  keelson:autoMode: {nodePools: [system]}")
	assert.Len(t, beside.OfType(releaseType), len(alone.OfType(releaseType))-1)
	assert.Equal(t, false, plantest.One(t, beside, releaseType, "controller").Input("skipCrds"))
}
