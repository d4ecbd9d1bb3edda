package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

// BenchmarkLookupWaiting reports how long a preview's look-ups take for 3 and for 30 live groups, without and with
// 100 ms on each call to AWS. Half of the groups are self-managed, and each has an instance type of its own.
func BenchmarkLookupWaiting(b *testing.B) {
	for b.Loop() {
		for _, groups := range []int{3, 30} {
			box := harness.New(b)
			box.Account.SetControlPlanes(false)
			s := box.Stack("lookups", "config:\n  aws:region: eu-west-1\n  keelson:cluster: {version: \"1.36\"}"+withoutCharts)
			for i := range groups {
				s.Set(fmt.Sprintf("keelson:nodeGroups.g%d", i), harness.YAML(fmt.Sprintf(
					"{kind: %s, instanceTypes: [%s%s.%s], size: {min: 1, max: 2}, autoscale: false}", []string{"managed", "self-managed"}[i%2],
					[]string{"m", "c", "r"}[i%3], []string{"5", "6i"}[i/15], []string{"large", "xlarge", "2xlarge", "4xlarge", "12xlarge"}[i/3%5])))
			}
			s.Up()
			// An error that changes no look-up ends the preview after them, so that no resource's calls are counted.
			s.Set("keelson:access.authenticationMode", "api-and-config-map")
			b.ReportMetric(lookupSpan(b, box, s).Seconds(), fmt.Sprintf("s-undelayed/%d-groups", groups))
			box.Account.Inject(cloud.Fault{Delay: 100 * time.Millisecond})
			b.ReportMetric(lookupSpan(b, box, s).Seconds(), fmt.Sprintf("s-delayed/%d-groups", groups))
		}
	}
}

// lookupSpan is the time from a refused preview's first call to its last answer: the least of five.
func lookupSpan(b *testing.B, box *harness.Box, s *harness.Stack) time.Duration {
	var spans []time.Duration
	for range 5 {
		box.Account.ResetCalls()
		require.Contains(b, s.TryPreview().Errors(), "[authentication-reversed]")
		calls := box.Account.Calls()
		last := slices.MaxFunc(calls, func(x, y cloud.Call) int { return x.End.Compare(y.End) })
		spans = append(spans, last.End.Sub(calls[0].Start))
	}
	return slices.Min(spans)
}
