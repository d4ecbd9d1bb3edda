package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

// shippedStack is what one of the two shipped stack files must build.
type shippedStack struct {
	name               string
	zones, natGateways int
	retentionDays      int32
	zonalShift         bool
	// admins are the principals that the admin role trusts, without the ARN's prefix.
	admins []string
	groups map[string]shippedGroup
	// selectors are the Fargate profiles' selectors, by profile.
	selectors map[string][]ekstypes.FargateProfileSelector
	// accounts are the service accounts with a pod identity, as NAMESPACE/NAME.
	accounts        []string
	systemOnFargate bool
	metricsReplicas int
}

type shippedGroup struct {
	capacity       ekstypes.CapacityTypes
	image          ekstypes.AMITypes
	instanceTypes  []string
	min, max       int32
	labels         map[string]string
	taints         []string
	maxUnavailable string
}

func TestDevStack(t *testing.T) {
	t.Parallel()
	d := deployShipped(t, shippedStack{
		name: "dev", zones: 2, natGateways: 1, retentionDays: 7, admins: []string{"root"},
		groups: map[string]shippedGroup{"spot": {
			capacity: ekstypes.CapacityTypesSpot, image: ekstypes.AMITypesAl2023X8664Standard,
			instanceTypes: []string{"m6a.large", "m6i.large", "m7i.large"}, min: 1, max: 4, maxUnavailable: "1",
		}},
		selectors: map[string][]ekstypes.FargateProfileSelector{"system": {
			{Namespace: new("kube-system"), Labels: map[string]string{"k8s-app": "kube-dns"}},
			{Namespace: new("kube-system"), Labels: map[string]string{"app.kubernetes.io/name": "metrics-server"}},
		}},
		accounts:        []string{"kube-system/aws-node", "kube-system/cluster-autoscaler"},
		systemOnFargate: true, metricsReplicas: 1,
	})
	d.destroy(t)
}

func TestProdStack(t *testing.T) {
	t.Parallel()
	d := deployShipped(t, shippedStack{
		name: "prod", zones: 3, natGateways: 3, retentionDays: 90, zonalShift: true, admins: []string{"role/deployer", "role/platform-admin"},
		groups: map[string]shippedGroup{
			"system": {
				capacity: ekstypes.CapacityTypesOnDemand, image: ekstypes.AMITypesAl2023Arm64Standard,
				instanceTypes: []string{"m7g.large"}, min: 3, max: 6, maxUnavailable: "1",
			},
			"batch": {
				capacity: ekstypes.CapacityTypesSpot, image: ekstypes.AMITypesAl2023X8664Standard,
				instanceTypes: []string{"c6a.xlarge", "c6i.xlarge", "c7i.xlarge"}, min: 0, max: 20, maxUnavailable: "25%",
				labels: map[string]string{"workload": "batch"}, taints: []string{"dedicated=batch:NO_SCHEDULE"},
			},
		},
		selectors:       map[string][]ekstypes.FargateProfileSelector{"jobs": {{Namespace: new("jobs")}}},
		accounts:        []string{"kube-system/aws-node", "kube-system/cluster-autoscaler", "shop/uploader"},
		metricsReplicas: 2,
	})

	t.Run("a protected stack loses nothing to destroy", func(t *testing.T) {
		s := d.stack.For(t)
		resources := len(s.State())
		refused := func(flags ...string) {
			d.box.Account.ResetCalls()
			result := s.TryDestroy(flags...)
			assert.NotZero(t, result.ExitCode)
			assert.Contains(t, result.Errors(), "protect")
			assert.Empty(t, slices.DeleteFunc(d.box.Account.Calls(), func(call cloud.Call) bool { return !call.Mutating }))
			assert.Len(t, s.State(), resources)
		}
		refused("--skip-preview=false")
		refused()
		// Writing the setting is not enough: it must be applied.
		s.Set("keelson:cluster.protect", false)
		refused()
		d.checkPods(t)
	})
	assert.Empty(t, d.stack.Up().Summary(), "lifting the protection changes nothing in AWS")
	d.destroy(t)
}

// A deployment is a shipped stack that is up.
type deployment struct {
	shippedStack
	box     *harness.Box
	stack   *harness.Stack
	outputs harness.Outputs
	cluster *string

	ec2 *ec2.Client
	eks *eks.Client
	iam *iam.Client
	kms *kms.Client
}

func deployShipped(t *testing.T, want shippedStack) *deployment {
	box := harness.New(t)
	s := box.StackFile(want.name, "Pulumi."+want.name+".yaml")

	preview := s.Preview()
	assertCallsAreDocumented(t, box, "preview")
	require.Empty(t, box.Inventory(), "a preview makes nothing")
	up := s.Up()
	assertCallsAreDocumented(t, box, "preview", "up")
	assert.Equal(t, up.Summary(), preview.Summary(), "the first preview lists all that up creates")

	d := &deployment{
		shippedStack: want, box: box, stack: s, outputs: s.Outputs(),
		ec2: ec2.NewFromConfig(box.AWS()), eks: eks.NewFromConfig(box.AWS()), iam: iam.NewFromConfig(box.AWS()), kms: kms.NewFromConfig(box.AWS()),
	}
	d.cluster = new(d.outputs.String("clusterName"))
	t.Run("network", d.checkNetwork)
	t.Run("key and logs", d.checkKeyAndLogs)
	t.Run("roles", d.checkRoles)
	t.Run("cluster", d.checkCluster)
	t.Run("access entries", d.checkAccessEntries)
	t.Run("node groups", d.checkNodeGroups)
	t.Run("Fargate", d.checkFargate)
	t.Run("add-ons and pod identities", d.checkAddons)
	t.Run("release values", d.checkReleases)
	t.Run("pods", d.checkPods)
	t.Run("admin and viewer", d.checkKubeconfig)

	t.Run("later previews are empty", func(t *testing.T) {
		s := s.For(t)
		box.Account.ResetCalls()
		s.RequireNoChanges()
		s.Refresh()
		s.RequireNoChanges()
		assertCallsAreDocumented(t, box, "preview")
	})
	t.Run("a preview needs no route to Kubernetes", func(t *testing.T) {
		s := s.For(t)
		cluster := s.Cluster()
		require.NoError(t, cluster.SetEndpoint(cloud.Closed))
		defer func() { assert.NoError(t, cluster.SetEndpoint(cloud.Open)) }()
		require.NotZero(t, s.TryKubectl("version").ExitCode, "the endpoint is closed")
		s.RequireNoChanges()

		values := "chart-values/cluster-autoscaler." + want.name + ".yaml"
		s.WriteFile(values, "replicaCount: 3\n")
		defer s.WriteFile(values, "")
		changes := s.Preview().Changes()
		require.Len(t, changes, 1)
		assert.True(t, strings.HasPrefix(changes[0].String(), "update kubernetes:helm.sh/v3:Release"), changes[0])
	})
	return d
}

func (d *deployment) destroy(t *testing.T) {
	d.box.Account.ResetCalls()
	d.stack.Destroy()
	assertCallsAreDocumented(t, d.box, "preview", "up")
	d.box.RequireNothingLeft()
	assert.Empty(t, d.stack.State())

	key, err := d.kms.DescribeKey(t.Context(), &kms.DescribeKeyInput{KeyId: new(d.outputs.String("keyArn"))})
	require.NoError(t, err)
	assert.Equal(t, kmstypes.KeyStatePendingDeletion, key.KeyMetadata.KeyState)
}
