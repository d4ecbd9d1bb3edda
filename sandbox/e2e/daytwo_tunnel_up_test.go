package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

const stackBehindTunnel = `
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36", protect: false}
  keelson:network: {zones: 2, egress: nat-single}
  keelson:access: {tokenCommand: keelson}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 2, max: 3}}
  keelson:charts:
    cluster-autoscaler: {enabled: false}
`

func privateStack(t *testing.T) (*harness.Box, *harness.Stack) {
	t.Helper()
	box := harness.New(t)
	box.Account.UsePrivateEndpoints()
	return box, box.Stack("dev", stackBehindTunnel)
}

func pulumiUnderTunnel(s *harness.Stack, operation string) string {
	return s.Run("keelson", "tunnel", "--stack", "dev", "--", "pulumi", operation, "--yes", "--skip-preview", "--non-interactive", "--color=never")
}

func TestUpFailsAtTheChartsAndSucceedsUnderTheTunnel(t *testing.T) {
	t.Parallel()
	box, s := privateStack(t)
	service := installSessionManager(t, box, s)

	failed := s.TryUp()
	require.NotZero(t, failed.ExitCode)
	assert.Contains(t, failed.Errors(), "keelson tunnel --stack dev -- pulumi up")
	status := s.Run("keelson", "status", "--stack", "dev", "--wait", "ready", "--timeout", "1m")
	assert.Regexp(t, `(?s) core +managed +ACTIVE .* 2/2 .*coredns +ACTIVE`, status)
	built := box.Inventory()

	pulumiUnderTunnel(s, "up")
	assert.Equal(t, built, box.Inventory(), "all but the charts was there already, and was kept")
	assert.Contains(t, s.Run("keelson", "tunnel", "--stack", "dev", "--", "helm", "list", "-A", "--deployed", "--kubeconfig", s.Kubeconfig()), "metrics-server")
	requireSessionsEnded(t, service)

	// The stack and the commands agree on tags and on the kubeconfig.
	exec := regexp.MustCompile(`(?s)exec:.*?\]`)
	assert.Equal(t, exec.FindString(s.Outputs().String("kubeconfig")), exec.FindString(s.Run("keelson", "kubeconfig", "--stack", "dev")))
	assert.Contains(t, s.Run("keelson", "kubeconfig", "--stack", "dev", "--as", "viewer"), s.Outputs().String("viewerRoleArn"))
	assert.Contains(t, s.Run("keelson", "clusters"), "keelson/dev")
	assert.Contains(t, s.Run("keelson", "sweep", "--stack", "dev", "--yes"), "0 deleted")
	assert.Contains(t, s.Run("keelson", "upgrade", "--stack", "dev", "--write"), "Nothing blocks the upgrade to 1.37")
	assert.Contains(t, strings.Join(s.Preview().Summary(), "\n"), "update aws:eks/cluster:Cluster")
}

func TestOneRunUnderTheTunnelBuildsAClusterWithItsCharts(t *testing.T) {
	t.Parallel()
	box, s := privateStack(t)
	service := installSessionManager(t, box, s)

	pulumiUnderTunnel(s, "up")
	assert.NotEmpty(t, s.ReleaseValues("kube-system", "metrics-server"))
	assert.Len(t, service.Sessions(), 1)

	// The chart repository's is the only loopback address that belongs in the state.
	state := strings.ReplaceAll(s.Run("pulumi", "stack", "export", "--show-secrets"), box.ChartsURL(), "")
	for _, trace := range []string{"127.0.0.1:", "proxy-url", "KEELSON_TUNNEL", s.Getenv("HOME")} {
		assert.False(t, strings.Contains(state, trace), "the state holds %s", trace)
	}
	s.RequireNoChanges()

	pulumiUnderTunnel(s, "destroy")
	requireSessionsEnded(t, service)
	s.Run("keelson", "sweep", "--stack", "dev", "--yes")
	box.RequireNothingLeft()
}
