package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

const everyKindOfNode = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: kinds, version: "1.36", protect: false, serviceCidr: 192.168.0.0/20}
  keelson:network: {zones: 2, egress: nat-single}
  keelson:tags: {owner: platform}
  keelson:nodeGroups:
    managed-al2023:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 3}
      labels: {example.com/team: a}
      kubelet: {maxPods: 40}
      preBootstrap: |
        echo "it's --BOUNDARY--"
    managed-bottlerocket:
      os: bottlerocket
      instanceTypes: [m6i.large]
      size: &one {min: 1, max: 2}
      labels: &labels {example.com/team: b}
      taints: &taints [{key: example.com/dedicated, value: b, effect: NoSchedule}, {key: slow, effect: PreferNoSchedule}]
      disk: {sizeGiB: 80, iops: 4000, throughput: 200}
    own-al2023:
      kind: self-managed
      instanceTypes: [c6i.large, c6a.large]
      capacity: spot
      spotMaxPrice: "0.10"
      size: *one
      labels: *labels
      taints: *taints
      placement: public
      ssh: {keyName: ops, allowFrom: [10.8.0.0/16]}
    own-bottlerocket:
      kind: self-managed
      os: bottlerocket
      instanceTypes: [m7g.large]
      size: *one
      labels: *labels
      taints: *taints
      instanceProfile: supplied
      kubelet: {maxPods: 40}
    custom-al2023:
      instanceTypes: [m6i.large]
      image: {id: %s}
      size: *one
      labels: *labels
      taints: *taints
    custom-bottlerocket:
      kind: self-managed
      os: bottlerocket
      instanceTypes: [m7g.large]
      image: {id: %s}
      size: *one
      labels: *labels
      taints: *taints
    gpu:
      instanceTypes: [g5.xlarge]
      size: {min: 0, max: 2}
      labels: *labels
      taints: *taints
` + withoutCharts

func TestEveryKindOfNode(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	f := newFleet(box, "kinds")
	s := box.Stack("nodes", fmt.Sprintf(everyKindOfNode, f.customImage(t, "al2023", "x86_64"), f.customImage(t, "bottlerocket", "arm64")))
	f.supplyKeyPairAndProfile(t)
	before := box.Inventory()
	s.Up()

	t.Run("groups join with their labels and taints", f.checkJoined)
	t.Run("launch settings", f.checkLaunchSettings)
	t.Run("a group at zero has the autoscaler's hints", func(t *testing.T) {
		assert.Subset(t, f.scalingTags(t, "gpu"), map[string]string{
			"owner": "platform", "keelson/autoscale": "kinds", "keelson/node-group-kind": "managed",
			"k8s.io/cluster-autoscaler/node-template/label/example.com/team":      "b",
			"k8s.io/cluster-autoscaler/node-template/taint/example.com/dedicated": "b:NoSchedule",
		})
		image, err := f.ec2.DescribeImages(t.Context(), &ec2.DescribeImagesInput{ImageIds: []string{*f.template(t, "gpu").ImageId}})
		require.NoError(t, err)
		assert.Contains(t, *image.Images[0].Name, "nvidia")
	})

	t.Run("a newer image rolls nothing", func(t *testing.T) {
		box.Account.PublishImages()
		s.For(t).RequireNoChanges("--refresh")
	})
	t.Run("a pinned release rolls that group only", func(t *testing.T) {
		s := s.For(t)
		al2023, bottlerocket := cloud.ReleasesOf("al2023", "1.36")[3], cloud.ReleasesOf("bottlerocket", "1.36")[3]
		s.Set("keelson:nodeGroups.managed-al2023.image.release", al2023)
		s.Set("keelson:nodeGroups.own-bottlerocket.image.release", bottlerocket)
		assert.Equal(t, []string{"update Group", "update LaunchTemplate", "update NodeGroup"}, awsChanges(t, s.Up(), "managed-al2023", "own-bottlerocket"))

		var rolled []string
		for _, roll := range f.controls(t).Rolls() {
			rolled = append(rolled, roll.Group)
		}
		physical := s.Outputs().Map("nodeGroupNames")
		assert.ElementsMatch(t, []string{physical["managed-al2023"], physical["own-bottlerocket"]}, rolled)
		assert.Contains(t, f.nodes(t, "managed-al2023")[0].Status.NodeInfo.OSImage, al2023[strings.Index(al2023, "-")+1:])
		assert.Contains(t, f.nodes(t, "own-bottlerocket")[0].Status.NodeInfo.OSImage, bottlerocket)
	})

	s.Destroy()
	assert.Equal(t, before, box.Inventory())
}

func (f fleet) customImage(t *testing.T, os, architecture string) string {
	id, err := f.box.Account.NewImage(t.Context(), os, architecture, "1.36")
	require.NoError(t, err)
	return id
}

func (f fleet) supplyKeyPairAndProfile(t *testing.T) {
	_, err := f.ec2.CreateKeyPair(t.Context(), &ec2.CreateKeyPairInput{KeyName: new("ops"), KeyType: ec2types.KeyTypeEd25519})
	require.NoError(t, err)
	name := new("supplied")
	_, err = f.box.Account.NewServiceRole(t.Context(), *name, "ec2.amazonaws.com", "AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly")
	require.NoError(t, err)
	client := iam.NewFromConfig(f.box.AWS())
	_, err = client.CreateInstanceProfile(t.Context(), &iam.CreateInstanceProfileInput{InstanceProfileName: name})
	require.NoError(t, err)
	_, err = client.AddRoleToInstanceProfile(t.Context(), &iam.AddRoleToInstanceProfileInput{InstanceProfileName: name, RoleName: name})
	require.NoError(t, err)
}

func (f fleet) checkJoined(t *testing.T) {
	general := f.nodes(t, "managed-al2023")
	require.Len(t, general, 2)
	assert.Contains(t, general[0].Status.NodeInfo.OSImage, "amazon-eks-node-al2023-arm64-standard-1.36")
	assert.Equal(t, "a", general[0].Metadata.Labels["example.com/team"])
	assert.Equal(t, "40", general[0].Status.Capacity["pods"])
	assert.Empty(t, general[0].Spec.Taints)

	for key, image := range map[string]string{
		"managed-bottlerocket": "bottlerocket-aws-k8s-1.36-x86_64",
		"own-al2023":           "amazon-eks-node-al2023-x86_64-standard-1.36",
		"own-bottlerocket":     "bottlerocket-aws-k8s-1.36-aarch64",
		"custom-al2023":        "custom-al2023",
		"custom-bottlerocket":  "custom-bottlerocket",
	} {
		nodes := f.nodes(t, key)
		require.Len(t, nodes, 1, key)
		assert.Contains(t, nodes[0].Status.NodeInfo.OSImage, image)
		assert.Equal(t, "b", nodes[0].Metadata.Labels["example.com/team"], key)
		assert.ElementsMatch(t, []cloud.Taint{
			{Key: "example.com/dedicated", Value: "b", Effect: "NoSchedule"}, {Key: "slow", Effect: "PreferNoSchedule"},
		}, nodes[0].Spec.Taints, key)
	}
	assert.Equal(t, "40", f.nodes(t, "own-bottlerocket")[0].Status.Capacity["pods"])
}

func (f fleet) checkLaunchSettings(t *testing.T) {
	disks := f.template(t, "managed-bottlerocket").BlockDeviceMappings
	require.Len(t, disks, 2)
	assert.Equal(t, "/dev/xvdb", *disks[1].DeviceName)
	assert.Equal(t, []int32{80, 4000, 200}, []int32{*disks[1].Ebs.VolumeSize, *disks[1].Ebs.Iops, *disks[1].Ebs.Throughput})

	spot := f.scalingGroup(t, "own-al2023")
	distribution := spot.MixedInstancesPolicy.InstancesDistribution
	assert.Equal(t, "0.10", *distribution.SpotMaxPrice)
	assert.Equal(t, "price-capacity-optimized", *distribution.SpotAllocationStrategy)
	assert.Len(t, spot.MixedInstancesPolicy.LaunchTemplate.Overrides, 2)
	require.Len(t, spot.SuspendedProcesses, 1)
	assert.Equal(t, "AZRebalance", *spot.SuspendedProcesses[0].ProcessName)

	found, err := f.ec2.DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{InstanceIds: []string{*spot.Instances[0].InstanceId}})
	require.NoError(t, err)
	instance := found.Reservations[0].Instances[0]
	assert.Equal(t, "ops", *instance.KeyName)
	assert.NotNil(t, instance.PublicIpAddress)
	assert.Len(t, instance.SecurityGroups, 2, "the cluster's group and one for SSH")

	resources, err := f.box.Account.Inventory(t.Context())
	require.NoError(t, err)
	tagged := map[string]int{}
	for _, resource := range resources {
		if resource.Tags["keelson/node-group"] == "own-al2023" && resource.Tags["owner"] == "platform" {
			tagged[resource.Type]++
		}
	}
	assert.Subset(t, tagged, map[string]int{"autoscaling:group": 1, "ec2:instance": 1, "ec2:volume": 1, "ec2:network-interface": 1})
}
