package survey

import (
	"fmt"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/rules"
)

// checkNewGroupVersion refuses to create a managed group at any version but the cluster's.
func (s *survey) checkNewGroupVersion(g *group, why string) {
	if !g.managed() || g.Image.ID != "" || g.Version == s.stack.Cluster.Version {
		return
	}
	s.fail(rules.NewGroupVersion, g.at+".version",
		fmt.Sprintf("%s, and EKS creates managed groups only at the cluster's version, %s.", why, s.stack.Cluster.Version),
		"remove `version`. It can only hold back a group that is already running.")
}

// checkForward reports whether a managed group keeps or raises its version and release. EKS lowers neither.
func (s *survey) checkForward(g *group, running image) bool {
	switch {
	case running.amiType == customAMIType:
	case g.Version.Minor() < minorOf(running.minor):
		s.fail(rules.VersionLowered, g.at+".version", fmt.Sprintf("the group runs %s, and EKS cannot take it back to %s.", running.minor, g.Version),
			fmt.Sprintf("set it to %q, or remove it.", running.minor))
		return false
	case string(g.Version) == running.minor && compareReleases(g.OS, g.facts.Release, running.release) < 0:
		s.fail(rules.ImageLowered, g.at+".image.release",
			fmt.Sprintf("the group runs %s, and EKS cannot take it back to %s.", running.release, g.facts.Release),
			"pin "+running.release+" or later. To go back, rename the group, which builds a new one at that release.")
		return false
	}
	return true
}

// compareReleases leaves out the commit that ends a Bottlerocket release's name.
func compareReleases(os config.OS, a, b string) int {
	if os == config.Bottlerocket {
		a, _, _ = strings.Cut(a, "-")
		b, _, _ = strings.Cut(b, "-")
	}
	return compareNumbers(a, b)
}

// checkPinsHold looks at a managed group that is about to roll. The provider sends the version and the release
// only where they change, and EKS fills in the cluster's version and the newest release. That is refused where
// it undoes a pin, and otherwise gives a sentence for the roll's warning.
func (s *survey) checkPinsHold(g *group, running image, change string) string {
	if string(g.Version) == running.minor && g.Version != s.stack.Cluster.Version {
		s.fail(rules.PinLost, g.at+".version",
			fmt.Sprintf("a change of %s rolls the group, and EKS would take it from %s to the cluster's %s as it does.", change, g.Version, s.stack.Cluster.Version),
			"remove `version` to upgrade the group with this change, or keep the change until you do.")
		return ""
	}
	if g.facts.Release != running.release {
		return ""
	}
	line, _ := imageLine(g)
	newest, err := line.Newest(s.aws.Parameter)
	if !s.checked(g.at, err) || newest == "" || newest == running.release {
		return ""
	}
	if g.Image.Release == "" {
		return " EKS moves them to the newest image, " + newest + ", as it does."
	}
	s.fail(rules.PinLost, g.at+".image.release",
		fmt.Sprintf("a change of %s rolls the group, and EKS would take it from the pinned release to the newest, %s, as it does.", change, newest),
		"pin a later release in the same change, or rename the group, which builds a new one at this release.")
	return ""
}
