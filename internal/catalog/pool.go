package catalog

import (
	"fmt"
	"strings"
)

// PoolRelease records the image that a Karpenter pool was given. It is kept in an SSM parameter, so that
// the next preview can read it with no route to the cluster.
type PoolRelease struct {
	OS string
	// Minor is the cluster's version when the image was chosen.
	Minor   string
	Release string
}

// PoolReleaseParameter names the SSM parameter that holds a pool's PoolRelease.
func PoolReleaseParameter(cluster, pool string) string {
	return "/keelson/" + cluster + "/karpenter/" + pool + "/release"
}

// String is the parameter's value.
func (r PoolRelease) String() string {
	return r.OS + " " + r.Minor + " " + r.Release
}

// ParsePoolRelease reads a parameter's value.
func ParsePoolRelease(value string) (PoolRelease, error) {
	fields := strings.Fields(value)
	if len(fields) != 3 {
		return PoolRelease{}, fmt.Errorf("read the pool's image %q: want OS, Kubernetes version and release", value)
	}
	return PoolRelease{OS: fields[0], Minor: fields[1], Release: fields[2]}, nil
}
