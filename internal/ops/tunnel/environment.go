package tunnel

import (
	"net"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// userProxies reads the proxy settings that the command would have had without the tunnel.
func userProxies(environ []string) *httpproxy.Config {
	return &httpproxy.Config{
		HTTPProxy:  proxyVariable(environ, "HTTP_PROXY"),
		HTTPSProxy: proxyVariable(environ, "HTTPS_PROXY"),
		NoProxy:    proxyVariable(environ, "NO_PROXY"),
	}
}

func proxyVariable(environ []string, name string) string {
	for _, spelling := range []string{name, strings.ToLower(name)} {
		for _, entry := range slices.Backward(environ) {
			if value, ok := strings.CutPrefix(entry, spelling+"="); ok && value != "" {
				return value
			}
		}
	}
	return ""
}

// commandEnvironment points the command at the tunnel's proxy.
//
// A name in NO_PROXY, such as .amazonaws.com, may cover an endpoint that does not exist yet. So the command keeps
// only the addresses, and the proxy applies the names on its behalf. Plain HTTP shares NO_PROXY, and so must come
// through the proxy too wherever the user has a proxy for it.
func commandEnvironment(environ []string, proxyURL, cluster string) []string {
	user := userProxies(environ)
	environ = slices.Clone(environ)
	set := func(name, value string) {
		environ = slices.DeleteFunc(environ, func(entry string) bool {
			key, _, _ := strings.Cut(entry, "=")
			return strings.EqualFold(key, name)
		})
		if value != "" {
			environ = append(environ, name+"="+value, strings.ToLower(name)+"="+value)
		}
	}
	set("HTTPS_PROXY", proxyURL)
	set("NO_PROXY", addressesOf(user.NoProxy))
	if user.HTTPProxy != "" {
		set("HTTP_PROXY", proxyURL)
	}
	return append(environ, "KEELSON_TUNNEL="+cluster)
}

func addressesOf(noProxy string) string {
	var kept []string
	for entry := range strings.SplitSeq(noProxy, ",") {
		entry = strings.TrimSpace(entry)
		host, _, _ := strings.Cut(entry, "/")
		if withoutPort, _, err := net.SplitHostPort(host); err == nil {
			host = withoutPort
		}
		if _, err := netip.ParseAddr(host); err == nil {
			kept = append(kept, entry)
		}
	}
	return strings.Join(kept, ",")
}
