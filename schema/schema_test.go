package schema

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

func validator(t *testing.T) func(text []byte) error {
	t.Helper()
	var parsed jsonschema.Schema
	require.NoError(t, json.Unmarshal([]byte(JSON), &parsed))
	resolved, err := parsed.Resolve(nil)
	require.NoError(t, err)
	return func(text []byte) error {
		var file any
		require.NoError(t, yaml.Unmarshal(text, &file))
		return resolved.Validate(file)
	}
}

func TestOrdinaryFilesValidate(t *testing.T) {
	validate := validator(t)
	faulty := []string{"misspelt-key.yaml", "misspelt-taint-effect.yaml", "ssh-without-sources.yaml"}
	for _, pattern := range []string{"../Pulumi.*.yaml", "../examples/Pulumi.*.yaml", "../config/testdata/cases/*.yaml"} {
		files, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			err = validate(text)
			assert.Equal(t, slices.Contains(faulty, filepath.Base(file)), err != nil, "%s: %v", file, err)
		}
	}
}

func TestSettings(t *testing.T) {
	validate := validator(t)
	for setting, valid := range map[string]bool{
		`keelson:nodeGroup: {}`:                         false,
		`other:nodeGroup: {}`:                           true,
		`keelson:cluster: {protect: sometimes}`:         false,
		`keelson:cluster: {name: {secure: abc}}`:        true,
		`keelson:cluster: '{"name": "shop"}'`:           true,
		`keelson:cluster: shop`:                         false,
		`keelson:network: {zones: three}`:               false,
		`keelson:network: {zones: [a, b]}`:              true,
		`keelson:charts: {a: {values: {any: [thing]}}}`: true,
	} {
		assert.Equal(t, valid, validate([]byte("config: {"+setting+"}")) == nil, setting)
	}
}
