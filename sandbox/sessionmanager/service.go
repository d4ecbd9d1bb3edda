// Package sessionmanager stands in for Session Manager's port forwarding: the three API calls, the nodes' agents,
// and, in its subfolder, the plugin. The plugin's arguments and messages are those of AWS's own; the protocol between
// plugin and agent is not.
package sessionmanager

import (
	"context"
	"fmt"
	"net"
	"sync"

	"github.com/keelson/keelson/sandbox/cloud"
)

// Agent is the state of a node's agent.
type Agent int

// The states of an agent.
const (
	// Online is the state of every running instance until a test sets another.
	Online Agent = iota
	// Offline has not registered, and its sessions end.
	Offline
	// Silent is a node that has just died: it is still listed as online, and its sessions carry nothing.
	Silent
)

// Session is one call of StartSession.
type Session struct {
	Node string
	// Terminated says that TerminateSession was called for it.
	Terminated bool
	// Attached says that a plugin holds it now.
	Attached bool

	token, host string
	port        int
	end         context.CancelFunc
	ctx         context.Context
}

// Service is Session Manager in one account.
type Service struct {
	account  *cloud.Account
	listener net.Listener

	mu       sync.Mutex
	sessions []*Session
	agents   map[string]Agent
}

// Start serves the account until ctx ends.
func Start(ctx context.Context, account *cloud.Account) (*Service, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen for plugins: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	s := &Service{account: account, listener: listener, agents: map[string]Agent{}}
	go s.accept()
	account.Handle("ssm", "DescribeInstanceInformation", action(s.describe))
	account.Handle("ssm", "TerminateSession", action(s.terminate))
	account.Handle("ssm", "StartSession", action(func(in request) (any, string) { return s.start(ctx, in) }))
	return s, nil
}

// Sessions returns every session so far.
func (s *Service) Sessions() []Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	sessions := make([]Session, len(s.sessions))
	for i, session := range s.sessions {
		sessions[i] = *session
	}
	return sessions
}

// SetAgent changes the state of the nodes' agents.
func (s *Service) SetAgent(state Agent, nodes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, node := range nodes {
		s.agents[node] = state
	}
	for _, session := range s.sessions {
		if s.agents[session.Node] == Offline {
			session.end()
		}
	}
}
