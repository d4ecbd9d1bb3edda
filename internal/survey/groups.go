package survey

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// group is a node group while it is being settled.
type group struct {
	config.NodeGroup
	key string
	at  string
	// live is the group that runs under this key, of either kind, or nil. running is its number of nodes.
	live    *lookup.Group
	running int

	subnets []subnet
	// release is that of AWS's image, or "".
	release string
	// types are those of its instance types that could be read.
	types []*lookup.InstanceType
	facts facts.NodeGroup
}

func (g *group) managed() bool { return g.Kind == config.Managed }

// findGroups gives the stack's live groups by config key, the oldest first.
func (s *survey) findGroups() map[string][]*lookup.Group {
	byKey := map[string][]*lookup.Group{}
	if s.cluster == nil {
		return byKey
	}
	var managed, selfManaged []*lookup.Group
	var errs [2]error
	together(
		func() { managed, errs[0] = s.aws.ManagedGroups(s.cluster.Name) },
		func() {
			selfManaged, errs[1] = s.aws.AutoScalingGroups(map[string]string{
				names.TagCluster: s.cluster.Name, names.TagNodeGroupKind: string(config.SelfManaged),
			})
		},
	)
	// With no group in the config, the live ones only decide a warning.
	needed := len(s.stack.NodeGroups) > 0
	if managedOK, othersOK := s.answered("nodeGroups", needed, errs[0]), s.answered("nodeGroups", needed, errs[1]); !managedOK || !othersOK {
		return nil
	}
	// A generated name ends in its time of creation.
	for _, live := range slices.Concat(managed, selfManaged) {
		key := live.Tags[names.TagNodeGroup]
		if key != "" && s.ours(live.Tags) && live.Tags[names.TagCluster] == s.cluster.Name && !live.Leaving {
			byKey[key] = append(byKey[key], live)
		}
	}
	return byKey
}

func (s *survey) settleGroups() map[string]*group {
	var groups map[string]*group
	together(func() { groups = gather(s.stack.NodeGroups, s.settleGroup) }, func() {
		forEach(s.liveGroups(), func(key string, candidates []*lookup.Group) {
			if _, stays := s.stack.NodeGroups[key]; !stays {
				s.warnRemoved(key, candidates)
			}
		})
	})
	return groups
}

func (s *survey) settleGroup(key string, wanted config.NodeGroup) (*group, bool) {
	g := &group{NodeGroup: wanted, key: key, at: entry("nodeGroups", key)}
	var all map[string][]*lookup.Group
	together(func() { all = s.liveGroups() }, func() { s.readInstanceTypes(g) })
	if all == nil {
		return nil, false
	}
	g.live = s.chooseLive(g, all[key])
	placed, imaged := false, false
	together(
		func() { s.settleSize(g, all[key]) },
		func() { placed = s.placeGroup(g) },
		func() { imaged = s.settleImage(g) },
		func() { g.facts.SecurityGroupIDs = s.settleSecurityGroups(g) },
		func() { g.facts.RoleARN = s.nodeRole(g.at, g.NodeGroup) },
		func() { s.checkKeyPair(g) },
	)
	s.settleCapacity(g)
	if placed {
		s.checkOfferings(g)
		s.checkAddresses(g)
	}
	if placed && imaged && s.checkSameSystem(g) {
		s.checkWithdrawn(g, s.checkGroupChanges(g) || g.facts.Desired > g.running)
	}
	return g, true
}

// chooseLive picks the group that the stack goes on with. An interrupted replacement leaves two under one key:
// then it is the one that the config describes, else one that works, else the newer.
func (s *survey) chooseLive(g *group, candidates []*lookup.Group) *lookup.Group {
	if len(candidates) == 0 {
		return nil
	}
	matches := func(live *lookup.Group) bool { return len(shapeChanges(g, live)) == 0 }
	chosen := slices.MaxFunc(candidates, func(a, b *lookup.Group) int {
		return cmp.Or(compareBools(!a.Failed, !b.Failed), compareBools(matches(a), matches(b)), cmp.Compare(a.Name, b.Name))
	})
	if len(candidates) > 1 {
		var all []string
		for _, live := range candidates {
			all = append(all, live.Name)
		}
		s.warn(rules.ReplacementUnfinished, g.at,
			fmt.Sprintf("a replacement did not finish, and left the groups %s. The image and subnets are taken from %s.", words(all), chosen.Name),
			"run `pulumi up`. If both remain afterwards, delete the one that the nodeGroupNames output does not show.")
	}
	return chosen
}

// settleSize leaves the size to the autoscaler: what is sent is the live size, held within the limits.
func (s *survey) settleSize(g *group, candidates []*lookup.Group) {
	autoscaled := config.On(g.Autoscale)
	for _, live := range candidates {
		g.running = max(g.running, s.liveSize(g.at, live, autoscaled))
	}
	g.facts.Desired = *g.Size.Desired
	if g.live == nil {
		return
	}
	// The live limits may have been set by hand to what the config says now, while the state still has the old ones.
	sent := g.live.Tags[names.TagSizeLimits]
	g.facts.LimitsChanged = g.live.Min != *g.Size.Min || g.live.Max != *g.Size.Max ||
		(sent != "" && sent != names.SizeLimits(*g.Size.Min, *g.Size.Max))
	if autoscaled {
		g.facts.Desired = min(max(g.running, *g.Size.Min), *g.Size.Max)
	}
}

// liveSize asks the Auto Scaling group, which is what the autoscaler changes. EKS's copy of the size lags.
func (s *survey) liveSize(at string, live *lookup.Group, needed bool) int {
	if live.AutoScalingGroup == "" {
		return live.Desired
	}
	scaling, err := s.aws.AutoScalingGroup(live.AutoScalingGroup)
	if !s.answered(at, needed, err) || scaling == nil {
		return live.Desired
	}
	return scaling.Desired
}

func (s *survey) placeGroup(g *group) bool {
	n := s.network()
	if n == nil || !s.sound(g.at+".subnetIds", g.at+".zones", g.at+".placement") {
		return false
	}
	var live []string
	if g.live != nil {
		live = g.live.SubnetIDs
	}
	public := g.Placement == config.Public
	candidates := n.tier(public, g.Zones...)
	if len(g.Zones) == 0 {
		// Only a group that names a local zone goes there.
		candidates = slices.DeleteFunc(candidates, func(c subnet) bool { return c.live != nil && !c.live.Zone.Ordinary() })
	}
	var ok bool
	g.subnets, ok = s.place(n, placement{at: g.at, subnetIDs: g.SubnetIDs, zones: g.Zones, public: public}, candidates, live)
	g.facts.Subnets = plain(g.subnets)
	for _, one := range g.subnets {
		if public && g.managed() && one.ID != "" && !one.live.AssignsIPv4 {
			s.fail(rules.SubnetRoutes, g.at+".placement", one.ID+" does not hand out public addresses, and EKS refuses a managed group in such a public subnet.",
				"run `aws ec2 modify-subnet-attribute --subnet-id "+one.ID+" --map-public-ip-on-launch`.")
		}
	}
	return ok
}

func (s *survey) checkKeyPair(g *group) {
	at := g.at + ".ssh.keyName"
	if g.SSH == nil || g.SSH.KeyName == "" {
		return
	}
	switch kind, err := s.aws.KeyPairType(g.SSH.KeyName); {
	case !s.checked(at, err):
	case kind == "ed25519" && g.OS.IsWindows():
		s.fail(rules.KeyPairUnsuitable, at, fmt.Sprintf("%q is an ED25519 key, with which EC2 launches no Windows instance.", g.SSH.KeyName), "use an RSA key.")
	case kind == "":
		s.fail(rules.KeyPairNotFound, at, fmt.Sprintf("there is no key pair %q in %s, so no node could launch.", g.SSH.KeyName, s.account.Region),
			"import it with `aws ec2 import-key-pair`, or remove `ssh` and use Session Manager.")
	}
}
