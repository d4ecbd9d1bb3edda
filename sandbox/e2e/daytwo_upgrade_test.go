package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/sandbox/cloud"
)

const stackToUpgrade = `# The shop.
config:
  aws:region: eu-west-1
  keelson:cluster:
    version: 1.35   # reviewed each quarter

  keelson:nodeGroups:
    pinned:
      instanceTypes: [m5.large]
      size: {min: 2, max: 5}
      image: {release: 1.35.2-20261201}  # passed the soak test
    floating:
      instanceTypes: [m5.large]
      size: {min: 1, max: 5}
  keelson:addons:
    coredns: {version: v1.11.2-eksbuild.1}
    vpc-cni: {version: "v1.20.1-eksbuild.1"}
`

func TestUpgradeCommand(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	const ours = "keelson/stack=shop/prod "
	o.WriteFile("Pulumi.prod.yaml", stackToUpgrade)
	cluster := o.addCluster("shop-prod", "1.35", ours)
	o.addManagedGroup("shop-prod", "pinned-1", 1, ours+"keelson/node-group=pinned",
		func(input *eks.CreateNodegroupInput) { input.ReleaseVersion = aws.String("1.35.2-20261201") })
	o.addManagedGroup("shop-prod", "floating-1", 1, ours+"keelson/node-group=floating")
	o.addManagedGroup("shop-prod", "theirs", 0, "")
	for name, version := range map[string]string{"coredns": "v1.11.2-eksbuild.1", "vpc-cni": "v1.20.1-eksbuild.1", "kube-proxy": "v1.35.0-eksbuild.1"} {
		o.ok(o.eks.CreateAddon(t.Context(), &eks.CreateAddonInput{ClusterName: aws.String("shop-prod"), AddonName: &name, AddonVersion: &version}))
	}

	o.addSelfManagedGroup("shop-prod", "ancient", "1.32", "")
	cluster.SetInsights(
		cloud.Insight{Name: "Kubelet skew", Status: "PASSING"},
		cloud.Insight{Name: "Far off", Status: "ERROR", KubernetesVersion: "1.38"},
		cloud.Insight{Name: "Add-ons", Status: "WARNING", Reason: "Check them."},
		cloud.Insight{Name: "Deprecated APIs", Status: "ERROR", Reason: "Used within 30 days.", Recommendation: "Update the manifests."},
	)
	blocked := o.keelsonJSON(1, "upgrade --stack prod --write")
	assert.ElementsMatch(t, []string{
		"error live-node-skew cluster.version 5", "warning upgrade-insight cluster.version 5", "error upgrade-insight cluster.version 5",
		"error addon-unavailable addons.coredns.version 16",
	}, blocked.rows("findings", "severity", "rule", "path", "line"))
	assert.Contains(t, blocked.rows("findings", "fix"), "Update the manifests.")
	assert.Equal(t, stackToUpgrade, o.File(), "a blocked upgrade writes nothing")

	cluster.SetInsights()
	o.ok(autoscaling.NewFromConfig(o.AWS()).DeleteAutoScalingGroup(t.Context(),
		&autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: aws.String("ancient"), ForceDelete: aws.Bool(true)}))
	o.box.Account.ResetCalls()
	plan := o.keelsonJSON(1, "upgrade --stack prod")
	assert.Equal(t, []string{
		"floating 1.35.2-20261215 false  1.36.2-20261215", "pinned 1.35.2-20261201 true 1.35.2-20261215 1.36.2-20261215",
		"theirs 1.35.2-20261215 false  1.36.2-20261215",
	}, plan.rows("images", "name", "current", "pinned", "newer", "next"))
	assert.Equal(t, []string{
		"coredns v1.12.2-eksbuild.3 v1.13.2-eksbuild.1", "kube-proxy v1.35.0-eksbuild.3 v1.36.0-eksbuild.1", "vpc-cni v1.20.1-eksbuild.3 v1.20.1-eksbuild.1",
	}, plan.rows("addons", "name", "newer", "next"))
	assert.Equal(t, stackToUpgrade, o.File())
	assert.Equal(t, []string{
		"nodeGroups.pinned.image.release 1.35.2-20261215", "addons.coredns.version v1.12.2-eksbuild.3", "addons.vpc-cni.version v1.20.1-eksbuild.3",
	}, o.keelsonJSON(0, "upgrade --stack prod --keep-version").rows("edits", "path", "to"))

	t.Log("\n" + o.keelson(0, "upgrade --stack prod --write").Stdout)
	upgraded := strings.NewReplacer("1.35   #", `"1.36"   #`, "1.35.2-20261201", "1.36.2-20261215", "v1.11.2", "v1.13.2").Replace(stackToUpgrade)
	assert.Equal(t, upgraded, o.File())
	assert.Empty(t, o.keelsonJSON(0, "upgrade --stack prod --write").rows("edits"), "a second run must not go a minor further")
	for _, call := range o.box.Account.Calls() {
		assert.False(t, call.Mutating, call.Action)
	}

	// Filling a subnet would take thousands of calls.
	o.box.Account.Handle("ec2", "DescribeSubnets", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<R><subnetSet><item><subnetId>" + o.network.PrivateSubnets[0] +
			"</subnetId><availableIpAddressCount>4</availableIpAddressCount></item></subnetSet></R>"))
	}))
	text := o.keelson(1, "upgrade --cluster shop-prod").Stdout
	assert.Contains(t, text, o.network.PrivateSubnets[0]+" has 4 free addresses")
	assert.Contains(t, text, o.network.PrivateSubnets[1]+" no longer exists")

	o.addCluster("newest", "1.37", "")
	assert.Contains(t, o.keelson(0, "upgrade --cluster newest").Stdout, "EKS offers nothing newer")
}
