package tunnel

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	socks "golang.org/x/net/proxy"
)

const dialTimeout = 30 * time.Second

// upstream is the user's own choice of proxy for a URL; nil means none.
type upstream func(*url.URL) (*url.URL, error)

// dial reaches address as the command would have without the tunnel.
func (choose upstream) dial(ctx context.Context, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	via, err := choose(&url.URL{Scheme: "https", Host: address})
	switch {
	case err != nil:
		return nil, err
	case via == nil:
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	case via.Scheme == "http" || via.Scheme == "https":
		return dialThrough(ctx, via, address)
	}
	dialer, err := socks.FromURL(via, socks.Direct)
	if err != nil {
		return nil, fmt.Errorf("use proxy %s: %w", via.Host, err)
	}
	if dialer, ok := dialer.(socks.ContextDialer); ok {
		return dialer.DialContext(ctx, "tcp", address)
	}
	return dialer.Dial("tcp", address)
}

func dialThrough(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	dial, port := new(net.Dialer).DialContext, "80"
	if via.Scheme == "https" {
		dial, port = new(tls.Dialer).DialContext, "443"
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), port)))
	if err != nil {
		return nil, fmt.Errorf("reach proxy %s: %w", via.Host, err)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if via.User != nil {
		request.Header.Set("Proxy-Authorization", basicAuthorization(via.User))
	}
	reader := bufio.NewReader(conn)
	if err := connect(conn, reader, request); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("ask proxy %s for %s: %w", via.Host, address, err)
	}
	return &bufferedConn{Conn: conn, reader: reader}, nil
}

func connect(conn net.Conn, reader *bufio.Reader, request *http.Request) error {
	if err := request.Write(conn); err != nil {
		return err
	}
	// The body is the connection itself, which the caller closes.
	response, err := http.ReadResponse(reader, request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered %s", response.Status)
	}
	return nil
}

func basicAuthorization(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}

// bufferedConn is a connection of which some bytes may have been read ahead.
type bufferedConn struct {
	net.Conn
	reader io.Reader
}

func (c *bufferedConn) Read(buffer []byte) (int, error) { return c.reader.Read(buffer) }

func (c *bufferedConn) CloseWrite() error { return closeWrite(c.Conn) }

func closeWrite(conn net.Conn) error {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return conn.Close()
}
