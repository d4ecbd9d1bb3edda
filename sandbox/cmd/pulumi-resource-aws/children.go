package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/keelson/keelson/sandbox/internal/child"
)

// children runs the Terraform provider and the bridge, and ends them with the adapter.
type children struct {
	dir string

	mu      sync.Mutex
	running []*exec.Cmd
}

func (c *children) path(name string) string {
	return filepath.Join(c.dir, name)
}

// start runs a plugin and returns its first line of output, which says where it listens.
func (c *children) start(cmd *exec.Cmd) (string, error) {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	child.EndWithParent(cmd)
	c.mu.Lock()
	if err = cmd.Start(); err == nil {
		c.running = append(c.running, cmd)
	}
	c.mu.Unlock()
	if err != nil {
		return "", err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	return strings.TrimSpace(line), err
}

func (c *children) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, cmd := range c.running {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}

// startTerraform runs the Terraform provider. SANDBOX_PROVIDER_LOG names a file for its log.
func (c *children) startTerraform() (*grpc.ClientConn, error) {
	cmd := exec.Command(c.path(terraformFile))
	cmd.Env = append(os.Environ(), "PLUGIN_PROTOCOL_VERSIONS=5", "GOGC=400",
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2")
	if name := os.Getenv("SANDBOX_PROVIDER_LOG"); name != "" {
		log, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return nil, err
		}
		defer func() { _ = log.Close() }()
		cmd.Stderr = log
	} else {
		// Each logger formats trace messages unless it is told not to.
		for _, logger := range []string{"SDK", "SDK_PROTO", "SDK_MUX", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", "PROVIDER_AWS", "AWS_BASE"} {
			cmd.Env = append(cmd.Env, "TF_LOG_"+logger+"=off")
		}
	}
	line, err := c.start(cmd)
	if err != nil {
		return nil, fmt.Errorf("start the Terraform provider: %w", err)
	}
	handshake := strings.Split(line, "|")
	if len(handshake) < 4 || handshake[2] != "unix" {
		return nil, fmt.Errorf("start the Terraform provider: unexpected handshake %q", line)
	}
	return dial("unix://" + handshake[3])
}

// startBridge runs the bridge against a relay, which serves the given schema in the provider's place.
func (c *children) startBridge(ctx context.Context, engine string, terraform *grpc.ClientConn, schema []byte) (pulumirpc.ResourceProviderClient, error) {
	handshake, err := startRelay(terraform, schema)
	if err != nil {
		return nil, fmt.Errorf("start the relay: %w", err)
	}
	cmd := exec.Command(c.path(bridgeFile), engine)
	cmd.Env = append(os.Environ(), handshakeVariable+"="+handshake, "GOGC=400")
	cmd.Stderr = os.Stderr
	// The launcher inherits this pipe, and ends when it closes.
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	port, err := c.start(cmd)
	if err != nil {
		return nil, fmt.Errorf("start the bridge: %w", err)
	}
	conn, err := dial("127.0.0.1:" + port)
	if err != nil {
		return nil, err
	}
	bridge := pulumirpc.NewResourceProviderClient(conn)
	_, err = bridge.Parameterize(ctx, &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Args{
		Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: []string{c.path(launcherFile)}},
	}})
	if err != nil {
		return nil, fmt.Errorf("point the bridge at the Terraform provider: %w", err)
	}
	return bridge, nil
}

func dial(target string) (*grpc.ClientConn, error) {
	return grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()), rpcutil.GrpcChannelOptions())
}
