package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate(root)
	require.NoError(t, err)
	for name, want := range files {
		committed, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		assert.True(t, want == string(committed), "%s is stale: run `go generate ./schema`", name)
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	files, err := generate(root)
	require.NoError(t, err)
	assert.NotContains(t, files[referenceFile], "|  |")
}
