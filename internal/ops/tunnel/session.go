package tunnel

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

const (
	forwardingDocument = "AWS-StartPortForwardingSessionToRemoteHost"

	openTimeout  = 20 * time.Second
	probeTimeout = 8 * time.Second
	closeTimeout = 5 * time.Second
)

// session forwards a loopback port to the endpoint through one node. It carries many connections at once.
type session struct {
	id, node string
	endpoint *endpoint
	client   *ssm.Client
	plugin   *pluginRun
	address  string
	// received counts the bytes that have come back through the session.
	received atomic.Int64
}

func openSession(ctx context.Context, client *ssm.Client, program plugin, node string, target *endpoint) (*session, error) {
	request := &ssm.StartSessionInput{
		Target:       &node,
		DocumentName: aws.String(forwardingDocument),
		// With no local port named, the plugin takes a free one on loopback and prints it.
		Parameters: map[string][]string{"host": {target.host}, "portNumber": {target.port}},
		Reason:     aws.String("keelson tunnel"),
	}
	response, err := client.StartSession(ctx, request)
	if err != nil {
		return nil, needs("ssm:StartSession on the cluster's nodes and on the document "+forwardingDocument,
			fmt.Errorf("start a session: %w", err))
	}
	s := &session{id: aws.ToString(response.SessionId), node: node, endpoint: target, client: client}
	if s.plugin, err = program.start(ctx, client, request, response); err == nil {
		err = s.awaitPort(ctx)
	}
	if err == nil {
		err = s.probe(ctx)
	}
	if err != nil {
		_ = s.close(ctx)
		return nil, err
	}
	return s, nil
}

func (s *session) awaitPort(ctx context.Context) error {
	select {
	case port := <-s.plugin.port:
		s.address = net.JoinHostPort("localhost", port)
		return nil
	case <-s.plugin.exited:
		return s.plugin.explain("the session ended at once")
	case <-time.After(openTimeout):
		return s.plugin.explain("the session did not open within " + openTimeout.String())
	case <-ctx.Done():
		return ctx.Err()
	}
}

// probe checks that the API server answers. When a node dies, the plugin goes on accepting connections for minutes,
// and they lead nowhere. Any bytes that come back will do, so a session that is merely busy is not taken for dead.
func (s *session) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	before := s.received.Load()
	conn, err := s.dial(ctx)
	if err != nil {
		return s.plugin.explain("the session ended")
	}
	handshake := tls.Client(conn, &tls.Config{ServerName: s.endpoint.host, RootCAs: s.endpoint.roots, MinVersion: tls.VersionTLS12})
	_ = handshake.HandshakeContext(ctx)
	_ = handshake.Close()
	if s.received.Load() == before {
		return s.plugin.explain("the endpoint does not answer through the session")
	}
	return nil
}

func (s *session) dial(ctx context.Context) (net.Conn, error) {
	// Once the plugin is gone, its port may be someone else's.
	select {
	case <-s.plugin.exited:
		return nil, s.plugin.explain("the session ended")
	default:
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.address)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", pluginName, err)
	}
	return &countedConn{Conn: conn, received: &s.received}, nil
}

// close ends the session at AWS too, where it would otherwise stay open until it had been idle long enough.
func (s *session) close(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	if s.plugin != nil {
		s.plugin.stop()
	}
	if _, err := s.client.TerminateSession(ctx, &ssm.TerminateSessionInput{SessionId: &s.id}); err != nil {
		return needs("ssm:TerminateSession", fmt.Errorf("end session %s: %w", s.id, err))
	}
	return nil
}

type countedConn struct {
	net.Conn
	received *atomic.Int64
}

func (c *countedConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	c.received.Add(int64(n))
	return n, err
}
