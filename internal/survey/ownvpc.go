package survey

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// settleOwnVPC chooses the zones of the stack's VPC, and keeps those that it has.
func (s *survey) settleOwnVPC() *network {
	n := &network{own: true, at: zonesPath}
	var (
		live []*lookup.Subnet
		ok   bool
	)
	together(func() { n.vpc, live, ok = s.findOwnVPC() }, func() { _, _ = s.aws.Zones() }, func() { _, _ = s.offerings() })
	if !ok {
		return nil
	}
	held := heldSlots(n.vpc, live)
	regional := slices.DeleteFunc(slices.Clone(live), func(one *lookup.Subnet) bool { return layout.IsLocalZone(one.Zone.Name) })
	zones := s.settleZones(regional, held)
	if zones == nil {
		return nil
	}
	if n.borrowed, ok = s.settleLocalZones(zones, live, held); !ok {
		return nil
	}
	tiers := []bool{false, true}
	if s.stack.Network.Egress == config.EgressNone {
		tiers = tiers[:1]
	}
	for _, zone := range set(slices.Concat(zones, s.stack.Network.LocalZones)) {
		for _, public := range tiers {
			made := subnet{Subnet: facts.Subnet{Zone: zone, Public: public}}
			for _, candidate := range live {
				if _, isPublic, ok := locate(n.vpc, candidate); ok && candidate.Zone.Name == zone && isPublic == public {
					made.live = candidate
				}
			}
			n.subnets = append(n.subnets, made)
		}
	}
	s.checkDroppedSubnets(n, live)
	return n
}

// locate finds a live subnet's place in the layout of the stack's VPC.
func locate(vpc *lookup.VPC, live *lookup.Subnet) (slot int, public, ok bool) {
	outer, _ := netip.ParsePrefix(vpc.CIDR)
	inner, _ := netip.ParsePrefix(live.CIDR)
	return layout.Locate(outer, inner)
}

// findOwnVPC finds the VPC that the stack made, and its subnets.
func (s *survey) findOwnVPC() (*lookup.VPC, []*lookup.Subnet, bool) {
	var id string
	if s.cluster != nil {
		id = s.cluster.VPCID
	} else {
		// An `up` that was interrupted may have made it already.
		ids, err := s.aws.VPCIDs(map[string]string{names.TagStack: s.owner, names.TagCluster: s.stack.Cluster.Name})
		if len(ids) == 0 {
			return nil, nil, s.needed("network", err)
		}
		id = ids[0]
	}
	var (
		vpc        *lookup.VPC
		subnets    []*lookup.Subnet
		err, other error
	)
	together(func() { vpc, err = s.aws.VPC(id) }, func() {
		var ids []string
		if ids, other = s.aws.SubnetIDs(id, map[string]string{names.TagCluster: s.stack.Cluster.Name}); other == nil {
			subnets, other = lookup.Each(ids, s.aws.Subnet)
		}
	})
	if !s.needed("network", cmp.Or(err, other)) || vpc == nil {
		return nil, nil, cmp.Or(err, other) == nil
	}
	if !s.ours(vpc.Tags) {
		s.fail(rules.VPCChanged, "network", "the cluster is in "+id+", which the stack did not make, and cannot move to a new VPC.",
			"restore `network.existing` with `vpcId: "+id+"`."+newStack)
		return vpc, subnets, s.waived(rules.VPCChanged, "network")
	}
	if wanted, err := netip.ParsePrefix(s.stack.Network.CIDR); err == nil && wanted.Masked().String() != vpc.CIDR && s.cluster != nil {
		s.fail(rules.VPCChanged, "network.cidr", "the VPC's range is "+vpc.CIDR+", and a change would replace the VPC, which the cluster cannot leave.",
			"set it to "+vpc.CIDR+"."+newStack)
	}
	if vpc.HasIPv6 && !config.On(s.stack.Network.DualStack) && (s.cluster == nil || s.cluster.IPFamily != string(config.IPv6)) {
		s.fail(rules.DualStackRemoved, "network.dualStack",
			"the VPC has an IPv6 range. The provider would take it from the VPC before taking it from the subnets, which AWS refuses.",
			"set `network.dualStack: true`. The range costs nothing.")
	}
	return vpc, subnets, true
}

// occupants are what can be in a subnet without the stack knowing, by the description of their network interfaces.
var occupants = map[string]string{
	"a load balancer":     "ELB *",
	"a database":          "RDSNetworkInterface",
	"a cache":             "ElastiCache *",
	"an EFS mount target": "EFS mount target *",
	"a Lambda function":   "AWS Lambda VPC ENI*",
}

// checkDroppedSubnets looks for what would keep a subnet from being deleted, which fails only after a long wait.
func (s *survey) checkDroppedSubnets(n *network, live []*lookup.Subnet) {
	dropped := map[string]*lookup.Subnet{}
	for _, one := range live {
		if _, stays := n.byID(one.ID); !stays && s.ours(one.Tags) {
			dropped[one.ID] = one
		}
	}
	forEach(dropped, func(id string, one *lookup.Subnet) {
		at, fix := zonesPath, "keep the zone, or first move that out of it."
		if slices.Contains(zonesOf(n.subnets), one.Zone.Name) {
			at, fix = "network.egress", "keep a NAT gateway, or first remove that."
		} else if layout.IsLocalZone(one.Zone.Name) {
			at = localZonesPath
		}
		var nodes bool
		var found []string
		together(func() {
			var err error
			nodes, err = s.aws.HasTaggedInterface(id, "karpenter.sh/nodepool")
			s.checked(at, err)
		}, func() {
			found = sortedKeys(gather(occupants, func(_, description string) (struct{}, bool) {
				present, err := s.aws.HasInterface(id, description)
				return struct{}{}, s.checked(at, err) && present
			}))
		})
		if nodes {
			found = append(found, "a node of Karpenter's")
		}
		// Such a group's nodes stay where they are when its subnets change.
		for key, candidates := range s.liveGroups() {
			group, stays := s.stack.NodeGroups[key]
			if stays && group.Kind == config.SelfManaged && slices.ContainsFunc(candidates, func(g *lookup.Group) bool {
				return !g.Managed && g.Desired > 0 && slices.Contains(g.SubnetIDs, id)
			}) {
				found = append(found, "the self-managed group "+key)
			}
		}
		if found = set(found); len(found) > 0 {
			s.fail(rules.SubnetInUse, at, fmt.Sprintf("this change deletes %s in %s, which holds %s.", id, one.Zone.Name, words(found)), fix)
		}
	})
}

// settleNATZone keeps the single NAT gateway where it is, as moving it changes the cluster's outside address.
// With a gateway in each zone, Local Zones use that of one of the control plane's zones, which never change.
func (s *survey) settleNATZone(n *network) string {
	if s.stack.Network.Egress == config.EgressNATPerZone && len(n.borrowed) > 0 {
		private := n.tier(false)
		kept := slices.IndexFunc(private, func(one subnet) bool {
			return s.cluster != nil && one.live != nil && slices.Contains(s.cluster.SubnetIDs, one.live.ID)
		})
		return private[max(kept, 0)].Zone
	}
	if s.stack.Network.Egress != config.EgressNATSingle || len(n.subnets) == 0 {
		return ""
	}
	public := n.tier(true)
	if n.vpc != nil {
		ids, err := s.aws.NATSubnetIDs(n.vpc.ID, map[string]string{names.TagCluster: s.stack.Cluster.Name})
		s.needed("network.egress", err)
		for _, candidate := range public {
			if candidate.live != nil && slices.Contains(ids, candidate.live.ID) {
				return candidate.Zone
			}
		}
	}
	return public[0].Zone
}
