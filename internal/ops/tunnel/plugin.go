package tunnel

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

const (
	pluginName = "session-manager-plugin"
	pluginHelp = "https://docs.aws.amazon.com/systems-manager/latest/userguide/session-manager-working-with-install-plugin.html"
	// responseVariable carries the session's token, which on the command line every user of the machine could read.
	responseVariable = "AWS_SSM_START_SESSION_RESPONSE"
)

var (
	lastWithoutResponseVariable = []int{1, 2, 497, 0}
	portOpened                  = regexp.MustCompile(`Port (\d+) opened`)
)

// plugin is AWS's program that speaks Session Manager's protocol. It is called as the AWS CLI calls it.
type plugin struct {
	path                  string
	readsResponseVariable bool
}

func findPlugin(ctx context.Context) (plugin, error) {
	path, err := exec.LookPath(pluginName)
	if err != nil {
		return plugin{}, fmt.Errorf("the Session Manager plugin is missing; install it as %s says: %w", pluginHelp, err)
	}
	printed, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		return plugin{}, fmt.Errorf("run %s --version; install it again as %s says: %w", path, pluginHelp, err)
	}
	var version []int
	for part := range strings.SplitSeq(strings.TrimSpace(string(printed)), ".") {
		number, _ := strconv.Atoi(part)
		version = append(version, number)
	}
	return plugin{path: path, readsResponseVariable: slices.Compare(version, lastWithoutResponseVariable) > 0}, nil
}

// pluginRun is the plugin, running for one session.
type pluginRun struct {
	process *os.Process
	// port receives the loopback port once the plugin listens.
	port   chan string
	exited chan struct{}

	mutex    sync.Mutex
	lastLine string
}

func (p plugin) start(ctx context.Context, client *ssm.Client, request *ssm.StartSessionInput, response *ssm.StartSessionOutput) (*pluginRun, error) {
	options := client.Options()
	service, err := options.EndpointResolverV2.ResolveEndpoint(ctx, ssm.EndpointParameters{
		Region:   &options.Region,
		Endpoint: options.BaseEndpoint,
		UseFIPS:  aws.Bool(options.EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled),
	})
	if err != nil {
		return nil, fmt.Errorf("find the Systems Manager endpoint: %w", err)
	}
	requestJSON, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	responseJSON, err := json.Marshal(map[string]*string{
		"SessionId": response.SessionId, "StreamUrl": response.StreamUrl, "TokenValue": response.TokenValue,
	})
	if err != nil {
		return nil, err
	}
	// The plugin makes calls of its own for the session, and must make them as the identity that started it.
	// A profile's name would not do for an assumed role, or for one that asks for an MFA code.
	keys, err := options.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, fmt.Errorf("get AWS credentials: %w", err)
	}
	first, environ := string(responseJSON), append(os.Environ(), "AWS_PROFILE=",
		"AWS_ACCESS_KEY_ID="+keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY="+keys.SecretAccessKey, "AWS_SESSION_TOKEN="+keys.SessionToken)
	if p.readsResponseVariable {
		first, environ = responseVariable, append(environ, responseVariable+"="+first)
	}
	command := exec.Command(p.path, first, options.Region, "StartSession", "", string(requestJSON), service.URI.String())
	command.Env = environ
	// Ctrl-C must not end the session: Pulumi needs it to finish the steps that are under way.
	command.SysProcAttr = ownProcessGroup()
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("start %s: %w", pluginName, err)
	}
	run := &pluginRun{process: command.Process, port: make(chan string, 1), exited: make(chan struct{})}
	go func() {
		defer close(run.exited)
		run.follow(output)
		_ = command.Wait()
	}()
	return run, nil
}

func (r *pluginRun) follow(output io.Reader) {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		line := strings.TrimSpace(lines.Text())
		if match := portOpened.FindStringSubmatch(line); match != nil && len(r.port) == 0 {
			r.port <- match[1]
		}
		if line != "" {
			r.mutex.Lock()
			r.lastLine = line
			r.mutex.Unlock()
		}
	}
}

// stop lets the plugin say goodbye to the node and remove its socket file, but does not wait long for that.
func (r *pluginRun) stop() {
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		if r.process.Signal(signal) != nil {
			continue
		}
		select {
		case <-r.exited:
			return
		case <-time.After(time.Second):
		}
	}
}

// explain adds the plugin's last words to a problem. The plugin exits with status 0 whatever went wrong.
func (r *pluginRun) explain(problem string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return fmt.Errorf("%s (%s said %q)", problem, pluginName, r.lastLine)
}
