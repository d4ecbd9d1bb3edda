// Command session-manager-plugin stands in for AWS's program of that name, for port forwarding only.
// Like the real one, it reports trouble on standard output and exits with status 0.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
)

type session struct {
	SessionID, TokenValue, StreamURL string
}

func main() {
	switch {
	case len(os.Args) == 2 && os.Args[1] == "--version":
		fmt.Println("1.2.764.0")
	case len(os.Args) != 7 || os.Args[3] != "StartSession":
		fmt.Print("Invalid Operation")
	default:
		if err := run(os.Args[1], os.Args[5]); err != nil {
			fmt.Printf("Cannot perform start session: %v\n", err)
		}
	}
}

func run(response, request string) error {
	if strings.HasPrefix(response, "AWS_SSM_START_SESSION_RESPONSE") {
		response = os.Getenv(response)
	}
	var s session
	if err := json.Unmarshal([]byte(response), &s); err != nil {
		return err
	}
	var asked map[string]any
	if err := json.Unmarshal([]byte(request), &asked); err != nil || asked["Target"] == nil {
		return fmt.Errorf("the request names no Target: %s", request)
	}
	fmt.Printf("\nStarting session with SessionId: %s\n", s.SessionID)
	held, err := s.dial("hold")
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	fmt.Printf("Port %s opened for sessionId %s.\nWaiting for connections...\n", port, s.SessionID)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.forward(conn)
		}
	}()
	_, _ = io.Copy(io.Discard, held)
	fmt.Printf("\n\nExiting session with sessionId: %s.\n\n", s.SessionID)
	return nil
}

func (s session) dial(purpose string) (net.Conn, error) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.StreamURL, "tcp://"))
	if err == nil {
		_, err = fmt.Fprintln(conn, purpose, s.TokenValue)
	}
	return conn, err
}

func (s session) forward(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	stream, err := s.dial("forward")
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(stream, conn)
		_ = stream.Close()
	}()
	_, _ = io.Copy(conn, stream)
}
