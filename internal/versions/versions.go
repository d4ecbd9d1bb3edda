// Package versions holds what Keelson knows of each Kubernetes minor on EKS, and where AWS publishes its images.
package versions

import (
	"strconv"
	"strings"
	"time"
)

// MaxSkew is how many minors a kubelet may lag its control plane.
const MaxSkew = 3

// Release is one Kubernetes minor on EKS.
type Release struct {
	Version      string
	StandardEnds time.Time
	ExtendedEnds time.Time
	// AutoscalerTag is the cluster-autoscaler image for this minor.
	AutoscalerTag string
	// OldestKarpenter is the first Karpenter minor that supports it, or "" if none is documented.
	OldestKarpenter string
}

// releases has no gaps, oldest first. The dates of 1.37 are estimates: 14 and 26 months after its release.
var releases = []Release{
	{"1.32", day(2026, 3, 23), day(2027, 3, 23), "v1.32.7", "1.2"},
	{"1.33", day(2026, 7, 29), day(2027, 7, 29), "v1.33.6", "1.5"},
	{"1.34", day(2026, 12, 2), day(2027, 12, 2), "v1.34.5", "1.6"},
	{"1.35", day(2027, 3, 27), day(2028, 3, 27), "v1.35.2", "1.9"},
	{"1.36", day(2027, 8, 2), day(2028, 8, 2), "v1.36.1", "1.13"},
	{"1.37", day(2027, 12, 1), day(2028, 12, 1), "v1.37.0", ""},
}

func day(year int, month time.Month, dayOfMonth int) time.Time {
	return time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC)
}

// Parse gives 36 for "1.36".
func Parse(version string) (minor int, ok bool) {
	digits, found := strings.CutPrefix(version, "1.")
	minor, err := strconv.Atoi(digits)
	if !found || err != nil || minor < 0 || strconv.Itoa(minor) != digits {
		return 0, false
	}
	return minor, true
}

// Name gives "1.36" for 36.
func Name(minor int) string {
	return "1." + strconv.Itoa(minor)
}

// Oldest is the oldest version in the table. EKS no longer creates older ones.
func Oldest() string {
	return releases[0].Version
}

// Newest is the newest version in the table.
func Newest() string {
	return releases[len(releases)-1].Version
}

// Recommended is the newest version that every built-in chart is documented to support.
func Recommended() string {
	recommended := Oldest()
	for _, release := range releases {
		if release.OldestKarpenter != "" {
			recommended = release.Version
		}
	}
	return recommended
}

// Lookup finds a version in the table.
func Lookup(version string) (Release, bool) {
	for _, release := range releases {
		if release.Version == version {
			return release, true
		}
	}
	return Release{}, false
}

// AutoscalerTag is the cluster-autoscaler image for a version. Outside the table it is that minor's first.
func AutoscalerTag(version string) string {
	if release, known := Lookup(version); known {
		return release.AutoscalerTag
	}
	return "v" + version + ".0"
}

// WithinSkew reports whether nodes of one version may run under a control plane of another.
func WithinSkew(cluster, node string) bool {
	clusterMinor, clusterOK := Parse(cluster)
	nodeMinor, nodeOK := Parse(node)
	return clusterOK && nodeOK && nodeMinor <= clusterMinor && clusterMinor-nodeMinor <= MaxSkew
}
