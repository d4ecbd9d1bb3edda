// Package tunnel runs a command with a cluster's private endpoint in reach.
//
// The command gets a proxy on loopback through HTTPS_PROXY. The proxy carries connections to the endpoint through
// Session Manager to one of the cluster's nodes, and sends all others where they would have gone anyway. The command
// still names the real endpoint and checks its certificate, so no kubeconfig and no stack's state shows the tunnel.
package tunnel

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

// Options say which cluster to reach.
type Options struct {
	AWS     aws.Config
	Cluster string
	// Patience is how long a connection waits for a node that is booting or being replaced.
	Patience time.Duration
	// Progress receives one line at a time.
	Progress func(string)
}

type tunnel struct {
	recogniser *recogniser
	link       *link
	user       upstream

	mutex    sync.Mutex
	progress func(string)
	lastSaid string
	// trouble is why the last connection to the endpoint failed, if it did.
	trouble error
}

// Run runs the command to its end and returns its exit status. An error means that it never started.
func Run(ctx context.Context, options Options, command *exec.Cmd) (int, error) {
	program, err := findPlugin(ctx)
	if err != nil {
		return statusNoTunnel, err
	}
	t := &tunnel{
		recogniser: &recogniser{client: eks.NewFromConfig(options.AWS), cluster: options.Cluster, strangers: map[string]time.Time{}},
		user:       userProxies(command.Environ()).ProxyFunc(),
		progress:   options.Progress,
	}
	t.link = &link{
		cluster: options.Cluster, plugin: program, patience: options.Patience, say: t.say, setbacks: map[string]int{},
		instances: ec2.NewFromConfig(options.AWS), manager: ssm.NewFromConfig(options.AWS),
	}
	// Bad credentials should stop the run now, not when the charts are reached a quarter of an hour later.
	// They are fetched outside the look-up's timeout, since a person may have to type an MFA code for them.
	if _, err := options.AWS.Credentials.Retrieve(ctx); err != nil {
		return statusNoTunnel, fmt.Errorf("get AWS credentials: %w", err)
	}
	switch known, err := t.recogniser.lookUp(ctx); {
	case err != nil:
		return statusNoTunnel, err
	case known == nil:
		t.say(fmt.Sprintf("cluster %s does not exist yet in %s; the tunnel will connect once it does", options.Cluster, options.AWS.Region))
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	proxyURL, err := startProxy(ctx, func(address string) (net.Conn, error) { return t.dial(ctx, address) }, t.user)
	if err != nil {
		return statusNoTunnel, err
	}
	command.Env = commandEnvironment(command.Environ(), proxyURL.String(), options.Cluster)
	return runCommand(command, func(status int) {
		stop()
		if err := t.link.close(ctx); err != nil {
			t.say(err.Error())
		}
		t.sumUp(status)
	})
}

func (t *tunnel) dial(ctx context.Context, address string) (net.Conn, error) {
	target, lookUpErr := t.recogniser.match(ctx, address)
	if target == nil {
		conn, err := t.user.dial(ctx, address)
		if err != nil {
			t.recogniser.forget(address)
		}
		if err != nil && lookUpErr != nil {
			err = fmt.Errorf("%w; it may be the cluster's endpoint, but: %w", err, lookUpErr)
		}
		return conn, err
	}
	conn, err := t.link.dial(ctx, target)
	if ctx.Err() == nil {
		t.note(err)
	}
	return conn, err
}

func (t *tunnel) note(trouble error) {
	if trouble != nil {
		t.say(trouble.Error())
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.trouble = trouble
}

// say drops a line that repeats the last, as clients retry many times.
func (t *tunnel) say(line string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if line != t.lastSaid {
		t.lastSaid = line
		t.progress(line)
	}
}

// sumUp repeats what went wrong, since a command that draws on the terminal may have wiped it out.
func (t *tunnel) sumUp(status int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if status != 0 && t.trouble != nil {
		t.progress("the command could not reach the cluster: " + t.trouble.Error())
	}
}
