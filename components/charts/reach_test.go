package charts

import (
	"encoding/base64"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReach(t *testing.T) {
	endpoint := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer endpoint.Close()
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: endpoint.Certificate().Raw}))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()

	assert.NoError(t, reach(t.Context(), endpoint.URL, authority, ""), "any answer will do")
	assert.ErrorContains(t, reach(t.Context(), endpoint.URL, authority, proxy.URL), "Bad Gateway", "the kubeconfig's proxy is used")
	endpoint.Close()
	assert.Error(t, reach(t.Context(), endpoint.URL, authority, ""))
}

func TestReachAdviceNamesTheTunnel(t *testing.T) {
	assert.Contains(t, reachAdvice("prod", ""), "keelson tunnel --stack prod -- pulumi up")
	throughProxy := reachAdvice("prod", "socks5://ci:hunter2@127.0.0.1:1080")
	assert.Contains(t, throughProxy, "cluster.endpoint.proxyUrl")
	assert.NotContains(t, throughProxy, "hunter2")
}
