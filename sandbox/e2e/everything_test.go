package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

const awsAddonType = "aws:eks/addon:Addon"

func TestEverythingExample(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	s := box.StackFile("everything", "examples/Pulumi.everything.yaml")
	for _, folder := range []string{"charts", "values"} {
		require.NoError(t, os.CopyFS(filepath.Join(s.Dir, folder), os.DirFS(filepath.Join(box.Root, "examples", folder))))
	}
	box.Account.ResetCalls()
	preview := s.Preview()
	assertCallsAreDocumented(t, box, "preview")
	up := s.Up()
	assert.Equal(t, up.Summary(), preview.Summary(), "the first preview lists all that up creates")
	// From here on, the state holds what AWS reports.
	s.Refresh()
	s.RequireNoChanges()
	assertCallsAreDocumented(t, box, "preview", "up")

	i := newInspector(t, box, s)
	t.Run("Karpenter's nodes get the node groups' defaults", i.checkNodeClass)
	t.Run("Karpenter's roles, queue and tags", i.checkKarpenterInAWS)
	t.Run("the load balancer controller", i.checkLoadBalancerController)
	t.Run("add-ons get their roles", i.checkAddonRoles)
	t.Run("volumes are encrypted by default", i.checkStorageClass)
	t.Run("prefix delegation", i.checkPrefixDelegation)
	t.Run("OIDC sign-in", i.checkSignIn)
	t.Run("Auto Mode beside groups, which keep their add-ons", func(t *testing.T) {
		assert.Equal(t, []string{"general-purpose"}, i.controlPlane(t).ComputeConfig.NodePools)
		assert.Subset(t, i.addonNames(t), []string{"vpc-cni", "kube-proxy", "coredns", "eks-pod-identity-agent"})
	})
	t.Run("a local chart with a values file", func(t *testing.T) {
		assert.Equal(t, "hello, platform team", i.object(t, "/api/v1/namespaces/shop/configmaps/hello").at("data.message"))
	})
	t.Run("nothing is installed while the webhook starts", func(t *testing.T) {
		webhook := stepEnding(t, up, helmReleaseType, "aws-load-balancer-controller")
		for _, step := range up.Changes() {
			if (step.Type == helmReleaseType || step.Type == awsAddonType) && step.URN != webhook.URN {
				assert.True(t, step.Ended < webhook.Began || step.Began > webhook.Ended, step)
			}
		}
	})
	t.Run("a new image moves no pool, and a preview needs no route", func(t *testing.T) {
		box.Account.PublishImages()
		require.NoError(t, i.cluster.SetEndpoint(cloud.Closed))
		defer func() { assert.NoError(t, i.cluster.SetEndpoint(cloud.Open)) }()
		s.For(t).RequireNoChanges()
	})
	t.Run("the webhook's certificate outlasts an upgrade", func(t *testing.T) {
		const secret = "/api/v1/namespaces/kube-system/secrets/aws-load-balancer-tls"
		s, before := s.For(t), i.object(t, secret).at("data")
		require.NotEmpty(t, before)
		s.Set("keelson:charts.aws-load-balancer-controller.values.replicaCount", 3)
		assert.Equal(t, []string{"update " + helmReleaseType + " keelson/aws-load-balancer-controller"}, s.Up().Summary())
		i.running(t, "kube-system", "aws-load-balancer-controller", 3)
		assert.Equal(t, before, i.object(t, secret).at("data"))
	})

	box.Account.ResetCalls()
	destroy := s.Destroy()
	assertCallsAreDocumented(t, box, "preview", "up")
	box.RequireNothingLeft()
	assertOneByOne(t,
		stepEnding(t, destroy, helmReleaseType, "hello"),
		stepEnding(t, destroy, helmReleaseType, "aws-load-balancer-controller"),
		stepEnding(t, destroy, awsAddonType, "aws-ebs-csi-driver"),
		stepEnding(t, destroy, helmReleaseType, "karpenter/pools"),
		stepEnding(t, destroy, helmReleaseType, "karpenter/controller"),
		stepEnding(t, destroy, "aws:eks/accessEntry:AccessEntry", "karpenter/node"))
}
