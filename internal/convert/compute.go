package convert

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/tree"
	"github.com/keelson/keelson/internal/versions"
)

const ownFargateRole = "Keelson makes Fargate's execution role, which the output fargateRoleArn gives. Attach further policies to that."

func (c *converter) fargateProfiles() {
	for _, profile := range c.in.get("fargateProfiles").items() {
		to := c.out.at("fargateProfiles").namedEntry(profile.get("name"))
		for _, selector := range profile.get("selectors").items() {
			item := to.at("selectors").item()
			selector.get("namespace").carry(item.at("namespace"))
			selector.get("labels").carryMap(item.at("labels"))
		}
		if !to.isSet() {
			profile.drop("a profile needs a selector. Give it one.")
			continue
		}
		c.subnetIDs(profile.get("subnets"), to.at("subnetIds"))
		profile.get("tags").carryMap(to.at("tags"))
		profile.get("podExecutionRoleARN").drop(ownFargateRole)
		profile.get("status").drop("this is eksctl's output, not a setting. Remove it.")
	}
}

func selectsNamespace(namespace string) func(profile *slot) bool {
	return func(profile *slot) bool {
		return slices.ContainsFunc(profile.at("selectors").children, func(selector *slot) bool {
			matched, _ := path.Match(selector.at("namespace").text(), namespace)
			return matched
		})
	}
}

func (c *converter) karpenter() {
	karpenter := c.in.get("karpenter")
	if karpenter == nil {
		return
	}
	c.out.at("karpenter", "enabled").setSwitch(true)
	c.differentDefault("Karpenter launches nothing until it has a pool. Describe your NodePools under keelson:karpenter.pools.")

	version, pinned := karpenter.get("version"), catalog.Charts()[catalog.Karpenter].Version
	cluster := c.out.at("cluster", "version").text()
	release, _ := versions.Lookup(cluster)
	written, err := semver.StrictNewVersion(strings.TrimPrefix(version.word(), "v"))
	oldest, unknown := semver.NewVersion(release.OldestKarpenter)
	if err == nil && unknown == nil && !written.LessThan(oldest) {
		to := c.out.at("charts", catalog.Karpenter, "version")
		version.wrote(to, to.set(written.String()), "")
	} else {
		version.differs(fmt.Sprintf("%q is not known to run on Kubernetes %s, so Keelson installs %s. "+
			"Check your pools against its API.", version.word(), cluster, pinned))
	}
	karpenter.get("createServiceAccount").always(Changed, "Karpenter's chart makes its service account.")
	karpenter.get("withSpotInterruptionQueue").always(Changed, "Keelson always makes the interruption queue, so that nodes are drained in time.")
	karpenter.get("defaultInstanceProfile").drop("Keelson makes the role and instance profile of Karpenter's nodes. Give pods their rights under keelson:identities.")
}

func (c *converter) autoMode() {
	settings, to := c.in.get("autoModeConfig"), c.out.at("autoMode")
	if !settings.get("enabled").on() {
		for _, key := range []string{"nodePools", "nodeRoleARN", "permissionsBoundaryARN"} {
			settings.get(key).drop("Auto Mode is off, so this does nothing. Remove it.")
		}
		return
	}
	settings.get("enabled").carrySwitch(to.at("enabled"))
	switch pools := settings.find("nodePools"); {
	case pools.is(tree.List) && pools.empty():
		pools.copyTo(to.at("nodePools"))
	case len(pools.items()) == 0:
		to.at("nodePools").add("general-purpose", "system")
	default:
		pools.carryList(to.at("nodePools"))
	}
	settings.get("nodeRoleARN").drop("Keelson makes the role of Auto Mode's nodes. Give pods their rights under keelson:identities.")
	c.boundary(settings.get("permissionsBoundaryARN"))
}

// someCompute adds a group to a cluster that has nowhere to run its system pods, which Keelson would refuse.
func (c *converter) someCompute() {
	hasLinux := slices.ContainsFunc(c.out.at("nodeGroups").filled(), func(group *slot) bool { return !runsWindows(group) })
	if hasLinux || c.out.at("fargateProfiles").isSet() || c.out.at("autoMode").isSet() {
		return
	}
	group := c.out.at("nodeGroups").entry("system")
	group.comment = "not in the eksctl file: a cluster needs somewhere to run its system pods."
	group.at("instanceTypes").add(eksctlInstanceType)
	c.size(nil, group)
	c.differentDefault(fmt.Sprintf("The file gives no Linux nodes in AWS, and Keelson builds no cluster without, so %s has %d of type %s. "+
		"Replace it with your own.", group.path, eksctlNodeCount, eksctlInstanceType))
}
