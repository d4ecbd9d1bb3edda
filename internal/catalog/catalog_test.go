package catalog

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPoolReleaseIsReadBack(t *testing.T) {
	release := PoolRelease{OS: "al2023", Minor: "1.36", Release: "1.36.2-20261201"}
	// Stacks hold this text, so its form cannot change.
	assert.Equal(t, "al2023 1.36 1.36.2-20261201", release.String())
	read, err := ParsePoolRelease(release.String())
	require.NoError(t, err)
	assert.Equal(t, release, read)

	_, err = ParsePoolRelease("1.36.2-20261201")
	assert.ErrorContains(t, err, "want OS, Kubernetes version and release")
}

func TestDocsAndStandInsFollowThePins(t *testing.T) {
	read := func(path string) string {
		content, err := os.ReadFile("../../" + path)
		require.NoError(t, err)
		return string(content)
	}
	for name, chart := range Charts() {
		assert.Contains(t, read("docs/charts.md"), "| `"+name+"` | "+chart.Version+" |")
		assert.Contains(t, read("docs/charts.md"), "| `"+chart.Image+"` |")
		assert.Contains(t, read("sandbox/charts/"+name+"/Chart.yaml"), "\nversion: "+chart.Version+"\n")
	}
	for name := range Addons() {
		assert.Contains(t, read("docs/addons.md"), "| `"+name+"` |")
	}
}
