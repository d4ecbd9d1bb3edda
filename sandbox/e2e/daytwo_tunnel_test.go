package e2e

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
	"github.com/keelson/keelson/sandbox/sessionmanager"
	"github.com/keelson/keelson/sandbox/toolchain"
)

// installSessionManager starts the stand-in, and puts its plugin on the stack's PATH.
func installSessionManager(t *testing.T, box *harness.Box, stack *harness.Stack) *sessionmanager.Service {
	t.Helper()
	service, err := sessionmanager.Start(t.Context(), box.Account)
	require.NoError(t, err)
	folder := t.TempDir()
	require.NoError(t, toolchain.BuildProgram(t.Context(), filepath.Join(box.Root, "sandbox"),
		"./sessionmanager/session-manager-plugin", filepath.Join(folder, "session-manager-plugin")))
	stack.Setenv("PATH", folder+":"+stack.Getenv("PATH"))
	return service
}

func requireSessionsEnded(t *testing.T, service *sessionmanager.Service) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		for _, session := range service.Sessions() {
			assert.True(t, session.Terminated, "a session was left open")
			assert.False(t, session.Attached, "a plugin was left running")
		}
	}, 10*time.Second, 50*time.Millisecond)
}

func TestTunnelReachesThePrivateEndpoint(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	account := o.box.Account
	account.SetControlPlanes(true)
	account.UsePrivateEndpoints()
	o.addCluster("shop", "1.36", "")
	o.Run("keelson", "kubeconfig", "--cluster", "shop", "--as", "self", "--merge")
	const getReady = "kubectl get --raw /readyz"
	const tunnel = "tunnel --cluster shop --timeout 3s -- " + getReady
	require.NotZero(t, o.Try("sh", "-c", getReady).ExitCode, "the endpoint must be out of reach")

	missing := o.Command("keelson", strings.Fields(tunnel)...)
	missing.Env = append(missing.Env, "PATH="+t.TempDir())
	said, _ := missing.CombinedOutput()
	assert.Contains(t, string(said), "the Session Manager plugin is missing")

	service := installSessionManager(t, o.box, o.Stack)
	assert.Contains(t, o.keelson(1, tunnel).Stderr, "has no running EC2 node")
	o.addManagedGroup("shop", "core", 3, "")
	instances, err := o.ec2.DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{})
	require.NoError(t, err)
	var nodes []string
	for _, reservation := range instances.Reservations {
		for _, instance := range reservation.Instances {
			nodes = append(nodes, *instance.InstanceId)
		}
	}
	service.SetAgent(sessionmanager.Offline, nodes...)
	assert.Contains(t, o.keelson(1, tunnel).Stderr, "none of the 3 nodes of cluster shop is online")
	service.SetAgent(sessionmanager.Online, nodes...)
	for _, permission := range []string{"eks:DescribeCluster", "ssm:DescribeInstanceInformation", "ssm:StartSession"} {
		_, action, _ := strings.Cut(permission, ":")
		remove := account.Inject(cloud.Fault{Action: action, Effect: cloud.Deny})
		assert.Contains(t, o.keelson(1, tunnel).Stderr, "needs the permission "+permission)
		remove()
	}
	o.keelson(7, "tunnel --cluster shop -- awk BEGIN{exit(7)}")
	o.keelson(127, "tunnel --cluster shop -- no-such-command")
	assert.Empty(t, service.Sessions(), "no session before first use")

	o.Setenv("NO_PROXY", "127.0.0.1,localhost") // This covers the endpoint's name, as .amazonaws.com would.
	assert.Equal(t, "ok", o.keelson(0, tunnel).Stdout)
	requireSessionsEnded(t, service)

	// One tunnel now lives through the loss of its node, three ways, and through an interrupt.
	shell := o.Command("keelson", "tunnel", "--cluster", "shop", "--", "sh", "-c",
		`trap 'echo interrupted' INT; trap 'exit 42' TERM; while :; do read -r line && { $line; echo; }; done`)
	shell.SysProcAttr.Setsid, shell.SysProcAttr.Setpgid = true, false
	input, err := shell.StdinPipe()
	require.NoError(t, err)
	output, err := shell.StdoutPipe()
	require.NoError(t, err)
	var progress strings.Builder
	shell.Stderr = &progress
	require.NoError(t, shell.Start())
	lines := bufio.NewScanner(output)
	reach := func() (node string) {
		t.Helper()
		_, _ = fmt.Fprintln(input, getReady)
		require.True(t, lines.Scan())
		require.Equal(t, "ok", lines.Text())
		sessions := service.Sessions()
		return sessions[len(sessions)-1].Node
	}
	first := reach()
	opened := len(service.Sessions())
	require.NoError(t, syscall.Kill(-shell.Process.Pid, syscall.SIGINT))
	require.True(t, lines.Scan())
	assert.Equal(t, "interrupted", lines.Text())
	reach() // A second "interrupted" would come here.
	assert.Len(t, service.Sessions(), opened, "the session outlives an interrupt, and serves every connection")

	service.SetAgent(sessionmanager.Offline, first)
	second := reach()
	service.SetAgent(sessionmanager.Silent, second)
	third := reach()
	assert.ElementsMatch(t, nodes, []string{first, second, third})
	service.SetAgent(sessionmanager.Offline, nodes...)
	time.AfterFunc(3*time.Second, func() { service.SetAgent(sessionmanager.Online, first) })
	assert.Equal(t, first, reach(), "it waits for a successor")

	require.NoError(t, shell.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, output)
	_ = shell.Wait()
	assert.Equal(t, 42, shell.ProcessState.ExitCode())
	t.Log("\n" + progress.String())
	assert.Equal(t, 3, strings.Count(progress.String(), "reconnecting"))
	requireSessionsEnded(t, service)
}
