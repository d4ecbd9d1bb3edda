package charts

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// reachTimeout is about as long as the Kubernetes provider itself waits.
const reachTimeout = 30 * time.Second

// reachHooks try the endpoint once before the first chart is installed or upgraded, and never at preview,
// so that its being private gives advice in place of a bare timeout. An error hook could do without the
// request, but it would hide the cause of every failed `pulumi destroy` that does not run the program.
func reachHooks(ctx *pulumi.Context, name string, args *ProviderArgs) (*pulumi.ResourceHookBinding, error) {
	if ctx.RunningWithMocks() {
		return &pulumi.ResourceHookBinding{}, nil // no engine would call a hook, and serving one opens a port
	}
	check := sync.OnceValue(func() error {
		result, err := internals.UnsafeAwaitOutput(ctx.Context(),
			pulumi.StringArray{args.Cluster.Endpoint, args.Cluster.CertificateAuthority}.ToStringArrayOutput())
		address, known := result.Value.([]string)
		if err != nil || !known {
			return err
		}
		if err := reach(ctx.Context(), address[0], address[1], args.ProxyURL); err != nil {
			return fmt.Errorf("reach the Kubernetes endpoint: %w\n%s", err, reachAdvice(ctx.Stack(), args.ProxyURL))
		}
		return nil
	})
	hook, err := ctx.RegisterResourceHook(name, func(*pulumi.ResourceHookArgs) error { return check() }, nil)
	if err != nil {
		return nil, err
	}
	return &pulumi.ResourceHookBinding{
		BeforeCreate: []*pulumi.ResourceHook{hook},
		BeforeUpdate: []*pulumi.ResourceHook{hook},
	}, nil
}

// reach sends no credentials: any answer will do.
func reach(ctx context.Context, endpoint, certificateAuthority, proxyURL string) error {
	authority, err := base64.StdEncoding.DecodeString(certificateAuthority)
	if err != nil {
		return fmt.Errorf("decode its certificate authority: %w", err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	transport := &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		TLSClientConfig:   &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		DisableKeepAlives: true,
	}
	if proxyURL != "" {
		transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxyURL) }
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint+"/livez", nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Transport: transport, Timeout: reachTimeout}).Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func reachAdvice(stack, proxyURL string) string {
	tunnel := "`keelson tunnel --stack " + stack + " -- pulumi up`"
	const kept = "What has been built is kept, and the next `pulumi up` goes on from here.\n"
	if proxyURL != "" {
		return kept + "Fix: start the proxy that cluster.endpoint.proxyUrl names, or remove that key and run " + tunnel + "."
	}
	return kept + "Fix: run " + tunnel + ", or run from the VPC or a network in cluster.endpoint.allowFrom."
}
