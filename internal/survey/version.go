package survey

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

const (
	versionPath = "cluster.version"
	// supportNotice is how long before the end of standard support the warning starts.
	supportNotice = 90 * 24 * time.Hour
)

func minorOf(version string) int {
	minor, _ := versions.Parse(version)
	return minor
}

// upgrading reports whether this run raises the control plane's version.
func (s *survey) upgrading() bool {
	return s.ownsLiveCluster() && s.stack.Cluster.Version.Minor() > minorOf(s.cluster.Version)
}

// versionUsable is false when the cluster's version is refused, so that images and add-ons for it are beside the point.
func (s *survey) versionUsable() bool {
	if !s.sound(versionPath) {
		return false
	}
	wanted := string(s.stack.Cluster.Version)
	if s.cluster != nil {
		switch step := minorOf(wanted) - minorOf(s.cluster.Version); {
		case step == 0:
			return true
		case step < 0:
			return s.waived(rules.VersionLowered, versionPath)
		case step > 1:
			return s.waived(rules.VersionSkipped, versionPath)
		}
	}
	offered, _ := s.aws.ClusterVersions()
	_, isOffered := offered[wanted]
	return isOffered || len(offered) == 0 || s.waived(rules.VersionUnavailable, versionPath)
}

func (s *survey) checkVersion() {
	if s.stack.Cluster.Existing || !s.sound(versionPath) || !s.checkVersionStep() {
		return
	}
	offered, err := s.aws.ClusterVersions()
	if !s.checked(versionPath, err) || len(offered) == 0 {
		return
	}
	wanted := string(s.stack.Cluster.Version)
	version, isOffered := offered[wanted]
	switch {
	case !isOffered && (s.cluster == nil || s.upgrading()):
		s.fail(rules.VersionUnavailable, versionPath, fmt.Sprintf("EKS does not offer %s in %s.", wanted, s.account.Region),
			"use one of "+words(sortedKeys(offered))+".")
	case version.Extended && s.stack.Cluster.Support == config.SupportStandard:
		s.fail(rules.VersionNeedsExtended, versionPath,
			fmt.Sprintf("standard support for %s has ended, and EKS runs it only under extended support.", wanted),
			"set `cluster.support: extended`, which costs more, or use a newer version.")
	case !version.Extended:
		s.checkSupportEnd(wanted, version)
	}
}

// checkVersionStep reports whether the live cluster can go to the config's version.
func (s *survey) checkVersionStep() bool {
	if s.cluster == nil {
		return true
	}
	live, wanted := minorOf(s.cluster.Version), s.stack.Cluster.Version.Minor()
	switch {
	case wanted < live:
		s.fail(rules.VersionLowered, versionPath,
			fmt.Sprintf("the cluster is at %s, so this would take it back to %s. EKS may have upgraded it when standard support ended.",
				s.cluster.Version, s.stack.Cluster.Version),
			fmt.Sprintf("set it to %q.", s.cluster.Version))
	case wanted > live+1:
		s.fail(rules.VersionSkipped, versionPath,
			fmt.Sprintf("the cluster is at %s, and EKS upgrades one minor at a time.", s.cluster.Version),
			fmt.Sprintf("set it to %q, run `pulumi up`, and then take the next step.", versions.Name(live+1)))
	default:
		return true
	}
	return false
}

func (s *survey) checkSupportEnd(wanted string, version lookup.ClusterVersion) {
	said := slices.ContainsFunc(s.offline, func(finding config.Finding) bool { return finding.Path == versionPath })
	if said || version.StandardEnds.IsZero() || version.StandardEnds.Sub(s.Now) > supportNotice {
		return
	}
	then := "EKS then upgrades the control plane by itself, but not the nodes."
	if s.stack.Cluster.Support == config.SupportExtended {
		then = "The cluster then costs more."
	}
	s.warn(rules.StandardSupportEnding, versionPath,
		fmt.Sprintf("standard support for %s ends on %s. %s", wanted, version.StandardEnds.UTC().Format(time.DateOnly), then),
		fmt.Sprintf("raise it to %q before then.", versions.Name(minorOf(wanted)+1)))
}

// checkSkew looks at the nodes as they are when the control plane moves, which is before any of them does.
func (s *survey) checkSkew() {
	if !s.upgrading() || !s.versionUsable() {
		return
	}
	groups, err := s.aws.ManagedGroups(s.cluster.Name)
	if !s.checked(versionPath, err) {
		return
	}
	groups = slices.Clone(groups)
	for _, candidates := range s.liveGroups() {
		groups = append(groups, slices.DeleteFunc(slices.Clone(candidates), func(g *lookup.Group) bool { return g.Managed })...)
	}
	wanted := string(s.stack.Cluster.Version)
	for _, live := range groups {
		running := cmp.Or(live.Version, s.runningImage(live).minor)
		if running == "" || live.Leaving || minorOf(running) >= minorOf(s.cluster.Version) {
			continue
		}
		name, fix := live.Name, fmt.Sprintf("upgrade that group to %s first.", s.cluster.Version)
		if s.ours(live.Tags) {
			name = live.Tags[names.TagNodeGroup]
			fix = fmt.Sprintf("keep %q here, remove the group's own `version` and run `pulumi up`. Then raise the cluster.", s.cluster.Version)
		}
		// For a custom AMI, EKS's record need not be the kubelet's version.
		certain := live.AMIType != customAMIType
		if !versions.WithinSkew(wanted, running) {
			s.failIf(certain, rules.LiveNodeSkew, versionPath,
				fmt.Sprintf("the nodes of the group %q run %s, and a kubelet may be at most %d minors behind %s.", name, running, versions.MaxSkew, wanted), fix)
		} else if live.Managed {
			s.failIf(certain, rules.LiveNodeSkew, versionPath,
				fmt.Sprintf("the managed group %q runs %s, and EKS upgrades a control plane only when its managed groups match it.", name, running), fix)
		}
	}
}
