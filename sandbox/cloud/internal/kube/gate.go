package kube

import (
	"context"
	"io"
	"net"
	"sync"
)

// EndpointState is how a cluster's endpoint treats connections.
type EndpointState int

// The states.
const (
	// Open passes connections to the API server.
	Open EndpointState = iota
	// Closed refuses them.
	Closed
	// Silent accepts them and never answers.
	Silent
)

// gate is the port that clients know, in front of the API server's own.
type gate struct {
	address, target string

	mu  sync.Mutex
	cut func()
}

// set changes the state and cuts every connection.
func (g *gate) set(state EndpointState) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cut != nil {
		g.cut()
		g.cut = nil
	}
	if state == Closed {
		return nil
	}
	listener, err := net.Listen("tcp", g.address)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	g.cut = func() {
		_ = listener.Close()
		cancel()
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go g.serve(ctx, conn, state)
		}
	}()
	return nil
}

func (g *gate) serve(ctx context.Context, client net.Conn, state EndpointState) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	if state == Silent {
		_, _ = io.Copy(io.Discard, client)
		return
	}
	server, err := net.Dial("tcp", g.target)
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() {
		defer done()
		_, _ = io.Copy(client, server)
	}()
	_, _ = io.Copy(server, client)
}
