package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
)

// timed runs a command line as a process of its own, as kubectl and people do, and requires a text in its output.
func (o *operator) timed(line, expected string) time.Duration {
	words := strings.Fields(line)
	command := o.Command(words[0], words[1:]...)
	start := time.Now()
	output, err := command.Output()
	elapsed := time.Since(start)
	require.NoError(o.t, err)
	require.Contains(o.t, string(output), expected)
	return elapsed
}

func medianSeconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds()
}

// BenchmarkTokenCommand runs the two programs in turn, with static keys, after one run each to warm the caches.
func BenchmarkTokenCommand(b *testing.B) {
	o := newOperator(b)
	var ours, theirs []time.Duration
	round := func() {
		ours = append(ours, o.timed("keelson token --cluster shop", "k8s-aws-v1."))
		theirs = append(theirs, o.timed("aws eks get-token --cluster-name shop", "k8s-aws-v1."))
	}
	round()
	ours, theirs = nil, nil
	for b.Loop() {
		for range 11 {
			round()
		}
	}
	ratio := medianSeconds(theirs) / medianSeconds(ours)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*medianSeconds(ours), "keelson-ms")
	b.ReportMetric(1000*medianSeconds(theirs), "aws-ms")
	b.ReportMetric(ratio, "times-faster")
	assert.GreaterOrEqual(b, ratio, 10.0)
}

// BenchmarkStatusCommand reads 30 groups of one node each, with 100 ms added to every call.
func BenchmarkStatusCommand(b *testing.B) {
	o := newOperator(b)
	o.box.Account.SetPageSize(100)
	o.addCluster("shop", "1.36", "")
	for i := range 30 {
		o.addManagedGroup("shop", fmt.Sprint("group-", i), 1, "")
	}
	o.box.Account.Inject(cloud.Fault{Delay: 100 * time.Millisecond})
	o.box.Account.ResetCalls()
	var times []time.Duration
	for b.Loop() {
		for range 11 {
			times = append(times, o.timed("keelson status --cluster shop", "group-29"))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianSeconds(times), "seconds")
	b.ReportMetric(float64(len(o.box.Account.Calls())/len(times)), "calls")
	assert.Less(b, medianSeconds(times), 2.0)
}
