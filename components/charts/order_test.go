package charts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

func TestChartsWaitForWhatTheyNeedAndNoMore(t *testing.T) {
	p := plantest.Run(t, withNodes+`
  keelson:addons: {aws-ebs-csi-driver: {}}
  keelson:fargateProfiles:
    jobs: {selectors: [{namespace: jobs}]}
    metrics: {selectors: [{namespace: kube-system, labels: {app.kubernetes.io/name: metrics-server}}]}
  keelson:identities:
    uploader: {namespace: shop, serviceAccount: uploader, policyArns: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]}
  keelson:charts:
    app: {repository: "https://example.com", version: 1.0.0, namespace: shop, after: [zebra]}
    zebra: {repository: "https://example.com", version: 1.0.0}
`)
	app, zebra := release(t, p, "app"), release(t, p, "zebra")
	metrics, autoscaler := release(t, p, "metrics-server"), release(t, p, "cluster-autoscaler")
	provider := plantest.One(t, p, "pulumi:providers:kubernetes", "")
	admin := plantest.One(t, p, "aws:eks/accessPolicyAssociation:AccessPolicyAssociation", "/admin")
	nodes := plantest.One(t, p, "aws:eks/nodeGroup:NodeGroup", "core")
	uploader := plantest.One(t, p, "aws:eks/podIdentityAssociation:PodIdentityAssociation", "uploader")
	const profileType = "aws:eks/fargateProfile:FargateProfile"
	jobsProfile, metricsProfile := plantest.One(t, p, profileType, "jobs"), plantest.One(t, p, profileType, "metrics")
	tests := []struct {
		later, earlier plan.Resource
		waits          bool
	}{
		{provider, admin, true},
		{provider, nodes, true},
		{metrics, admin, true},
		{metrics, plantest.One(t, p, addonType, "coredns"), true},
		{autoscaler, plantest.One(t, p, "aws:eks/podIdentityAssociation:PodIdentityAssociation", "cluster-autoscaler"), true},
		{app, zebra, true},
		{app, uploader, true},
		{zebra, release(t, p, "default-storage-class"), true},
		{zebra, jobsProfile, true},
		{metrics, metricsProfile, true},
		{metrics, jobsProfile, false},
		{autoscaler, metricsProfile, false},
		{zebra, uploader, false},
		{zebra, metrics, false},
		{metrics, autoscaler, false},
		{metrics, plantest.One(t, p, addonType, "ebs"), false},
	}
	for _, test := range tests {
		assert.Equal(t, test.waits, p.Waits(test.later, test.earlier), "%s waits for %s", test.later.Name, test.earlier.Name)
	}
	assert.NotEmpty(t, provider.Input("clusterIdentifier"))
}

func TestNothingIsInstalledBesideTheWebhook(t *testing.T) {
	for after, certsComeFirst := range map[string]bool{"[]": false, "[certs]": true} {
		t.Run("after "+after, func(t *testing.T) {
			p := plantest.Run(t, withNodes+`
  keelson:addons: {amazon-cloudwatch-observability: {}}
  keelson:karpenter: {pools: {general: {}}}
  keelson:charts:
    aws-load-balancer-controller: {after: `+after+`}
    cluster-autoscaler: {enabled: true}
    certs: {repository: "https://example.com", version: 1.0.0}
`)
			webhook := release(t, p, "aws-load-balancer-controller")
			assert.Equal(t, certsComeFirst, p.Waits(webhook, release(t, p, "certs")))
			assert.True(t, p.Waits(webhook, release(t, p, "karpenter-pools")), "its pods may need a pool")
			for _, other := range append(p.OfType(releaseType), p.OfType(addonType)...) {
				if other.URN != webhook.URN {
					assert.NotEqual(t, p.Waits(webhook, other), p.Waits(other, webhook), other.Name)
				}
			}
		})
	}
}
