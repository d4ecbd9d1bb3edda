package status

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

// Goal is a state to wait for.
type Goal string

// The states to wait for.
const (
	Ready   Goal = "ready"
	Deleted Goal = "deleted"
)

const (
	active   = "ACTIVE"
	updating = "UPDATING"
	deleting = "DELETING"
	degraded = "DEGRADED"

	firstPoll   = 500 * time.Millisecond
	slowestPoll = 15 * time.Second
	// reminder is how often progress is repeated while nothing changes.
	reminder = time.Minute
)

// Wait reads the state until the goal is met, a part fails or the timeout passes.
// It returns the last report, which is nil once the cluster is gone.
func Wait(ctx context.Context, read func(context.Context) (*Report, error), goal Goal, timeout time.Duration,
	progress func(string),
) (*Report, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var last *Report
	var lastSaid time.Time
	start, pending := time.Now(), "AWS has not answered"
	for pause := firstPoll; ctx.Err() == nil; pause = min(2*pause, slowestPoll) {
		report, err := read(ctx)
		switch {
		case goal == Deleted && errors.Is(err, awsapi.ErrNoCluster):
			return nil, nil
		case err != nil && ctx.Err() != nil:
			continue
		case awsapi.IsNotFound(err) && !errors.Is(err, awsapi.ErrNoCluster):
			// The cluster went between two calls; the next round will say so.
		case err != nil:
			return last, err
		default:
			last = report
			waiting, err := report.awaited(goal)
			if err != nil || len(waiting) == 0 {
				return report, err
			}
			if now := strings.Join(waiting, "; "); now != pending || time.Since(lastSaid) > reminder {
				pending, lastSaid = now, time.Now()
				progress(fmt.Sprintf("waiting (%s): %s", time.Since(start).Round(time.Second), pending))
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	return last, fmt.Errorf("not %s after %s: %s: %w", goal, time.Since(start).Round(time.Second), pending, ctx.Err())
}

// awaited says what stands between the report and the goal, and gives an error if waiting cannot help.
func (r *Report) awaited(goal Goal) (waiting []string, err error) {
	judge := func(kind string, state State, stuck bool) {
		summary := fmt.Sprintf("%s %s is %s", kind, state.Name, state.Status)
		switch {
		case state.Status == "FAILED", state.Status == "DELETE_FAILED",
			goal == Ready && (stuck || strings.HasSuffix(state.Status, "_FAILED")):
			for _, issue := range state.Issues {
				summary += fmt.Sprintf(" (%s: %s)", issue.Code, issue.Message)
			}
			err = errors.Join(err, errors.New(summary))
		case state.Status != active, goal == Deleted && kind == "cluster":
			waiting = append(waiting, summary)
		}
	}
	judge("cluster", r.Cluster.State, r.Cluster.Status == deleting)
	for _, group := range r.NodeGroups {
		judge("node group", group.State, group.Status == degraded)
		if size := group.Size; goal == Ready && group.Status == active && size.InService < size.Desired {
			waiting = append(waiting, fmt.Sprintf("node group %s has %d of %d instances", group.Name, size.InService, size.Desired))
		}
	}
	for _, profile := range r.FargateProfiles {
		judge("Fargate profile", profile.State, false)
	}
	// An add-on is DEGRADED until its pods have somewhere to run, so that state may pass.
	for _, addon := range r.Addons {
		judge("add-on", addon.State, false)
	}
	return waiting, err
}
