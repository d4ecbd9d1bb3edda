package e2e

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

// allFaults is set by `make faults`. Without it only TestFaultQuick runs, always with the same seed.
var allFaults = os.Getenv("SANDBOX_FAULTS") == "all"

// An ordeal is the dev stack on its way up through faults. Each fault is followed by the recovery that
// docs/troubleshooting.md gives for it.
type ordeal struct {
	t      *testing.T
	box    *harness.Box
	stack  *harness.Stack
	random *rand.Rand
}

const ordealCluster = "keelson-dev"

func newOrdeal(t *testing.T) *ordeal {
	t.Parallel()
	seed, err := strconv.ParseUint(os.Getenv("SANDBOX_SEED"), 10, 64)
	if err != nil && allFaults {
		seed = rand.Uint64N(1_000_000)
	}
	t.Logf("to repeat this run: make faults SEED=%d", seed)
	box := harness.New(t)
	return &ordeal{t: t, box: box, stack: box.StackFile("dev", "Pulumi.dev.yaml"), random: rand.New(rand.NewPCG(seed, 0))}
}

func newLongOrdeal(t *testing.T) *ordeal {
	if !allFaults {
		t.Skip("make faults runs this")
	}
	return newOrdeal(t)
}

func (o *ordeal) pick(choices ...string) string {
	return choices[o.random.IntN(len(choices))]
}

// finish shows that the stack converges on the only cluster and key that were ever made, and leaves nothing.
func (o *ordeal) finish() {
	o.replacesNothing(o.stack.Up())
	o.stack.RequireNoChanges()
	made := map[string]int{}
	for _, call := range o.box.Account.Calls() {
		if call.Status/100 == 2 {
			made[call.Action]++
		}
	}
	assert.Equal(o.t, 1, made["CreateCluster"], "clusters made")
	assert.Equal(o.t, 1, made["CreateKey"], "keys made")
	assert.Contains(o.t, o.stack.Run("helm", "status", "cluster-autoscaler", "--namespace", "kube-system", "--kubeconfig", o.stack.Kubeconfig()), "STATUS: deployed")
	o.stack.Destroy()
	o.box.RequireNothingLeft()
}

func (o *ordeal) replacesNothing(up harness.Result) {
	for _, step := range up.Changes() {
		assert.Contains(o.t, []string{"create", "update"}, step.Op, "%s, for %v", step, step.Diffs)
	}
}

func TestFaultQuick(t *testing.T) {
	o := newOrdeal(t)
	o.throttleEveryService()
	o.killDuring(lostCall{action: "CreateCluster", lands: true})
	// The group is made, and then cannot be read.
	o.failUp(cloud.Fault{Service: "eks", Action: "DescribeNodegroup", Effect: cloud.Deny})
	o.stack.Up()
	o.driftAndRepair()
	o.finish()
}

func TestFaultKilledInEachStage(t *testing.T) {
	o := newLongOrdeal(t)
	lose := func(actions ...string) lostCall {
		return lostCall{action: o.pick(actions...), lands: o.random.IntN(4) > 0}
	}
	o.killDuring(lose("CreateVpc", "CreateSubnet", "CreateRouteTable", "CreateNatGateway", "CreateSecurityGroup"), lose("CreateRole"), lose("CreateKey"))
	o.killDuring(lose("CreateCluster"))
	o.killDuring(lose("CreateAccessEntry", "AssociateAccessPolicy"), lose("CreateAddon", "CreatePodIdentityAssociation"), lose("CreateFargateProfile"))
	o.killDuring(lose("CreateNodegroup"))

	up := o.stack.Start("up")
	o.awaitInstall()
	up.Kill()
	o.replacesNothing(up.Wait())
	o.recoverFromKill()
	o.finish()
}

func TestFaultInEachService(t *testing.T) {
	o := newLongOrdeal(t)
	o.stack.Set("aws:maxRetries", 2)
	fail := func(service string, actions ...string) {
		effects := []cloud.Effect{cloud.Fail, cloud.Throttle, cloud.Deny}
		o.failUp(cloud.Fault{Service: service, Action: o.pick(actions...), Effect: effects[o.random.IntN(len(effects))]})
	}
	fail("sts", "GetCallerIdentity")
	fail("ssm", "GetParameter")
	fail("kms", "CreateKey", "EnableKeyRotation", "GetKeyRotationStatus")
	fail("logs", "CreateLogGroup", "PutRetentionPolicy")
	// The cluster is made, and then cannot be read.
	fail("eks", "DescribeCluster")
	fail("eks", "CreateAddon", "CreatePodIdentityAssociation", "CreateNodegroup")
	fail("autoscaling", "CreateOrUpdateTags")
	o.finish()
}

// Roles and the network are built side by side with the key, so their faults need a first run of their own.
func TestFaultInTheFoundation(t *testing.T) {
	o := newLongOrdeal(t)
	o.stack.Set("aws:maxRetries", 2)
	o.failUp(
		cloud.Fault{Service: "ec2", Action: o.pick("ModifyVpcAttribute", "CreateSubnet", "CreateRoute", "CreateNatGateway"), Effect: cloud.Fail},
		cloud.Fault{Service: "iam", Action: o.pick("CreateRole", "AttachRolePolicy", "GetRole"), Effect: cloud.Fail})
	o.finish()
}

func TestFaultEndpointCutDuringAnInstall(t *testing.T) {
	o := newLongOrdeal(t)
	for _, chart := range []string{"cluster-autoscaler", "metrics-server"} {
		o.stack.Set("keelson:charts."+chart+".timeout", "30s")
	}
	up := o.stack.Start("up")
	cluster := o.awaitInstall()
	require.NoError(t, cluster.SetEndpoint(cloud.Closed))
	result := up.Wait()
	require.NotZero(t, result.ExitCode)
	t.Log(result.Errors())

	require.NoError(t, cluster.SetEndpoint(cloud.Open))
	o.removeStuckReleases()
	o.finish()
}

// throttleEveryService needs no recovery: the provider retries.
func (o *ordeal) throttleEveryService() {
	for _, service := range []string{"autoscaling", "ec2", "eks", "iam", "kms", "logs", "ssm", "sts"} {
		o.box.Account.Inject(cloud.Fault{Service: service, Effect: cloud.Throttle, Skip: o.random.IntN(3), Times: 2})
	}
}

// failUp runs an up that the faults must stop, with an error that names the call.
func (o *ordeal) failUp(faults ...cloud.Fault) {
	var actions []string
	for _, fault := range faults {
		o.t.Logf("failing %s %s with effect %d", fault.Service, fault.Action, fault.Effect)
		actions = append(actions, fault.Action)
		defer o.box.Account.Inject(fault)()
	}
	result := o.stack.TryUp()
	o.replacesNothing(result)
	require.NotZero(o.t, result.ExitCode)
	assert.True(o.t, slices.ContainsFunc(actions, func(action string) bool { return strings.Contains(result.Stdout, action) }), result.Stdout)
}

// driftAndRepair deletes the node group and edits a tag behind Pulumi's back.
func (o *ordeal) driftAndRepair() {
	t, outputs := o.t, o.stack.Outputs()
	eksClient, ec2Client := eks.NewFromConfig(o.box.AWS()), ec2.NewFromConfig(o.box.AWS())
	group := &eks.DescribeNodegroupInput{ClusterName: new(ordealCluster), NodegroupName: new(outputs.Map("nodeGroupNames")["spot"])}
	_, err := eksClient.DeleteNodegroup(t.Context(), &eks.DeleteNodegroupInput{ClusterName: group.ClusterName, NodegroupName: group.NodegroupName})
	require.NoError(t, err)
	require.Eventually(t, func() bool { _, err := eksClient.DescribeNodegroup(t.Context(), group); return err != nil }, time.Minute, 200*time.Millisecond)
	vpc := []string{outputs.String("vpcId")}
	_, err = ec2Client.CreateTags(t.Context(), &ec2.CreateTagsInput{Resources: vpc, Tags: []ec2types.Tag{{Key: new("keelson/cluster"), Value: new("edited")}}})
	require.NoError(t, err)

	repair := o.stack.Up("--refresh")
	assert.Subset(t, repair.Summary(), []string{"create aws:eks/nodeGroup:NodeGroup keelson/spot", "update aws:ec2/vpc:Vpc keelson"})
	described, err := ec2Client.DescribeVpcs(t.Context(), &ec2.DescribeVpcsInput{VpcIds: vpc})
	require.NoError(t, err)
	assert.Contains(t, described.Vpcs[0].Tags, ec2types.Tag{Key: new("keelson/cluster"), Value: new(ordealCluster)})
}
