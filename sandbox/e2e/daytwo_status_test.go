package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
)

func TestClustersAndVersionsCommands(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.addCluster("shop-prod", "1.36", "keelson/stack=shop/prod")
	o.addCluster("other", "1.35", "")
	o.addCluster("shop-old", "1.33", "keelson/stack=shop/old")
	o.ok(o.eks.UpdateClusterConfig(t.Context(), &eks.UpdateClusterConfigInput{
		Name: aws.String("shop-prod"), UpgradePolicy: &ekstypes.UpgradePolicyRequest{SupportType: ekstypes.SupportTypeStandard},
	}))

	assert.Equal(t, []string{"shop-old shop/old ACTIVE 1.33 extended 2027-07-29", "shop-prod shop/prod ACTIVE 1.36 standard 2027-08-02"},
		o.keelsonJSON(0, "clusters").rows("clusters", "name", "stack", "status", "version", "support", "endOfSupport"))
	assert.Regexp(t, `other +- +ACTIVE +1.35 +standard +2028-03-27\nshop-old .*\nshop-prod `, o.keelson(0, "clusters --all").Stdout)
	assert.Empty(t, o.keelsonJSON(0, "clusters --all --region us-east-1").rows("clusters"))
	assert.Contains(t, o.keelson(0, "__complete status --cluster s").Stdout, "shop-old\nshop-prod\n")

	assert.Equal(t, []string{"1.37 standard", "1.36 standard", "1.35 standard", "1.34 extended", "1.33 extended", "1.32 extended"},
		o.keelsonJSON(0, "versions").rows("versions", "version", "support"))
	assert.Regexp(t, `(?s)1.35 +standard +2027-03-27 +2028-03-27 +current\n.*1.31 +unsupported`, o.keelson(0, "versions --all --cluster other").Stdout)

	defer o.box.Account.Inject(cloud.Fault{Action: "DescribeCluster", Effect: cloud.Deny})()
	assert.Contains(t, o.keelson(1, "clusters").Stderr, "is not authorized to perform: eks:DescribeCluster")
}

func TestStatusCommand(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	cluster := o.addCluster("shop", "1.36", "")
	o.addCluster("shop-2", "1.36", "")
	o.addManagedGroup("shop-2", "a", 4, "")
	o.addSelfManagedGroup("shop-2", "theirs", "1.36", "keelson/node-group=own")
	image := o.addSelfManagedGroup("shop", "own", "1.35", "keelson/node-group=own")
	fargateRole, err := o.box.Account.NewServiceRole(t.Context(), "fargate", "eks-fargate-pods.amazonaws.com")
	require.NoError(t, err)
	for name, addon := range map[string]string{"a": "coredns", "b": "kube-proxy", "c": "vpc-cni"} {
		o.addManagedGroup("shop", name, 1, "keelson/node-group=key-"+name)
		o.ok(o.eks.CreateAddon(t.Context(), &eks.CreateAddonInput{ClusterName: aws.String("shop"), AddonName: &addon}))
		o.ok(o.eks.CreateFargateProfile(t.Context(), &eks.CreateFargateProfileInput{
			ClusterName: aws.String("shop"), FargateProfileName: &name, PodExecutionRoleArn: &fargateRole,
			Subnets: o.network.PrivateSubnets, Selectors: []ekstypes.FargateProfileSelector{{Namespace: aws.String("jobs")}},
		}))
	}
	scaling := strings.Trim(o.keelsonJSON(0, "status --cluster shop --wait ready").rows("nodeGroups", "autoScalingGroups")[1], "[]")
	o.ok(autoscaling.NewFromConfig(o.AWS()).SetDesiredCapacity(t.Context(),
		&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &scaling, DesiredCapacity: aws.Int32(3)}))

	report := o.keelsonJSON(0, "status --cluster shop")
	managed := func(name string, nodes int) string {
		return fmt.Sprintf("%s key-%[1]s managed ACTIVE 1.36 1.36.2-20261215 map[desired:%d inService:%[2]d max:5 min:0]", name, nodes)
	}
	assert.Equal(t, []string{
		managed("a", 1), managed("b", 3), managed("c", 1),
		"own own self-managed ACTIVE 1.35 " + image + " map[desired:1 inService:1 max:2 min:1]",
	}, report.rows("nodeGroups", "name", "key", "kind", "status", "version", "image", "size"))
	assert.Equal(t, []string{"a ACTIVE", "b ACTIVE", "c ACTIVE"}, report.rows("fargateProfiles", "name", "status"))
	assert.Equal(t, []string{"coredns v1.13.2-eksbuild.1", "kube-proxy v1.36.0-eksbuild.1", "vpc-cni v1.21.1-eksbuild.1"},
		report.rows("addons", "name", "version"))

	require.NoError(t, cluster.SetGroupHealth("c", "DEGRADED", "AsgInstanceLaunchFailures", "no capacity"))
	text := o.keelson(0, "status --cluster shop").Stdout
	t.Log("\n" + text)
	assert.Regexp(t, `(?s)b +key-b +managed +ACTIVE +1.36 +\S+ +3/3 +0 +5 +`+scaling+`.*c +AsgInstanceLaunchFailures +no capacity`, text)
	assert.Contains(t, o.keelson(1, "status --cluster shop --wait ready --timeout 1h").Stderr,
		"node group c is DEGRADED (AsgInstanceLaunchFailures: no capacity)")

	require.NoError(t, cluster.SetGroupHealth("c", "UPDATING", "", ""))
	assert.Contains(t, o.keelson(1, "status --cluster shop --wait ready --timeout 5s").Stderr, "not ready after")
	o.box.Account.Inject(cloud.Fault{Action: "ListNodegroups", Skip: 4, Times: 1, Before: func(cloud.Call) {
		assert.NoError(t, cluster.SetGroupHealth("c", "ACTIVE", "", ""))
	}})
	assert.Contains(t, o.keelson(0, "status --cluster shop --wait ready").Stderr, "node group c is UPDATING")

	o.addCluster("brief", "1.36", "")
	o.box.Account.Inject(cloud.Fault{Action: "DescribeCluster", Skip: 2, Times: 1, Before: func(cloud.Call) {
		_, err := o.eks.DeleteCluster(t.Context(), &eks.DeleteClusterInput{Name: aws.String("brief")})
		assert.NoError(t, err)
	}})
	gone := o.keelson(0, "status --cluster brief --wait deleted --format json")
	assert.Contains(t, gone.Stderr, "cluster brief is ACTIVE")
	assert.JSONEq(t, `{"cluster": null}`, gone.Stdout)
}
