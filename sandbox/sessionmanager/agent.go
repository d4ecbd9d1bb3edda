package sessionmanager

import (
	"bufio"
	"context"
	"io"
	"net"
	"slices"
	"strings"
)

func (s *Service) accept() {
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		go s.serve(conn)
	}
}

// serve takes one connection from a plugin. Its first line is "hold TOKEN" for the connection that lasts as long
// as the session, or "forward TOKEN" for one to carry to the session's host.
func (s *Service) serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	reader := bufio.NewReader(conn)
	line, _ := reader.ReadString('\n')
	purpose, token, _ := strings.Cut(strings.TrimSpace(line), " ")

	s.mu.Lock()
	at := slices.IndexFunc(s.sessions, func(session *Session) bool { return session.token == token })
	if at < 0 {
		s.mu.Unlock()
		return
	}
	session := s.sessions[at]
	silent := s.agents[session.Node] == Silent
	s.mu.Unlock()
	defer context.AfterFunc(session.ctx, func() { _ = conn.Close() })()

	switch {
	case purpose == "hold":
		s.setAttached(session, true)
		defer s.setAttached(session, false)
		_, _ = io.Copy(io.Discard, reader)
	case silent:
		_, _ = io.Copy(io.Discard, reader)
	default:
		s.forward(session, conn, reader)
	}
}

func (s *Service) setAttached(session *Session, attached bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	session.Attached = attached
}

// forward reaches nothing but the inside of one of the account's clusters.
func (s *Service) forward(session *Session, to io.Writer, from io.Reader) {
	address, ok := s.account.Inside(session.host, session.port)
	if !ok {
		return
	}
	inside, err := new(net.Dialer).DialContext(session.ctx, "tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(inside, from)
		_ = inside.Close()
	}()
	_, _ = io.Copy(to, inside)
}
