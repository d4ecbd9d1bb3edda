// Package moto runs moto, which serves EC2, IAM, KMS, Auto Scaling and the other services that are not the
// sandbox's own. The Python in server/ mends it where it differs from AWS.
package moto

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/process"
)

//go:embed server/*.py
var source embed.FS

// Server is a running moto.
type Server struct {
	process *process.Process
	url     string
	client  *http.Client
}

// Start runs moto with its files in dir.
func Start(ctx context.Context, runner process.Runner, dir string) (*Server, error) {
	launcher, err := runner.Find("moto_server")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, source); err != nil {
		return nil, err
	}
	address, err := process.FreeAddress()
	if err != nil {
		return nil, err
	}
	env := []string{
		"MOTO_IAM_LOAD_MANAGED_POLICIES=true", "MOTO_EC2_LOAD_DEFAULT_AMIS=false", "MOTO_DISABLE_GLOBAL_CORS=true",
		"PYTHONUNBUFFERED=1", "TZ=UTC",
	}
	motosOwn := process.Runner{BinDirs: []string{filepath.Dir(launcher)}}
	child, err := motosOwn.Start(dir, "python", env, "server", strconv.Itoa(address.Port))
	if err != nil {
		return nil, err
	}
	if err := child.WaitUntil(ctx, process.Listening(address)); err != nil {
		child.Stop()
		return nil, err
	}
	transport := &http.Transport{MaxConnsPerHost: 16, DisableKeepAlives: true}
	return &Server{process: child, url: "http://" + address.String(), client: &http.Client{Transport: transport}}, nil
}

// Stop ends moto.
func (s *Server) Stop() { s.process.Stop() }

// Forward hands an AWS call to moto, on behalf of an account.
func (s *Server) Forward(w http.ResponseWriter, r *http.Request, account string, body []byte) error {
	request, err := http.NewRequest(r.Method, s.url+r.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = r.Header.Clone()
	request.Header.Set("X-Moto-Account-Id", account)
	response, answer, err := s.send(request)
	if err != nil {
		return err
	}
	if response.Header.Get("X-Sandbox-Crash") != "" {
		return fmt.Errorf("moto crashed: %s", answer)
	}
	response.Header.Del("Connection")
	for name, values := range response.Header {
		w.Header()[name] = values
	}
	w.WriteHeader(response.StatusCode)
	_, _ = w.Write(answer)
	return nil
}

func (s *Server) send(request *http.Request) (*http.Response, []byte, error) {
	response, err := s.client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return response, body, err
}

// Account is a view of one account in one region that bypasses the front.
type Account struct {
	awsapi.Scope
	server *Server
}

// Account returns the view for a scope.
func (s *Server) Account(scope awsapi.Scope) Account { return Account{Scope: scope, server: s} }

type arguments map[string]any

// call runs a function of server/control.py.
func call[Result any](a Account, function string, args arguments) (Result, error) {
	var result Result
	body, err := json.Marshal(map[string]any{"Account": a.Account, "Region": a.Region, "Arguments": args})
	if err != nil {
		return result, err
	}
	request, err := http.NewRequest(http.MethodPost, a.server.url+"/sandbox/"+function, bytes.NewReader(body))
	if err != nil {
		return result, err
	}
	response, answer, err := a.server.send(request)
	if err != nil {
		return result, err
	}
	if response.StatusCode != http.StatusOK {
		return result, errors.New(string(answer))
	}
	err = json.Unmarshal(answer, &result)
	return result, err
}

func (a Account) do(function string, args arguments) error {
	_, err := call[json.RawMessage](a, function, args)
	return err
}
