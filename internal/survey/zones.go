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

const (
	zonesPath     = "network.zones"
	publicRoleTag = "kubernetes.io/role/elb"
)

// barredZoneIDs are the zones in which EKS runs no control plane.
var barredZoneIDs = []string{"cac1-az3", "use1-az3", "usw1-az2"}

// takesEKS reports whether a control plane or a Fargate pod can be in a zone.
func takesEKS(zone lookup.Zone) bool {
	return zone.ID == "" || (zone.Ordinary() && !slices.Contains(barredZoneIDs, zone.ID))
}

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
	zones := s.settleZones(live)
	if zones == nil {
		return nil
	}
	tiers := []bool{false, true}
	if s.stack.Network.Egress == config.EgressNone {
		tiers = tiers[:1]
	}
	for _, zone := range zones {
		for _, public := range tiers {
			made := subnet{Subnet: facts.Subnet{Zone: zone, Public: public}}
			for _, candidate := range live {
				if _, isPublic := candidate.Tags[publicRoleTag]; candidate.Zone.Name == zone && isPublic == public {
					made.live = candidate
				}
			}
			n.subnets = append(n.subnets, made)
		}
	}
	return n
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
	return vpc, subnets, true
}

func (s *survey) settleZones(live []*lookup.Subnet) []string {
	var have, controlPlane []string
	for _, subnet := range live {
		have = append(have, subnet.Zone.Name)
		if s.cluster != nil && slices.Contains(s.cluster.SubnetIDs, subnet.ID) {
			controlPlane = append(controlPlane, subnet.Zone.Name)
		}
	}
	have = set(have)
	wanted := s.stack.Network.Zones
	if len(wanted.Names) > 0 {
		s.checkNamedZones(have)
		return set(wanted.Names)
	}
	if len(have) == wanted.Count {
		return have
	}

	candidates := have
	if len(have) < wanted.Count {
		all, err := s.aws.Zones()
		if !s.needed(zonesPath, err) {
			return nil
		}
		candidates = set(append(usableZones(all), have...))
	}
	// The default is three zones where there are three, and some regions have two.
	if written := s.loaded.Stack.Network.Zones.Count; len(candidates) < max(written, 2) {
		s.fail(rules.ZoneUnavailable, zonesPath,
			fmt.Sprintf("%s has %s that EKS can use in this account: %s.", s.account.Region, count(len(candidates), "zone"), words(candidates)),
			fmt.Sprintf("set it to %d.", len(candidates)))
	}
	named, offers := s.zoneWishes()
	slices.SortStableFunc(candidates, func(a, b string) int {
		prefer := func(zones []string) int { return compareBools(slices.Contains(zones, b), slices.Contains(zones, a)) }
		return cmp.Or(prefer(controlPlane), prefer(have), prefer(named), cmp.Compare(offers[b], offers[a]))
	})
	return set(candidates[:min(wanted.Count, len(candidates))])
}

// zoneWishes gives the zones that groups name, and how many of the groups' instance types each zone offers.
func (s *survey) zoneWishes() (named []string, offers map[string]int) {
	for _, group := range s.stack.NodeGroups {
		named = append(named, group.Zones...)
	}
	offers = map[string]int{}
	// The groups' own checks report it if this cannot be read.
	offerings, _ := s.offerings()
	for _, zones := range offerings {
		for _, zone := range zones {
			offers[zone]++
		}
	}
	return named, offers
}

func usableZones(all []lookup.Zone) []string {
	var usable []string
	for _, zone := range all {
		if _, hasSlot := layout.Slot(zone.Name); hasSlot && takesEKS(zone) {
			usable = append(usable, zone.Name)
		}
	}
	return usable
}

func (s *survey) checkNamedZones(have []string) {
	added := items(zonesPath, s.stack.Network.Zones.Names)
	for at, name := range added {
		if slices.Contains(have, name) && s.cluster != nil {
			continue
		}
		all, err := s.aws.Zones()
		if !s.checked(zonesPath, err) {
			return
		}
		i := slices.IndexFunc(all, func(zone lookup.Zone) bool { return zone.Name == name })
		fix := "choose from " + words(usableZones(all)) + "."
		if i < 0 {
			s.fail(rules.ZoneUnavailable, at, fmt.Sprintf("this account has no zone %q.", name), fix)
		} else if !takesEKS(all[i]) && s.cluster == nil {
			s.fail(rules.ZoneBarred, at, fmt.Sprintf("%q is %s in this account, where EKS runs no control plane.", name, all[i].ID), fix)
		}
	}
}

// settleNATZone keeps the single NAT gateway where it is, as moving it changes the cluster's outside address.
func (s *survey) settleNATZone(n *network) string {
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
