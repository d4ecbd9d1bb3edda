package components_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

// How long AWS takes, in seconds. All but the control plane's are assumptions.
const (
	controlPlaneSeconds = 426
	fargateSeconds      = 150
	nodeGroupSeconds    = 120
	natSeconds          = 100
	coreDNSSeconds      = 45
	releaseSeconds      = 40
	keySeconds          = 25
	addonSeconds        = 15
	vpcSeconds          = 12
	otherSeconds        = 2

	// shortestSeconds is the chain that no order avoids: a cluster needs its key, nodes need the cluster,
	// CoreDNS needs nodes, and the autoscaler needs DNS.
	shortestSeconds = keySeconds + controlPlaneSeconds + nodeGroupSeconds + coreDNSSeconds + releaseSeconds
)

func secondsFor(resource plan.Resource) int {
	if !strings.HasPrefix(resource.Type, "aws:") && resource.Type != typeRelease {
		return 0
	}
	if resource.Input("addonName") == "coredns" {
		return coreDNSSeconds
	}
	if seconds, listed := map[string]int{
		typeCluster: controlPlaneSeconds, typeFargateProfile: fargateSeconds, typeNodeGroup: nodeGroupSeconds, typeNAT: natSeconds,
		typeRelease: releaseSeconds, "aws:kms/key:Key": keySeconds, typeAddon: addonSeconds, "aws:ec2/vpc:Vpc": vpcSeconds,
	}[resource.Type]; listed {
		return seconds
	}
	return otherSeconds
}

// longestPath is the time to a working cluster if each resource starts as soon as it can.
func longestPath(p *plan.Plan) int {
	byURN, ends := map[string]plan.Resource{}, map[string]int{}
	for _, resource := range p.Resources {
		byURN[resource.URN] = resource
	}
	var end func(urn string) int
	end = func(urn string) int {
		if _, known := ends[urn]; !known && urn != "" {
			resource := byURN[urn]
			start := max(end(resource.Parent), end(providerURN(resource)))
			for _, dependency := range resource.DependsOn {
				start = max(start, end(dependency))
			}
			ends[urn] = start + secondsFor(resource)
		}
		return ends[urn]
	}
	longest := 0
	for urn := range byURN {
		longest = max(longest, end(urn))
	}
	return longest
}

// providerURN drops the ID from a provider reference.
func providerURN(resource plan.Resource) string {
	return resource.Provider[:max(0, strings.LastIndex(resource.Provider, "::"))]
}

func withGroups(count int) string {
	groups := "\n  keelson:nodeGroups:"
	for i := range count {
		groups += fmt.Sprintf("\n    group%d: {instanceTypes: [m7g.large], size: {min: 1, max: 2}}", i)
	}
	return stackWith(groups)
}

func TestTimeToAWorkingClusterIsNearTheShortest(t *testing.T) {
	assert.InEpsilon(t, shortestSeconds, longestPath(plantest.RunFile(t, prodStack)), 0.05)
	assert.Equal(t, longestPath(plantest.Run(t, withGroups(1))), longestPath(plantest.Run(t, withGroups(30))))
}

func BenchmarkTimeToAWorkingCluster(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(shortestSeconds, "s-shortest")
	b.ReportMetric(float64(longestPath(plantest.RunFile(b, prodStack))), "s-prod")
	b.ReportMetric(float64(longestPath(plantest.Run(b, withGroups(1)))), "s-1-group")
	b.ReportMetric(float64(longestPath(plantest.Run(b, withGroups(30)))), "s-30-groups")
}
