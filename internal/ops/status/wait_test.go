package status

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

func reportOf(cluster, group, addon string, inService int32) *Report {
	return &Report{
		Cluster:    Cluster{State: State{Name: "shop", Status: cluster}},
		NodeGroups: []NodeGroup{{State: State{Name: "core", Status: group, Issues: []Issue{{"Code", "why"}}}, Size: Size{Desired: 2, InService: inService}}},
		Addons:     []Addon{{State: State{Name: "coredns", Status: addon}}},
	}
}

func TestWait(t *testing.T) {
	ready := reportOf(active, active, active, 2)
	for _, test := range []struct {
		name string
		goal Goal
		// states are read in turn, the last for ever. nil is a cluster that does not exist.
		states []*Report
		reads  int
		err    string
	}{
		{"ready at once", Ready, []*Report{ready}, 1, ""},
		{"ready in the end", Ready, []*Report{
			reportOf("CREATING", "CREATING", degraded, 0), reportOf(active, active, degraded, 2), reportOf(active, active, active, 1), ready,
		}, 4, ""},
		{"a group fails", Ready, []*Report{reportOf(active, "CREATE_FAILED", "CREATING", 0)}, 1, "node group core is CREATE_FAILED (Code: why)"},
		{"a group is degraded", Ready, []*Report{reportOf(active, degraded, active, 2)}, 1, "node group core is DEGRADED"},
		{"an add-on fails", Ready, []*Report{reportOf(active, active, "UPDATE_FAILED", 2)}, 1, "add-on coredns is UPDATE_FAILED"},
		{"going the other way", Ready, []*Report{reportOf(deleting, active, active, 2)}, 1, "cluster shop is DELETING"},
		{"no such cluster", Ready, []*Report{nil}, 1, "no such cluster"},
		{"never ready", Ready, []*Report{reportOf(updating, active, active, 2)}, 8, "not ready after 1m0s: cluster shop is UPDATING"},
		{"deleted in the end", Deleted, []*Report{ready, reportOf(deleting, "CREATE_FAILED", active, 0), nil}, 3, ""},
		{"deletion fails", Deleted, []*Report{reportOf(active, "DELETE_FAILED", active, 2)}, 1, "node group core is DELETE_FAILED"},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				reads := 0
				var said []string
				_, err := Wait(t.Context(), func(context.Context) (*Report, error) {
					reads++
					if report := test.states[min(reads, len(test.states))-1]; report != nil {
						return report, nil
					}
					return nil, awsapi.ErrNoCluster
				}, test.goal, time.Minute, func(line string) { said = append(said, line) })
				assert.Equal(t, test.reads, reads)
				assert.Equal(t, test.reads > 1, len(said) > 0, "progress: %v", said)
				if test.err == "" {
					assert.NoError(t, err)
				} else {
					assert.ErrorContains(t, err, test.err)
				}
			})
		})
	}
}

func TestAnErrorIsNotDeletion(t *testing.T) {
	denied := errors.New("denied")
	_, err := Wait(t.Context(), func(context.Context) (*Report, error) { return nil, denied }, Deleted, time.Minute, func(string) {})
	assert.ErrorIs(t, err, denied)
}
