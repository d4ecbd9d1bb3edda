package kubefile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/internal/kubeconfig"
)

const theirs = `# my clusters
apiVersion: v1
kind: Config
clusters:
  - name: home # the one in the cupboard
    cluster:
      server: https://127.0.0.1:6443
      extensions: [{name: x, extension: {a: 1}}]
contexts:
  - name: shop
    context: {cluster: old, user: old, namespace: payments}
current-context: home
`

func entries(t *testing.T, name string) []byte {
	t.Helper()
	text, err := kubeconfig.New(kubeconfig.Options{Context: name, ClusterName: name, Endpoint: "https://" + name}).YAML()
	require.NoError(t, err)
	return []byte(text)
}

func decode(t *testing.T, text []byte) (config kubeconfig.Config) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal(text, &config))
	return config
}

func TestMergeLeavesOtherEntriesAlone(t *testing.T) {
	merged, err := merge([]byte(theirs), entries(t, "shop"), false)
	require.NoError(t, err)
	before, _, _ := strings.Cut(theirs, "contexts:")
	assert.True(t, strings.HasPrefix(string(merged), before), string(merged))
	assert.Contains(t, string(merged), "namespace: payments")
	config := decode(t, merged)
	assert.Equal(t, "shop", config.CurrentContext)
	require.Len(t, config.Contexts, 1)
	assert.Equal(t, "shop", config.Contexts[0].Context.Cluster)

	again, err := merge(merged, entries(t, "shop"), false)
	require.NoError(t, err)
	assert.Equal(t, string(merged), string(again))

	kept, err := merge([]byte(theirs), entries(t, "shop"), true)
	require.NoError(t, err)
	assert.Equal(t, "home", decode(t, kept).CurrentContext)
}

func TestMergeIntoBareFiles(t *testing.T) {
	for _, existing := range []string{
		"", "\n", "# nothing yet\n", "---\n", "{}", "\uFEFFkind: Config\r\nclusters: []\r\n",
		"apiVersion: v1\nclusters: null\ncontexts: null\ncurrent-context: \"\"\nkind: Config\nusers: null\n",
		`{"apiVersion": "v1", "kind": "Config", "clusters": []}`,
	} {
		merged, err := merge([]byte(existing), entries(t, "shop"), true)
		require.NoError(t, err, existing)
		assert.Equal(t, decode(t, entries(t, "shop")), decode(t, merged), existing)
	}
}

func TestWhatIsNotAKubeconfigIsLeftAsItWas(t *testing.T) {
	for _, existing := range []string{"a: [", "- 1", "text", "kind: Pod", "clusters: 3", "kind: Config\n---\nkind: Config\n"} {
		path := filepath.Join(t.TempDir(), "config")
		require.NoError(t, os.WriteFile(path, []byte(existing), 0o600))
		assert.ErrorContains(t, MergeInto(t.Context(), path, entries(t, "shop"), false), path+" is left as it was", existing)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, existing, string(after))
	}
}

func TestConcurrentMergesThroughALinkKeepTheModeAndLoseNothing(t *testing.T) {
	folder := t.TempDir()
	file, link := filepath.Join(folder, "dotfile"), filepath.Join(folder, "config")
	require.NoError(t, os.WriteFile(file, []byte(theirs), 0o600))
	require.NoError(t, os.Chmod(file, 0o640))
	require.NoError(t, os.Symlink("dotfile", link))
	var merges sync.WaitGroup
	for i := range 5 {
		merges.Go(func() { assert.NoError(t, MergeInto(t.Context(), link, entries(t, fmt.Sprint("c", i)), false)) })
	}
	merges.Wait()

	text, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Len(t, decode(t, text).Clusters, 6)
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, left, 2, "a lock or a draft was left")
}

func TestALockIsNamedAndNotBroken(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(path+".lock", nil, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorContains(t, MergeInto(ctx, path, entries(t, "shop"), false), "delete "+path+".lock")
	assert.FileExists(t, path+".lock")
	assert.NoFileExists(t, path)
}

func TestDefaultPathFollowsKubectl(t *testing.T) {
	folder := t.TempDir()
	a, b, c := filepath.Join(folder, "a"), filepath.Join(folder, "b"), filepath.Join(folder, "c")
	require.NoError(t, os.WriteFile(b, nil, 0o600))
	t.Setenv("HOME", folder)
	for _, test := range []struct {
		paths []string
		want  string
	}{{[]string{a, "", b, c}, b}, {[]string{a, c}, c}, {nil, filepath.Join(folder, ".kube", "config")}} {
		t.Setenv("KUBECONFIG", strings.Join(test.paths, string(os.PathListSeparator)))
		got, err := DefaultPath()
		require.NoError(t, err)
		assert.Equal(t, test.want, got)
	}
}
