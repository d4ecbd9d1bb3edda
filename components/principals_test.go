package components_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

const typeProvider = "aws:iam/openIdConnectProvider:OpenIdConnectProvider"

type trustStatement struct {
	Principal map[string]any
	Condition map[string]map[string]string
}

func trustOf(t *testing.T, p *plan.Plan, role string) trustStatement {
	t.Helper()
	var document struct{ Statement []trustStatement }
	require.NoError(t, json.Unmarshal([]byte(plantest.One(t, p, typeRole, role).Input("assumeRolePolicy").(string)), &document))
	require.Len(t, document.Statement, 1)
	return document.Statement[0]
}

func TestWhoMayAssumeTheAdminAndViewerRoles(t *testing.T) {
	p := plantest.Run(t, stackWith(oneGroup+"\n  keelson:access: {admins: [user/ops], deployers: [role/deployer]}"))
	arn := p.Facts.Account.IAMARN
	assert.Equal(t, []any{arn("role/deployer"), arn("user/ops")}, trustOf(t, p, "keelson/admin").Principal["AWS"])
	assert.Equal(t, arn("root"), trustOf(t, p, "keelson/viewer").Principal["AWS"])

	p = plantest.Run(t, stackWith(oneGroup+"\n  keelson:access: {deployers: [role/deployer]}"))
	assert.Equal(t, []any{arn("role/deployer"), arn("root")}, trustOf(t, p, "keelson/admin").Principal["AWS"])
}

func TestViewersReadSecretsOnlyWhenAsked(t *testing.T) {
	for setting, policy := range map[string]string{"false": "AmazonEKSViewPolicy", "true": "AmazonEKSAdminViewPolicy"} {
		p := plantest.Run(t, stackWith(oneGroup+"\n  keelson:access: {viewersReadSecrets: "+setting+"}"))
		assert.Equal(t, "arn:aws:eks::aws:cluster-access-policy/"+policy, plantest.One(t, p, typePolicyAssociation, "viewer").Input("policyArn"))
	}
}

func TestTrustIsNarrowedToThisCluster(t *testing.T) {
	p := plantest.Run(t, stackWith(manyRoles))
	account := p.Facts.Account
	clusterARN := account.ARN("eks", "cluster/shop")
	var clusterRole plan.Resource
	for _, role := range p.OfType(typeRole) {
		if role.Name == "keelson/cluster" {
			clusterRole = role
		}
	}
	assert.Contains(t, clusterRole.Input("assumeRolePolicy"), `"aws:SourceArn":"`+clusterARN+`"`)
	assert.Equal(t, account.ARN("eks", "fargateprofile/shop/*"), trustOf(t, p, "keelson/fargate").Condition["ArnLike"]["aws:SourceArn"])
	assert.Equal(t, map[string]string{
		"aws:RequestTag/eks-cluster-arn":            clusterARN,
		"aws:RequestTag/kubernetes-namespace":       "shop",
		"aws:RequestTag/kubernetes-service-account": "uploader",
	}, trustOf(t, p, "shop/uploader").Condition["StringEquals"])

	issuer := p.Outputs["oidcIssuer"].(string)[len("https://"):]
	assert.Equal(t, map[string]string{
		issuer + ":aud": "sts.amazonaws.com",
		issuer + ":sub": "system:serviceaccount:jobs:reporter",
	}, trustOf(t, p, "jobs/reporter").Condition["StringEquals"])
}

func TestTheOIDCProviderIsMadeOnlyForIRSA(t *testing.T) {
	assert.Empty(t, plantest.RunFile(t, prodStack).OfType(typeProvider))
	assert.Len(t, plantest.Run(t, stackWith(manyRoles)).OfType(typeProvider), 1)
}

func TestWhatAWSAllowsOnceIsReplacedDeleteFirst(t *testing.T) {
	p := plantest.Run(t, stackWith(manyRoles))
	for _, token := range []string{typeEntry, typePolicyAssociation, "aws:eks/podIdentityAssociation:PodIdentityAssociation"} {
		require.NotEmpty(t, p.OfType(token))
		for _, resource := range p.OfType(token) {
			assert.True(t, resource.DeleteBeforeReplace, resource.URN)
		}
	}
}

func TestAServiceAccountIsMadeBeforeTheChartsOfItsNamespace(t *testing.T) {
	p := plantest.Run(t, stackWith(oneGroup+`
  keelson:identities:
    app: {namespace: shop, serviceAccount: app, via: irsa, createServiceAccount: true, labels: {a: b}, annotations: {c: d}}
  keelson:charts:
    store: {repository: "https://charts.example.com", version: 1.0.0, namespace: shop}`))
	account := plantest.One(t, p, typeRelease, "service-account-app")
	assert.Equal(t, "shop", account.Input("namespace"))
	assert.Equal(t, map[string]any{
		"name": "app", "labels": map[string]any{"a": "b"},
		"annotations": map[string]any{"c": "d", "eks.amazonaws.com/role-arn": p.Outputs["identityRoleArns"].(map[string]string)["app"]},
	}, account.Input("values.objects.ServiceAccount.app.metadata"))
	assert.True(t, p.Waits(plantest.One(t, p, typeRelease, "store"), account))
}

func TestTheOIDCProviderStaysOnlyWithAnExistingClustersCNI(t *testing.T) {
	for via, retained := range map[string]bool{"irsa": true, "pod-identity": false} {
		p := plantest.Run(t, `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: legacy, existing: true}
  keelson:addons: {vpc-cni: {via: `+via+`}}
  keelson:identities:
    app: {namespace: shop, serviceAccount: app, via: irsa}`)
		// The engine hands the option down from the component.
		assert.Equal(t, retained, plantest.One(t, p, "keelson:identity:OIDCProvider", "").RetainOnDelete, via)
	}
}
