// Package awstest points the AWS SDK at a handler on loopback, for tests.
package awstest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

// Region is the region that Serve sets.
const Region = "eu-west-1"

// Serve replaces the AWS environment with dummy keys and a loopback endpoint, and returns the configuration it gives.
func Serve(t *testing.T, handler http.HandlerFunc) aws.Config {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
			require.NoError(t, os.Unsetenv(name))
		}
	}
	missing := filepath.Join(t.TempDir(), "missing")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_REGION": Region, "AWS_ACCESS_KEY_ID": "AKIATEST", "AWS_SECRET_ACCESS_KEY": "secret",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": missing, "AWS_SHARED_CREDENTIALS_FILE": missing,
		// The SDK assumes a profile's role with a client that does not see AWS_ENDPOINT_URL.
		"AWS_ENDPOINT_URL_STS": server.URL,
	} {
		t.Setenv(name, value)
	}
	cfg, err := awsapi.Connect(t.Context(), awsapi.Options{})
	require.NoError(t, err)
	return cfg
}

// Refuse answers as a JSON service does with an error.
func Refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("X-Amzn-Errortype", code)
	http.Error(w, `{"message": "refused by the test"}`, status)
}
