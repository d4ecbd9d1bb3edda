package charts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

const (
	releaseType = "kubernetes:helm.sh/v3:Release"
	addonType   = "aws:eks/addon:Addon"

	withNodes = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.36"}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 2, max: 4}}
`
)

func release(t *testing.T, p *plan.Plan, name string) plan.Resource {
	t.Helper()
	for _, resource := range p.OfType(releaseType) {
		if resource.Input("name") == name {
			return resource
		}
	}
	require.FailNow(t, "no release "+name)
	return plan.Resource{}
}

func TestSource(t *testing.T) {
	tests := []struct {
		name, settings, mirror string
		chart, repository      any
	}{
		{"HTTP", `{repository: "https://example.com/charts", version: 1.0.0}`, "", "app", "https://example.com/charts"},
		{"OCI repository", `{repository: "oci://example.com/charts/", version: 1.0.0}`, "", "oci://example.com/charts/app", nil},
		{"OCI reference", `{chart: "oci://example.com/charts/api", version: 1.0.0}`, "", "oci://example.com/charts/api", nil},
		{"HTTP mirror", `{chart: "oci://example.com/charts/api", version: 1.0.0}`, "https://mirror.example", "api", "https://mirror.example"},
		{"OCI mirror", `{repository: "https://example.com", version: 1.0.0}`, "oci://mirror.example/all", "oci://mirror.example/all/app", nil},
		{"a local chart is not mirrored", `{chart: ./app}`, "https://mirror.example", "./app", nil},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := plantest.Run(t, withNodes+"  keelson:charts: {app: "+test.settings+"}\n  keelson:mirror: {charts: '"+test.mirror+"'}",
				plantest.File("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}"))
			app := release(t, p, "app")
			assert.Equal(t, test.chart, app.Input("chart"))
			assert.Equal(t, test.repository, app.Input("repositoryOpts.repo"))
		})
	}
}

func TestInstallsAreAtomicAndBounded(t *testing.T) {
	p := plantest.Run(t, withNodes+"  keelson:charts: {metrics-server: {timeout: 90s}}")
	for name, seconds := range map[string]float64{"metrics-server": 90, "cluster-autoscaler": 600} {
		assert.Subset(t, release(t, p, name).Inputs, map[string]any{"atomic": true, "timeout": seconds}, name)
	}
}

func TestUsersValuesAreLaidOverOurs(t *testing.T) {
	p := plantest.Run(t, withNodes+`
  keelson:charts:
    cluster-autoscaler:
      values: {replicaCount: 3, affinity: null, image: {pullPolicy: Always}}
`, plantest.File("chart-values/cluster-autoscaler.yaml", "{replicaCount: 1, priorityClassName: high}"))
	autoscaler := release(t, p, "cluster-autoscaler")
	assert.Subset(t, autoscaler.Input("values"), map[string]any{"replicaCount": 3.0, "priorityClassName": "high"})
	assert.Equal(t, map[string]any{"tag": "v1.36.1", "pullPolicy": "Always"}, autoscaler.Input("values.image"))
	assert.NotContains(t, autoscaler.Input("values"), "affinity")
	assert.Len(t, autoscaler.Input("valueYamlFiles"), 1, "the null reaches Helm too")
}

func TestPasswordsAreAlwaysSecret(t *testing.T) {
	p := plantest.Run(t, withNodes+`
  keelson:charts:
    app: {repository: "https://example.com", version: 1.0.0, credentials: {username: ci, password: hunter2}}
`)
	assert.Equal(t, "[secret]", release(t, p, "app").Input("repositoryOpts.password"))
}

func TestWithChartsOffNothingCallsKubernetes(t *testing.T) {
	p := plantest.Run(t, withNodes+"  keelson:charts: {metrics-server: {enabled: false}, cluster-autoscaler: {enabled: false}}")
	assert.NotEmpty(t, p.OfType(addonType))
	for _, resource := range p.Resources {
		assert.NotContains(t, resource.Type, "kubernetes")
	}
}
