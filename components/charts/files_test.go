package charts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLocalChartIsDescribedByItsFiles(t *testing.T) {
	describe := func(files map[string]string) any {
		folder := t.TempDir()
		for name, content := range files {
			require.NoError(t, writeIfDifferent(filepath.Join(folder, name), []byte(content)))
		}
		inputs, err := localSource(folder)
		require.NoError(t, err)
		return inputs["description"]
	}
	original := describe(map[string]string{"templates/a.yaml": "a: 1\n"})
	require.NotNil(t, original)
	assert.Equal(t, original, describe(map[string]string{"templates/a.yaml": "a: 1\r\n", ".DS_Store": "x"}), "another checkout")
	assert.NotEqual(t, original, describe(map[string]string{"templates/a.yaml": "a: 2\n"}), "an edit")
	assert.NotEqual(t, original, describe(map[string]string{"templates/_a.yaml": "a: 1\n"}), "a rename")
}

func TestUnpackRestoresTheChart(t *testing.T) {
	folder := t.TempDir()
	template := filepath.Join(folder, "manifests", "templates", "objects.yaml")
	require.NoError(t, unpack(folder))
	require.NoError(t, os.WriteFile(template, []byte("edited"), 0o644))
	require.NoError(t, unpack(folder))

	content, err := os.ReadFile(template)
	require.NoError(t, err)
	assert.Contains(t, string(content), ".Values.objects")
	assert.FileExists(t, filepath.Join(folder, "manifests", "Chart.yaml"))
	assert.FileExists(t, filepath.Join(folder, ".gitignore"))
}
