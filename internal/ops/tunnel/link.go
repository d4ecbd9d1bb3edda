package tunnel

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"golang.org/x/sync/singleflight"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

const (
	// nodesPerRound bounds the sessions tried in a row: what fails on three nodes is not a node's fault.
	nodesPerRound = 3
	roundPause    = 2 * time.Second
)

// link keeps one session to the endpoint: opened on first use, and opened again, on any node, when it fails.
type link struct {
	cluster   string
	instances *ec2.Client
	manager   *ssm.Client
	plugin    plugin
	patience  time.Duration
	say       func(string)

	// flights lets connections that arrive together share one probe, or one wait for a node.
	flights singleflight.Group

	mutex   sync.Mutex
	current *session
	// setbacks counts the failures of each node, so that others are tried first.
	setbacks map[string]int
	// lostAt is when a working session was last found dead.
	lostAt time.Time
}

// dial connects to the endpoint. ctx is the tunnel's, not one connection's: a client that gives up waiting
// should find the session ready when it tries again.
func (l *link) dial(ctx context.Context, target *endpoint) (net.Conn, error) {
	shared, err, _ := l.flights.Do(target.host+":"+target.port, func() (any, error) { return l.session(ctx, target) })
	if err != nil {
		return nil, err
	}
	return shared.(*session).dial(ctx)
}

func (l *link) session(ctx context.Context, target *endpoint) (*session, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if old := l.current; old != nil {
		err := errors.New("the cluster was replaced")
		if old.endpoint.is(net.JoinHostPort(target.host, target.port)) {
			err = old.probe(ctx)
		}
		if err == nil || ctx.Err() != nil {
			return old, ctx.Err()
		}
		l.say(fmt.Sprintf("reconnecting, having lost node %s: %v", old.node, err))
		l.setbacks[old.node]++
		l.current, l.lostAt = nil, time.Now()
		_ = old.close(ctx)
	}
	fresh, err := l.connect(ctx, target)
	if err != nil {
		return nil, err
	}
	l.say(fmt.Sprintf("connected to cluster %s through node %s", l.cluster, fresh.node))
	l.current = fresh
	return fresh, nil
}

// connect waits only where waiting can help: for a node that is booting, or for the successor of one that was lost.
func (l *link) connect(ctx context.Context, target *endpoint) (*session, error) {
	start := time.Now()
	for round := 0; ; round++ {
		nodes, err := readFleet(ctx, l.instances, l.manager, l.cluster)
		if err != nil {
			return nil, err
		}
		opened, err := l.tryNodes(ctx, nodes, target)
		hopeful := nodes.booting && time.Since(start) < l.patience || time.Since(l.lostAt) < l.patience
		if err == nil || awsapi.IsDenied(err) || !hopeful {
			return opened, err
		}
		if round%10 == 0 {
			l.say(fmt.Sprintf("waiting for a node to come online in Systems Manager (%s)", time.Since(start).Round(time.Second)))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(roundPause):
		}
	}
}

func (l *link) tryNodes(ctx context.Context, nodes fleet, target *endpoint) (*session, error) {
	slices.SortStableFunc(nodes.online, func(a, b string) int { return l.setbacks[a] - l.setbacks[b] })
	problem := nodes.shortfall(l.cluster)
	for _, node := range nodes.online[:min(len(nodes.online), nodesPerRound)] {
		opened, err := openSession(ctx, l.manager, l.plugin, node, target)
		if err == nil {
			return opened, nil
		}
		l.setbacks[node]++
		problem = fmt.Errorf("through node %s: %w", node, err)
	}
	return nil, problem
}

// close must follow the end of the context given to dial, so that no session opens after it.
func (l *link) close(ctx context.Context) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.current == nil {
		return nil
	}
	return l.current.close(ctx)
}
