package tunnel

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"
)

// proxy is the HTTP proxy on loopback that the command is pointed at.
type proxy struct {
	// url holds a password for this run, so that other users of the machine cannot borrow the user's own proxy.
	url   *url.URL
	dial  func(address string) (net.Conn, error)
	plain http.Handler
}

// startProxy serves until ctx ends. It hands CONNECT requests to dial, and plain HTTP to the user's own proxy.
func startProxy(ctx context.Context, dial func(address string) (net.Conn, error), user upstream) (*url.URL, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback: %w", err)
	}
	quiet := log.New(io.Discard, "", 0)
	p := &proxy{
		url:  &url.URL{Scheme: "http", Host: listener.Addr().String(), User: url.UserPassword("keelson", rand.Text())},
		dial: dial,
		plain: &httputil.ReverseProxy{
			// The request names its own target; only the query, which ReverseProxy tidies, needs putting back.
			Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
			Transport: &http.Transport{
				Proxy:              func(r *http.Request) (*url.URL, error) { return user(r.URL) },
				DisableCompression: true,
			},
			ErrorLog: quiet,
		},
	}
	server := &http.Server{
		Handler:           p,
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          quiet,
	}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return p.url, nil
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(basicAuthorization(p.url.User))) != 1 {
		w.Header().Set("Proxy-Authenticate", `Basic realm="keelson tunnel"`)
		http.Error(w, "use the proxy address in HTTPS_PROXY, with its password", http.StatusProxyAuthRequired)
		return
	}
	if r.Method != http.MethodConnect {
		p.plain.ServeHTTP(w, r)
		return
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = conn.Close() }()
	target, err := p.dial(r.Host)
	if err != nil {
		// Go clients, kubectl and Pulumi among them, show the status line's text and never the body.
		reason := strings.Join(strings.Fields(err.Error()), " ")
		_, _ = fmt.Fprintf(conn, "HTTP/1.1 502 keelson tunnel: %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n", reason)
		return
	}
	defer func() { _ = target.Close() }()
	if _, err := io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n"); err == nil {
		readAhead := io.LimitReader(buffered, int64(buffered.Reader.Buffered()))
		splice(&bufferedConn{Conn: conn, reader: io.MultiReader(readAhead, conn)}, target)
	}
}

// splice copies both ways until both are done. One side may finish sending and still receive.
func splice(a, b net.Conn) {
	pour := func(to, from net.Conn) {
		if _, err := io.Copy(to, from); err != nil {
			_, _ = to.Close(), from.Close()
			return
		}
		_ = closeWrite(to)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		pour(a, b)
	}()
	pour(b, a)
	<-done
}
