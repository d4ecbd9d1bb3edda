package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

func TestTheEnvironmentIsClosed(t *testing.T) {
	t.Setenv("AWS_PROFILE", "production")
	t.Setenv("PULUMI_ACCESS_TOKEN", "production")
	box := harness.New(t)
	s := box.EmptyProject("dev")

	environment := strings.Split(s.Run("env"), "\n")
	assert.NotContains(t, strings.Join(environment, "\n"), "production")
	assert.Subset(t, environment, []string{"AWS_EC2_METADATA_DISABLED=true", "HTTPS_PROXY=" + box.ChartsURL()})
	assert.Equal(t, box.Account.Deployer.ARN+"\n", s.Run("aws", "sts", "get-caller-identity", "--query", "Arn", "--output", "text"))

	// The server that gives the chart index refuses the same request as a proxy.
	proxy, err := url.Parse(s.Getenv("HTTP_PROXY"))
	require.NoError(t, err)
	for status, transport := range map[int]*http.Transport{http.StatusOK: {}, http.StatusForbidden: {Proxy: http.ProxyURL(proxy)}} {
		response, err := (&http.Client{Transport: transport}).Get(box.ChartsURL() + "/index.yaml")
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, status, response.StatusCode)
	}
}
