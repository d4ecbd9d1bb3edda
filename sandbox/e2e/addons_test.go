package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/sandbox/harness"
)

func TestDestroyLeavesAnExistingClustersCNIItsRole(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Account.SetControlPlanes(false)
	owner := box.Stack("owner", `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shared, version: "1.36"}
  keelson:network: {zones: 2, egress: nat-single}
  keelson:fargateProfiles: {system: {selectors: [{namespace: kube-system}]}}
  keelson:charts: {metrics-server: {enabled: false}}
`)
	owner.Up()
	guest := box.Stack("guest", `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shared, existing: true}
  keelson:addons: {vpc-cni: {}, eks-pod-identity-agent: {}}
`)
	guest.Up()
	guest.Destroy()

	i := newInspector(t, box, owner)
	assert.Equal(t, []string{"coredns"}, i.addonNames(t))
	managed, _ := i.rights(t, i.podIdentityRole(t, "kube-system", "aws-node"))
	assert.Equal(t, []string{"AmazonEKS_CNI_Policy"}, managed)
}
