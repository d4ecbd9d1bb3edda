package tunnel

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ops/awstest"
)

func direct(*url.URL) (*url.URL, error) { return nil, nil }

func through(via *url.URL) upstream { return func(*url.URL) (*url.URL, error) { return via, nil } }

// serveProxy starts a proxy that sends everything on as user says, and counts its CONNECT requests.
func serveProxy(t *testing.T, user upstream, connects *atomic.Int32) *url.URL {
	t.Helper()
	address, err := startProxy(t.Context(), func(address string) (net.Conn, error) {
		connects.Add(1)
		return user.dial(t.Context(), address)
	}, user)
	require.NoError(t, err)
	return address
}

func fetch(server *httptest.Server, via *url.URL) (string, error) {
	transport := server.Client().Transport.(*http.Transport).Clone()
	transport.Proxy, transport.DisableKeepAlives = http.ProxyURL(via), true
	response, err := (&http.Client{Transport: transport}).Get(server.URL + "/path?a=1;b=2")
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func echoRequest(w http.ResponseWriter, r *http.Request) {
	_, _ = fmt.Fprint(w, r.URL.RequestURI(), r.Header.Get("Proxy-Authorization"), r.Header.Get("X-Forwarded-For"))
}

func TestOtherTrafficGoesThroughTheUsersProxyWithItsPassword(t *testing.T) {
	var theirConnects, ourConnects atomic.Int32
	theirs := serveProxy(t, direct, &theirConnects)
	ours := serveProxy(t, through(theirs), &ourConnects)
	assert.Equal(t, "127.0.0.1", ours.Hostname())
	for _, server := range []*httptest.Server{httptest.NewTLSServer(http.HandlerFunc(echoRequest)), httptest.NewServer(http.HandlerFunc(echoRequest))} {
		body, err := fetch(server, ours)
		server.Close()
		require.NoError(t, err)
		assert.Equal(t, "/path?a=1;b=2", body)
	}
	assert.Equal(t, int32(1), theirConnects.Load())
}

func TestProxyRefusals(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(echoRequest))
	defer server.Close()
	failing, err := startProxy(t.Context(), func(string) (net.Conn, error) { return nil, errors.New("no node\r\nat all") }, direct)
	require.NoError(t, err)
	_, err = fetch(server, failing)
	assert.ErrorContains(t, err, "keelson tunnel: no node at all")

	anonymous := &url.URL{Scheme: "http", Host: failing.Host}
	_, err = fetch(server, anonymous)
	assert.ErrorContains(t, err, "Proxy Authentication Required")

	_, err = fetch(server, serveProxy(t, through(anonymous), new(atomic.Int32)))
	assert.ErrorContains(t, err, "ask proxy "+failing.Host)
}

func TestCommandEnvironment(t *testing.T) {
	for _, test := range []struct{ user, want []string }{
		{[]string{"HOME=/home"}, []string{"HOME=/home", "HTTPS_PROXY=ours", "https_proxy=ours", "KEELSON_TUNNEL=shop"}},
		{
			[]string{"https_proxy=theirs", "http_proxy=theirs", "no_proxy=.amazonaws.com, 10.0.0.0/8,*,[::1]:80,intranet,127.0.0.1"},
			[]string{
				"HTTPS_PROXY=ours", "https_proxy=ours", "HTTP_PROXY=ours", "http_proxy=ours", "KEELSON_TUNNEL=shop",
				"NO_PROXY=10.0.0.0/8,[::1]:80,127.0.0.1", "no_proxy=10.0.0.0/8,[::1]:80,127.0.0.1",
			},
		},
	} {
		assert.ElementsMatch(t, test.want, commandEnvironment(test.user, "ours", "shop"))
	}
}

func TestTheProxyAppliesTheNamesInNoProxy(t *testing.T) {
	choose := userProxies([]string{"https_proxy=http://theirs:3128", "NO_PROXY=.intranet.example"}).ProxyFunc()
	for host, proxied := range map[string]bool{"git.intranet.example:443": false, "charts.example:443": true} {
		via, err := choose(&url.URL{Scheme: "https", Host: host})
		require.NoError(t, err)
		assert.Equal(t, proxied, via != nil, host)
	}
}

func TestRecogniserFollowsACreatedAndAReplacedCluster(t *testing.T) {
	var current atomic.Value
	var calls atomic.Int32
	cfg := awstest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1); current.Load() == nil {
			awstest.Refuse(w, http.StatusNotFound, "ResourceNotFoundException")
			return
		}
		_, _ = fmt.Fprintf(w, `{"cluster": {"endpoint": %q}}`, current.Load())
	})
	r := &recogniser{client: eks.NewFromConfig(cfg), cluster: "shop", strangers: map[string]time.Time{}}
	matches := func(address string) bool {
		found, err := r.match(t.Context(), address)
		require.NoError(t, err)
		return found != nil
	}
	assert.False(t, matches("sts.example:443"))
	current.Store("https://ABC.eks.example")
	assert.True(t, matches("abc.eks.example:443"))
	assert.True(t, matches("ABC.eks.example:443"))
	assert.False(t, matches("sts.example:443"))
	assert.Equal(t, int32(2), calls.Load(), "each address costs one look-up")
	assert.False(t, matches("ABC.eks.example:22"))
	current.Store("https://DEF.eks.example")
	assert.True(t, matches("DEF.eks.example:443"))
}
