package charts_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

const withController = withNodes + "  keelson:charts: {aws-load-balancer-controller: {}}\n"

type statement struct {
	Sid              string
	Action, Resource any
	Condition        map[string]map[string]any
}

func policyOf(t *testing.T, p *plan.Plan, chart string) (text string, statements []statement) {
	text = plantest.One(t, p, "aws:iam/rolePolicy:RolePolicy", chart).Input("policy").(string)
	var document struct{ Statement []statement }
	require.NoError(t, json.Unmarshal([]byte(text), &document))
	return text, document.Statement
}

func (s statement) writes() bool {
	actions, isList := s.Action.([]any)
	if !isList {
		actions = []any{s.Action}
	}
	reads := regexp.MustCompile(`:(Describe|Get|List)`)
	return slices.ContainsFunc(actions, func(action any) bool { return !reads.MatchString(action.(string)) })
}

func TestBuiltInChartsNeedNoValuesFolder(t *testing.T) {
	p := plantest.Run(t, withController+"  keelson:tags: {team: a}")
	autoscaler, controller := release(t, p, "cluster-autoscaler"), release(t, p, "aws-load-balancer-controller")
	assert.Equal(t, "eu-west-1", autoscaler.Input("values.awsRegion"))
	assert.Equal(t, map[string]any{"clusterName": "shop", "tags": []any{"keelson/autoscale=shop"}}, autoscaler.Input("values.autoDiscovery"))
	assert.Equal(t, "cluster-autoscaler", autoscaler.Input("values.rbac.serviceAccount.name"))
	assert.Equal(t, 10251.0, release(t, p, "metrics-server").Input("values.containerPort"))
	assert.Subset(t, controller.Input("values"), map[string]any{
		"clusterName": "shop", "region": "eu-west-1", "vpcId": p.Outputs["vpcId"], "keepTLSSecret": true,
		"defaultTags": map[string]any{"team": "a", "keelson/cluster": "shop"},
	})
}

func TestAutoscalerResizesOnlyGroupsWithOurTag(t *testing.T) {
	_, statements := policyOf(t, plantest.Run(t, withNodes), "cluster-autoscaler")
	writes := slices.DeleteFunc(statements, func(s statement) bool { return !s.writes() })
	require.Len(t, writes, 1)
	assert.Equal(t, map[string]map[string]any{"StringEquals": {"aws:ResourceTag/keelson/autoscale": "shop"}}, writes[0].Condition)
}

func TestLoadBalancerControllerWritesOnlyToThisCluster(t *testing.T) {
	text, statements := policyOf(t, plantest.Run(t, withController), "aws-load-balancer-controller")
	assert.Less(t, len(text), 10240, "IAM's limit for a role's inline policies")
	byResourceAlone := map[string]string{
		"CreateGroupsInVPC": `:vpc/vpc-\w+$`, "ServiceRole": `/elasticloadbalancing.amazonaws.com/\*$`, "UseWebACLs": `:regional/webacl/\*$`,
	}
	for _, s := range statements {
		if pattern, named := byResourceAlone[s.Sid]; named {
			assert.Regexp(t, pattern, s.Resource, s.Sid)
		} else if s.writes() {
			assert.Regexp(t, `Tag/(elbv2.k8s.aws/cluster:shop|kubernetes.io/cluster/shop:false)`, s.Condition, s.Sid)
		}
	}
}

func TestShieldRightsFollowItsSwitch(t *testing.T) {
	text, _ := policyOf(t, plantest.Run(t, withNodes+"  keelson:charts: {aws-load-balancer-controller: {values: {enableShield: true}}}"),
		"aws-load-balancer-controller")
	assert.Contains(t, text, "shield:CreateProtection")
}

func TestRoleFollowsARenamedServiceAccount(t *testing.T) {
	p := plantest.Run(t, withNodes+"  keelson:charts: {cluster-autoscaler: {namespace: ops, values: {rbac: {serviceAccount: {name: scaler}}}}}")
	assert.Subset(t, plantest.One(t, p, "aws:eks/podIdentityAssociation:PodIdentityAssociation", "cluster-autoscaler").Inputs,
		map[string]any{"namespace": "ops", "serviceAccount": "scaler"})
}

func TestAChartOnFargateGetsIRSA(t *testing.T) {
	p := plantest.Run(t, withController+`
  keelson:fargateProfiles:
    system: {selectors: [{namespace: kube-system, labels: {app.kubernetes.io/instance: cluster-autoscaler}}]}
`)
	assert.Contains(t, release(t, p, "cluster-autoscaler").Input("values.rbac.serviceAccount.annotations"), "eks.amazonaws.com/role-arn")
	assert.Nil(t, release(t, p, "aws-load-balancer-controller").Input("values.serviceAccount.annotations"))
	assert.Equal(t, map[string]any{"keelson/credentials": "irsa", "keelson/kubernetes-version": "1.36"},
		release(t, p, "cluster-autoscaler").Input("values.podAnnotations"), "an upgrade restarts it on the new kubelet")
	assert.NotContains(t, release(t, p, "aws-load-balancer-controller").Input("values.podAnnotations"), "keelson/kubernetes-version")
	var associated []any
	for _, association := range p.OfType("aws:eks/podIdentityAssociation:PodIdentityAssociation") {
		associated = append(associated, association.Input("serviceAccount"))
	}
	assert.ElementsMatch(t, []any{"aws-node", "aws-load-balancer-controller"}, associated)
}

func TestWithoutEgress(t *testing.T) {
	p := plantest.Run(t, withController+`
  keelson:network: {egress: none}
  keelson:mirror: {charts: "https://mirror.example", images: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/mirror}
`)
	autoscaler, controller := release(t, p, "cluster-autoscaler"), release(t, p, "aws-load-balancer-controller")
	assert.Equal(t, "111122223333.dkr.ecr.eu-west-1.amazonaws.com/mirror/registry.k8s.io/autoscaling/cluster-autoscaler",
		autoscaler.Input("values.image.repository"))
	assert.Equal(t, true, autoscaler.Input("values.extraArgs.aws-use-static-instance-list"))
	assert.Subset(t, controller.Input("values"), map[string]any{"enableShield": false, "enableWaf": false, "enableWafv2": false})
}
