package survey

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/nodespec"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/userdata"
	"github.com/keelson/keelson/internal/versions"
)

// changes lists what differs between a live group and its config, in the user's words.
type changes []string

func (c *changes) note(what string, differs bool) {
	if differs {
		*c = append(*c, what)
	}
}

// shapeChanges are the differences that show without any further look-up. Each replaces a managed group.
func shapeChanges(g *group, live *lookup.Group) changes {
	if live.Managed != g.managed() {
		return changes{"kind"}
	}
	wanted, running := g.InstanceTypes, live.InstanceTypes
	if g.Capacity == config.Spot {
		wanted, running = set(wanted), set(running)
	}
	var found changes
	found.note("instance types", !slices.Equal(wanted, running))
	found.note("capacity", live.Spot != (g.Capacity == config.Spot && g.OnDemandPercent < 100))
	if g.managed() {
		line, _ := imageLine(g)
		amiType := line.AMIType()
		if g.Image.ID != "" {
			amiType = customAMIType
		}
		found.note("image type", live.AMIType != amiType)
	}
	return found
}

// checkGroupChanges says what this run does to the nodes that are running, and refuses what EKS would refuse.
// It reports whether nodes are launched from the settled image, which a roll by EKS does not use.
func (s *survey) checkGroupChanges(g *group) (launches bool) {
	if g.live == nil {
		s.checkNewGroupVersion(g, "this group is new")
		return true
	}
	found := shapeChanges(g, g.live)
	if g.managed() && g.live.Managed {
		found.note("subnets", !slices.Equal(g.live.SubnetIDs, liveIDs(g.subnets)))
		found.note("role", s.changesRole(g.at+".roleArn", g.facts.RoleARN, g.live.RoleARN))
	}
	nodes := count(g.running, "running node")
	if len(found) > 0 && (g.managed() || g.live.Managed) {
		s.checkNewGroupVersion(g, "a change of "+words(found)+" replaces this group")
		s.warn(rules.NodeReplacement, g.at, fmt.Sprintf("a change of %s replaces the group, with its %s. The new group is built first.", words(found), nodes),
			drainAdvice(g.live))
		return true
	}

	running := s.runningImage(g.live)
	if g.managed() && !s.checkForward(g, running) {
		return false
	}
	if running.minor != "" && running.minor != string(g.Version) {
		found = append(found, "version")
	} else {
		found.note("image", (g.managed() && running.release != g.facts.Release) || (!g.managed() && running.id != g.facts.ImageID))
	}
	found = append(found, s.templateChanges(g)...)
	if len(found) == 0 {
		return false
	}
	message := fmt.Sprintf("a change of %s rolls the group's %s.", words(found), nodes)
	if g.managed() && running.amiType != customAMIType {
		message += s.checkPinsHold(g, running, words(found))
	}
	if g.running > 0 {
		s.warn(rules.NodeRoll, g.at, message, drainAdvice(g.live))
	}
	return !g.managed()
}

func drainAdvice(live *lookup.Group) string {
	if live.Managed {
		return "EKS drains the nodes, so make sure that disruption budgets protect your workloads."
	}
	return "nothing drains self-managed nodes, so drain them first, or run a termination handler."
}

// templateChanges compares the live launch template with the one that the group is about to get.
func (s *survey) templateChanges(g *group) changes {
	live, err := s.aws.Template(g.live.TemplateID)
	if !s.checked(g.at, err) || live == nil {
		return nil
	}
	spec := nodespec.Of(s.stack, g.key, g.facts)
	var found changes
	found.note("image", g.managed() && live.ImageID != g.facts.ImageID)

	disk := live.Disks[versions.DataDevice(string(g.OS), g.facts.RootDevice)]
	found.note("disk", disk != lookup.Disk{
		SizeGiB: g.Disk.SizeGiB, Type: string(g.Disk.Type), IOPS: g.Disk.IOPS, Throughput: g.Disk.Throughput, Key: cmp.Or(g.Disk.KMSKey, disk.Key),
	})

	// Beside those of the config there is the cluster's group, and one for SSH.
	keyName, _ := spec.KeyPair()
	more := 0
	if g.SSH != nil {
		more = 1
	}
	wanted := set(append(slices.Clone(g.facts.SecurityGroupIDs), s.cluster.SecurityGroupID))
	found.note("SSH key", live.KeyName != keyName)
	found.note("security groups", live.KeyName == keyName && (len(set(live.SecurityGroupIDs)) != len(wanted)+more ||
		slices.ContainsFunc(wanted, func(id string) bool { return !slices.Contains(live.SecurityGroupIDs, id) })))
	found.note("hop limit", live.HopLimit != g.MetadataHopLimit)
	found.note("monitoring", live.Monitoring != g.Monitoring)
	found.note("tags", !maps.Equal(live.InstanceTags, spec.Tagging().InstanceTags()))
	if !g.managed() {
		found = append(found, s.checkCutOff(g, live)...)
	}

	text, err := spec.UserData(userdata.Cluster{
		Name: s.cluster.Name, Endpoint: s.cluster.Endpoint, CertificateAuthority: s.cluster.CertificateAuthority, ServiceCIDR: s.cluster.ServiceCIDR,
	})
	found.note("user data", err == nil && live.UserData != base64.StdEncoding.EncodeToString([]byte(text)))
	return found
}

func (s *survey) warnRemoved(key string, candidates []*lookup.Group) {
	at, running := entry("nodeGroups", key), 0
	for _, live := range candidates {
		running += s.liveSize(at, live, false)
	}
	if running > 0 {
		s.warn(rules.NodeGroupRemoved, at, fmt.Sprintf("the group is no longer in the config, so it is deleted with its %s.", count(running, "running node")),
			"make sure that the other groups have room for its pods. A renamed group starts again at `size.desired`.")
	}
}
