package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

const windowsFile = `apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: mixed, region: eu-west-1, version: "1.36"}
availabilityZones: [eu-west-1a, eu-west-1b]
vpc: {nat: {gateway: Single}}
managedNodeGroups:
  - {name: linux, desiredCapacity: 1}
  - {name: web, amiFamily: WindowsServer2022CoreContainer, desiredCapacity: 3, preBootstrapCommands: [Get-Date]}
nodeGroups:
  - name: build
    amiFamily: WindowsServer2025FullContainer
    desiredCapacity: 1
    maxPodsPerNode: 9
    taints: {build: "true:NoSchedule"}
`

func TestConvertedWindowsCluster(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	s, f := box.EmptyProject("mixed"), newFleet(box, "mixed")
	s.UseCheckout()
	s.WriteFile("cluster.yaml", windowsFile)
	s.Init(s.Run("keelson", "convert", "cluster.yaml"))
	s.Set("keelson:cluster.protect", false)
	s.Set("keelson:nodeGroups.baked", harness.YAML("{kind: self-managed, os: windows-2019-core, instanceTypes: [m5.large], size: {min: 1, max: 1}}"))
	s.Set("keelson:nodeGroups.baked.image.id", made(box.Account.NewImage(t.Context(), "windows", "x86_64", "1.36"))(t))
	box.Account.ResetCalls()
	s.Up()
	assertCallsAreDocumented(t, box, "preview", "up")
	s.RequireNoChanges("--refresh")

	t.Run("every kind of group joins", func(t *testing.T) {
		for key, count := range map[string]int{"web": 3, "build": 1, "baked": 1} {
			nodes := f.nodes(t, key)
			require.Len(t, nodes, count, key)
			assert.Equal(t, "windows", nodes[0].Metadata.Labels["kubernetes.io/os"], key)
			assert.Equal(t, "/dev/sda1", *f.template(t, key).BlockDeviceMappings[0].DeviceName, key)
		}
		assert.Equal(t, "9 build", s.For(t).Kubectl("get", "nodes", "-l", "keelson/node-group=build", "-o",
			"jsonpath={.items[0].status.capacity.pods} {.items[0].spec.taints[0].key}"))
	})
	t.Run("the system pods stay on Linux, though Windows nodes are empty and untainted", func(t *testing.T) {
		pods, linux := s.For(t).Pods(), f.nodes(t, "linux")[0].Metadata.Name
		require.NotEmpty(t, pods)
		for _, pod := range pods {
			assert.Equal(t, linux, pod.Spec.NodeName, pod.Metadata.Name)
		}
	})
	t.Run("a new release rolls nothing until it is asked for", func(t *testing.T) {
		s := s.For(t)
		box.Account.PublishImages()
		s.RequireNoChanges()
		assert.Regexp(t, `web .*1\.36-2026\.12\.08 .*1\.36-2026\.12\.22`, s.Run("keelson", "upgrade", "--stack", "mixed"))

		s.Set("keelson:nodeGroups.web.image.release", "latest")
		s.Set("keelson:nodeGroups.build.image.release", "latest")
		up := s.Up()
		assert.Equal(t, []string{"warning node-roll nodeGroups.build", "warning node-roll nodeGroups.web"}, without(findingsOf(up), "endpoint-unreachable"))
		assert.Equal(t, []string{"update Group", "update LaunchTemplate", "update NodeGroup"}, awsChanges(t, up, "web", "build"))
		assert.Len(t, f.nodes(t, "build"), 1)
	})

	t.Run("a release that AWS has withdrawn is refused", func(t *testing.T) {
		s := s.For(t)
		assert.Contains(t, s.Run("aws", "ec2", "describe-images", "--owners", "amazon",
			"--filters", "Name=name,Values=Windows_Server-2022-English-Core-EKS_Optimized-1.36-2026.12.22"), "ami-")
		s.Set("keelson:nodeGroups.old", harness.YAML("{os: windows-2022-core, instanceTypes: [m5.large], size: {min: 1, max: 1}, image: {release: 1.36-2026.05.12}}"))
		assert.Equal(t, []string{"error image-withdrawn nodeGroups.old.image"}, without(findingsOf(s.TryPreview()), "endpoint-unreachable"))
	})

	s.Destroy()
	box.RequireNothingLeft()
}
