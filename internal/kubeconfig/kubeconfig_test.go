package kubeconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKubeconfigAssumesTheRole(t *testing.T) {
	text, err := New(Options{
		Context: "shop", ClusterName: "shop", Region: "eu-west-1", Endpoint: "https://api.example.com",
		CertificateAuthority: "Q0E=", ProxyURL: "socks5://127.0.0.1:1080", RoleARN: "arn:aws:iam::111122223333:role/admin",
	}).YAML()
	require.NoError(t, err)
	assert.YAMLEq(t, `
apiVersion: v1
kind: Config
current-context: shop
clusters:
  - name: shop
    cluster: {server: "https://api.example.com", certificate-authority-data: Q0E=, proxy-url: "socks5://127.0.0.1:1080"}
contexts: [{name: shop, context: {cluster: shop, user: shop}}]
users:
  - name: shop
    user:
      exec:
        apiVersion: client.authentication.k8s.io/v1beta1
        command: aws
        args: [eks, get-token, --cluster-name, shop, --output, json, --region, eu-west-1,
          --role-arn, "arn:aws:iam::111122223333:role/admin"]
`, text)
}

func TestKeelsonAsTheTokenCommand(t *testing.T) {
	exec := New(Options{ClusterName: "shop", Region: "eu-west-1", UseKeelson: true, Profile: "work"}).Users[0].User.Exec
	assert.Equal(t, "keelson", exec.Command)
	assert.Equal(t, []string{"token", "--cluster", "shop", "--region", "eu-west-1", "--profile", "work"}, exec.Args)
}
