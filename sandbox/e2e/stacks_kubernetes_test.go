package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

func (d *deployment) checkReleases(t *testing.T) {
	s := d.stack.For(t)
	autoscaler := s.ReleaseValues("kube-system", "cluster-autoscaler")
	assert.Equal(t, harness.DefaultRegion, autoscaler["awsRegion"])
	assert.Subset(t, autoscaler["autoDiscovery"], map[string]any{"clusterName": *d.cluster})
	assert.Subset(t, autoscaler["extraArgs"], map[string]any{"expander": "least-waste"}, "from chart-values")
	assert.Regexp(t, `^v`+d.outputs.String("clusterVersion")+`\.\d+$`, autoscaler["image"].(map[string]any)["tag"])

	metrics := s.ReleaseValues("kube-system", "metrics-server")
	assert.EqualValues(t, 10251, metrics["containerPort"])
	assert.EqualValues(t, d.metricsReplicas, metrics["replicas"])
}

func (d *deployment) checkPods(t *testing.T) {
	cluster := d.stack.For(t).Cluster()
	// Helm is content once most of a deployment's pods are ready.
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		pods, err := cluster.Pods(t.Context(), "kube-system")
		require.NoError(c, err)
		nodesOf := func(workload string) (nodes []string) {
			for _, pod := range pods {
				if strings.HasPrefix(pod.Metadata.Name, workload+"-") {
					assert.Equal(c, "Running", pod.Status.Phase, pod.Metadata.Name)
					nodes = append(nodes, pod.Spec.NodeName)
				}
			}
			return nodes
		}
		for workload, want := range map[string]struct {
			replicas int
			fargate  bool
		}{
			"coredns":            {2, d.systemOnFargate},
			"metrics-server":     {d.metricsReplicas, d.systemOnFargate},
			"cluster-autoscaler": {2, false},
		} {
			nodes := nodesOf(workload)
			require.Len(c, nodes, want.replicas, workload)
			for _, node := range nodes {
				assert.Equal(c, want.fargate, strings.HasPrefix(node, "fargate-"), "%s runs on %s", workload, node)
			}
			if workload == "cluster-autoscaler" && d.groups["system"].min > 1 {
				assert.NotEqual(c, nodes[0], nodes[1], "the autoscaler's replicas are spread")
			}
		}
	}, time.Minute, time.Second)
}

func (d *deployment) checkKubeconfig(t *testing.T) {
	s := d.stack.For(t)
	exported := d.outputs.String("kubeconfig")
	require.Contains(t, exported, "get-token")
	s.Kubectl("create", "secret", "generic", "probe", "--from-literal=key=value")

	viewerConfig := filepath.Join(t.TempDir(), "viewer")
	asViewer := strings.ReplaceAll(exported, d.outputs.String("adminRoleArn"), d.outputs.String("viewerRoleArn"))
	require.NoError(t, os.WriteFile(viewerConfig, []byte(asViewer), 0o600))
	assert.Contains(t, s.Run("kubectl", "--kubeconfig", viewerConfig, "get", "pods", "--all-namespaces"), "cluster-autoscaler")
	for _, denied := range [][]string{{"get", "secret", "probe"}, {"create", "configmap", "probe"}} {
		output := s.Try("kubectl", append(denied, "--kubeconfig", viewerConfig)...)
		assert.NotZero(t, output.ExitCode, denied)
		assert.Contains(t, output.Stderr, "forbidden", denied)
	}
}
