package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/internal/kubeconfig"
	"github.com/keelson/keelson/internal/ops/awstest"
)

func TestANamedContextSparesClustersAndUsersOfThatName(t *testing.T) {
	awstest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"cluster": {"arn": "arn:aws:eks:eu-west-1:111122223333:cluster/shop",
			"endpoint": "https://shop.example", "certificateAuthority": {"data": "Q0E="}}}`)
	})
	file := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(file, []byte(`
clusters: [{name: prod, cluster: {server: "https://old.example"}}]
users: [{name: prod, user: {client-key-data: the-only-copy}}]
contexts: [{name: old, context: {cluster: prod, user: prod}}]
`), 0o600))
	args := append(strings.Fields("kubeconfig --cluster shop --as self --context prod --merge --kubeconfig"), file)
	for range 2 {
		var output strings.Builder
		require.Zero(t, run(t.Context(), args, strings.NewReader(""), &output, &output), output.String())
		assert.Contains(t, output.String(), "Merged context prod into")
	}

	text, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Contains(t, string(text), "the-only-copy")
	var merged kubeconfig.Config
	require.NoError(t, yaml.Unmarshal(text, &merged))
	require.Equal(t, []int{2, 2, 2}, []int{len(merged.Clusters), len(merged.Users), len(merged.Contexts)})
	assert.Equal(t, "https://old.example", merged.Clusters[0].Cluster.Server)
	assert.Equal(t, "prod", merged.CurrentContext)
	assert.Equal(t, "prod", merged.Contexts[1].Name)
	assert.Equal(t, merged.Clusters[1].Name, merged.Contexts[1].Context.Cluster)
	assert.Equal(t, merged.Users[1].Name, merged.Contexts[1].Context.User)
}
