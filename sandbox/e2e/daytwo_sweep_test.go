package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
)

// changes lists the calls that changed something since the last time, in order.
func (o *operator) changes() (calls []cloud.Call) {
	for _, call := range o.box.Account.Calls() {
		if call.Mutating && call.Status == 200 {
			calls = append(calls, call)
		}
	}
	o.box.Account.ResetCalls()
	return calls
}

// touchedIDs lists the IDs that those calls named.
func touchedIDs(calls []cloud.Call) (ids []string) {
	for _, call := range calls {
		for _, name := range []string{"GroupId", "NetworkInterfaceId", "LoadBalancerArn", "LoadBalancerName", "TargetGroupArn", "logGroupName", "VolumeId"} {
			if id := call.Params[name]; id != "" && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func sweptAs(report jsonDocument, action string) (ids []string) {
	for _, row := range report.rows("items", "action", "id") {
		if id, ok := strings.CutPrefix(row, action+" "); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

func TestSweepDeletesOnlyTheClustersLeftovers(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	// Others' load balancers come first, and fill more than a page and more than a batch of tags.
	for i := range 51 {
		o.addClassicLoadBalancer(fmt.Sprint("theirs-", i), "")
	}
	// "till" lives on with the same group names. "shop-2" is gone too, and its name starts the same.
	for _, name := range []string{"shop", "till"} {
		o.addCluster(name, "1.36", "")
		o.addManagedGroup(name, "core", 1, "keelson/node-group=core")
	}
	o.addLeftovers("till")
	o.addLeftovers("shop-2")
	leftovers, volume := o.addLeftovers("shop")
	live, err := o.eks.DescribeCluster(t.Context(), &eks.DescribeClusterInput{Name: aws.String("shop")})
	require.NoError(t, err)
	clusterGroup := *live.Cluster.ResourcesVpcConfig.ClusterSecurityGroupId
	nodes, err := o.ec2.DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{})
	require.NoError(t, err)
	awaited := o.addInterface("aws-K8S-node", clusterGroup,
		"cluster.k8s.amazonaws.com/name=shop node.k8s.amazonaws.com/instance_id="+*nodes.Reservations[0].Instances[0].InstanceId)
	o.changes()

	whileLive := sweptAs(o.keelsonJSON(0, "sweep --cluster shop --yes --timeout 3s"), "deleted")
	require.Len(t, whileLive, 1, "only the interface whose node is gone")
	assert.Equal(t, whileLive, touchedIDs(o.changes()))
	assert.NotContains(t, whileLive, awaited)

	o.ok(o.eks.DeleteNodegroup(t.Context(), &eks.DeleteNodegroupInput{ClusterName: aws.String("shop"), NodegroupName: aws.String("core")}))
	o.ok(o.eks.DeleteCluster(t.Context(), &eks.DeleteClusterInput{Name: aws.String("shop")}))
	leftovers = slices.DeleteFunc(append(leftovers, awaited, clusterGroup), func(id string) bool { return id == whileLive[0] })
	o.changes()
	t.Log("\n" + o.keelson(0, "sweep --cluster shop").Stdout)
	assert.ElementsMatch(t, leftovers, sweptAs(o.keelsonJSON(0, "sweep --cluster shop"), "delete"))
	assert.Empty(t, o.changes(), "a list changes nothing")

	assert.ElementsMatch(t, leftovers, sweptAs(o.keelsonJSON(0, "sweep --cluster shop --yes --timeout 3s"), "deleted"))
	calls := o.changes()
	assert.ElementsMatch(t, leftovers, touchedIDs(calls))
	var order []string
	for _, call := range calls {
		order = append(order, call.Action)
	}
	assert.Equal(t, []string{
		"DeleteLoadBalancer", "DeleteTargetGroup", "DeleteNetworkInterface", "RevokeSecurityGroupIngress", "DeleteSecurityGroup", "DeleteLogGroup",
	}, slices.Compact(order))
	assert.Equal(t, []string{"keep " + volume + " default/data"}, o.keelsonJSON(0, "sweep --cluster shop --yes --timeout 3s").rows("items", "action", "id", "name"))
	assert.Len(t, sweptAs(o.keelsonJSON(0, "sweep --cluster shop-2"), "delete"), 9)
}

func TestSweepKeepsWhatIsInUseOrInDoubt(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	const controller, owned = "elbv2.k8s.aws/cluster=shop ", "kubernetes.io/cluster/shop=owned "
	client := elb.NewFromConfig(o.AWS())
	_, serving := o.addLoadBalancer("serving", controller)
	o.ok(client.RegisterTargets(t.Context(), &elb.RegisterTargetsInput{TargetGroupArn: &serving, Targets: []elbtypes.TargetDescription{{Id: aws.String("10.0.0.9")}}}))
	protected, _ := o.addLoadBalancer("protected", controller)
	o.ok(client.ModifyLoadBalancerAttributes(t.Context(), &elb.ModifyLoadBalancerAttributesInput{
		LoadBalancerArn: &protected, Attributes: []elbtypes.LoadBalancerAttribute{{Key: aws.String("deletion_protection.enabled"), Value: aws.String("true")}},
	}))
	o.addClassicLoadBalancer("by-hand", owned)
	o.addSecurityGroup("the-stacks", "ssh", owned+"keelson/stack=shop/prod")
	o.addSecurityGroup("k8s-elb-shared", "both", owned+"kubernetes.io/cluster/till=shared")
	o.addInterface("RDSNetworkInterface", o.addSecurityGroup("used", "used", controller), "")
	named := o.addSecurityGroup("named", "named", controller)
	o.admitGroup(o.addSecurityGroup("database", "database", ""), named)
	o.admitGroup(named, o.addSecurityGroup("named-in-turn", "named", controller))
	o.ok(cloudwatchlogs.NewFromConfig(o.AWS()).CreateLogGroup(t.Context(), &cloudwatchlogs.CreateLogGroupInput{
		LogGroupName: aws.String("/aws/eks/shop/cluster"), Tags: tagWords("keelson/stack=shop/prod"),
	}))
	o.addSelfManagedGroup("shop", "stray", "1.36", "Name=stray")
	o.changes()

	rows := strings.Join(o.keelsonJSON(0, "sweep --cluster shop --yes --timeout 3s").rows("items", "kind", "name", "reason"), "\n")
	assert.Empty(t, o.changes())
	for _, want := range []string{
		"load-balancer serving still sends traffic to 10.0.0.9", "target-group serving in use by",
		"load-balancer protected deletion protection is on", "target-group protected in use by",
		"by-hand tagged for the cluster, but nothing shows", "the-stacks managed by stack shop/prod", "k8s-elb-shared also tagged for cluster till",
		"used in use by eni-", "named named in a rule of", "named-in-turn named in a rule of " + named,
		"/aws/eks/shop/cluster managed by stack", "instance stray m5.large that outlived the cluster",
	} {
		assert.Contains(t, rows, want)
	}
}

func TestSweepReportsEveryFailure(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	leftovers, _ := o.addLeftovers("shop")

	remove := o.box.Account.Inject(cloud.Fault{Action: "DescribeCluster", Effect: cloud.Deny})
	o.changes()
	assert.Contains(t, o.keelson(1, "sweep --cluster shop --yes --timeout 3s").Stderr, "eks:DescribeCluster")
	assert.Empty(t, o.changes(), "the cluster may be alive")
	remove()

	remove = o.box.Account.Inject(cloud.Fault{Action: "DescribeVolumes", Effect: cloud.Deny})
	assert.Contains(t, o.keelson(1, "sweep --cluster shop").Stderr, "ec2:DescribeVolumes")
	remove()

	remove = o.box.Account.Inject(cloud.Fault{Action: "DeleteNetworkInterface", Effect: cloud.Deny})
	report := o.keelsonJSON(1, "sweep --cluster shop --yes --timeout 3s")
	failed := sweptAs(report, "failed")
	assert.Len(t, failed, 4, "two interfaces, the group that they hold, and the group that it names")
	assert.Contains(t, strings.Join(report.rows("items", "reason"), "\n"), "still names it")
	assert.ElementsMatch(t, leftovers, append(sweptAs(report, "deleted"), failed...))
	assert.Contains(t, strings.Join(report.rows("items", "reason"), "\n"), "ec2:DeleteNetworkInterface")
	remove()
	assert.ElementsMatch(t, failed, sweptAs(o.keelsonJSON(0, "sweep --cluster shop --yes --timeout 3s"), "deleted"))
}
