package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ops/awstest"
)

// inProjectFolder moves into a subfolder of a project, with an AWS in which no cluster exists.
func inProjectFolder(t *testing.T) {
	t.Helper()
	awstest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		awstest.Refuse(w, http.StatusNotFound, "ResourceNotFoundException")
	})
	folder := t.TempDir()
	for name, text := range map[string]string{
		"Pulumi.yaml":          "name: shop\nruntime: go\n",
		"Pulumi.dev.yaml":      "config:\n  aws:region: us-west-2\n",
		"Pulumi.named.yaml":    "config:\n  aws:region: us-west-2\n  keelson:cluster: {name: till}\n",
		"Pulumi.typo.yaml":     "config:\n  keelson:cluster: {naame: till}\n",
		"Pulumi.imported.yaml": "environment: [aws]\n",
		"profiles":             "[default]\n[profile ops]\n[sso-session corp]\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(folder, "profiles"))
	require.NoError(t, os.Mkdir(filepath.Join(folder, "docs"), 0o700))
	t.Chdir(filepath.Join(folder, "docs"))
}

func TestDayTwoFlags(t *testing.T) {
	inProjectFolder(t)
	for _, test := range []struct {
		line   string
		status int
		says   string
	}{
		{"status --stack dev", 1, `no such cluster as "shop-dev" in us-west-2`},
		{"status --stack acme/shop/named", 1, `no such cluster as "till" in us-west-2`},
		{"status --cluster till", 1, `no such cluster as "till" in eu-west-1`},
		{"status --stack imported --cluster till --region us-east-1", 1, `"till" in us-east-1`},
		{"status --cluster till --wait deleted", 0, "there is no cluster till in eu-west-1"},
		{"status", 2, "give --cluster NAME, or --stack NAME"},
		{"status --stack prod", 2, "give one of dev, imported, named, typo"},
		{"status --cluster till --profile nobody", 2, "nobody"},
		{"status --cluster till --wait soon", 2, "use one of ready, deleted"},
		{"status --cluster till --wait ready --timeout 0s", 2, "above zero"},
		{"status --cluster till --timeout 5m", 2, "goes with --wait"},
		{"sweep --stack typo", 2, "naame"},
		{"sweep --stack imported", 2, "give --cluster too"},
		{"sweep --stack dev --cluster till", 2, "give one or the other"},
		{"sweep --stack dev --region us-east-1", 2, "give one or the other"},
		{"sweep --cluster shop-*", 2, "not a cluster's name"},
		{"token --cluster till --role-arn arn:aws:iam::111122223333:user/alice", 2, "not a role's ARN"},
		{"kubeconfig --cluster till --kubeconfig file", 2, "go with --merge"},
		{"kubeconfig --cluster till --as viewer --role-arn arn:aws:iam::111122223333:role/a", 2, "role-arn"},
		{"upgrade --cluster till --write", 2, "give --stack"},
		{"tunnel --cluster till", 2, "give the command to run"},
		{"__complete status --stack d", 0, "dev\nimported\n"},
		{"__complete token --profile o", 0, "default\nops\n:"},
		{"__complete kubeconfig --as v", 0, "admin\nviewer\nself\n"},
	} {
		t.Run(test.line, func(t *testing.T) {
			var output strings.Builder
			assert.Equal(t, test.status, run(t.Context(), strings.Fields(test.line), strings.NewReader(""), &output, &output))
			assert.Contains(t, output.String(), test.says)
		})
	}
}
