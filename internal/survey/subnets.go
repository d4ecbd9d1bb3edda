package survey

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

func foreignSubnet(live *lookup.Subnet, public bool) subnet {
	return subnet{facts.Subnet{ID: live.ID, Zone: live.Zone.Name, Public: public}, live}
}

func isRange(name string) bool { return strings.Contains(name, "/") }

// readSubnet reads a subnet that the config names, by its ID or by its range in a VPC. If that gives nil, the run stops.
func (s *survey) readSubnet(at string, vpc *lookup.VPC, name string) *lookup.Subnet {
	if isRange(name) && vpc != nil {
		live, err := s.aws.SubnetAt(vpc.ID, name)
		if s.needed(at, err) && live == nil {
			s.stop(rules.SubnetNotFound, at, fmt.Sprintf("no subnet of %s has exactly the range %s.", vpc.ID, name), "check it with "+listSubnets(vpc)+".")
		}
		return live
	}
	live, err := s.aws.Subnet(name)
	if s.needed(at, err) && live == nil {
		s.stop(rules.SubnetNotFound, at, fmt.Sprintf("there is no subnet %q in this account in %s.", name, s.account.Region), "check the ID and `aws:region`.")
	}
	return live
}

func listSubnets(vpc *lookup.VPC) string {
	return "`aws ec2 describe-subnets --filters Name=vpc-id,Values=" + vpc.ID + "`"
}

// namedSubnets reads the subnets that the list at a path names.
func (s *survey) namedSubnets(n *network, at string, ids []string, public bool) ([]subnet, bool) {
	found := gather(items(at, ids), func(at, id string) (subnet, bool) {
		if known, ok := n.byID(id); ok && n.own {
			return known, true
		}
		live := s.readSubnet(at, n.vpc, id)
		switch {
		case live == nil:
			return subnet{}, false
		case n.vpc == nil:
			s.fail(rules.SubnetVPC, at, fmt.Sprintf("%s is in %s, but the stack makes a VPC of its own.", id, live.VPCID),
				"remove it, or name that VPC in `network.existing`.")
		case live.VPCID != n.vpc.ID:
			s.fail(rules.SubnetVPC, at, fmt.Sprintf("%s is in %s, not in the cluster's VPC %s.", id, live.VPCID, n.vpc.ID),
				"name a subnet of "+n.vpc.ID+".")
		case n.own && s.ours(live.Tags):
			s.fail(rules.SubnetZones, at, fmt.Sprintf("%s is this stack's subnet in %s, which the network no longer has.", id, live.Zone.Name),
				"remove it here, or keep it in `network`.")
		}
		return foreignSubnet(live, public), true
	})
	return sortSubnets(slices.Collect(maps.Values(found))), len(found) == len(ids)
}

func (s *survey) taggedSubnets(n *network, wanted config.ExistingNetwork) ([]subnet, bool) {
	ids, err := s.aws.SubnetIDs(n.vpc.ID, wanted.SubnetTags)
	if !s.needed(n.at, err) {
		return nil, false
	}
	found, err := lookup.Each(ids, s.aws.Subnet)
	if !s.needed(n.at, err) {
		return nil, false
	}
	found = slices.DeleteFunc(found, func(live *lookup.Subnet) bool {
		return slices.Contains(wanted.PublicSubnetIDs, live.ID) || slices.Contains(wanted.PublicSubnetIDs, live.CIDR)
	})
	if len(found) == 0 {
		s.stop(rules.SubnetNotFound, n.at, "no subnet of "+n.vpc.ID+" has all of these tags.",
			"check them with "+listSubnets(n.vpc)+". Keys and values are case-sensitive.")
		return nil, false
	}
	var subnets []subnet
	for _, live := range found {
		subnets = append(subnets, foreignSubnet(live, false))
	}
	return subnets, true
}

// clusterSubnets gives an existing cluster's own subnets, as public or private by their routes.
func (s *survey) clusterSubnets(n *network) ([]subnet, bool) {
	found, err := lookup.Each(s.cluster.SubnetIDs, func(id string) (*subnet, error) {
		live, err := s.aws.Subnet(id)
		if live == nil {
			return nil, err
		}
		table, err := s.aws.RouteTableOf(n.vpc, id)
		return new(foreignSubnet(live, table != nil && table.Public())), err
	})
	var subnets []subnet
	for _, one := range found {
		subnets = append(subnets, *one)
	}
	return subnets, s.needed(n.at, err)
}

// placement is what the config says about where a group or profile runs.
type placement struct {
	at        string
	subnetIDs []string
	zones     []string
	public    bool
}

// place settles the subnets of a group or profile. It keeps the live ones while the config still allows
// them all, so that a new subnet of the network replaces nothing.
func (s *survey) place(n *network, wanted placement, candidates []subnet, live []string) ([]subnet, bool) {
	if len(wanted.subnetIDs) > 0 {
		subnets, ok := s.namedSubnets(n, wanted.at+".subnetIds", wanted.subnetIDs, wanted.public)
		s.checkPlaced(n, wanted.at+".subnetIds", subnets, wanted.public)
		return subnets, ok
	}
	if len(wanted.zones) > 0 {
		available := zonesOf(candidates)
		for at, zone := range items(wanted.at+".zones", wanted.zones) {
			if !slices.Contains(available, zone) && len(available) > 0 {
				s.fail(rules.SubnetZones, at, fmt.Sprintf("the network has no %s subnet in %q.", tierName(wanted.public), zone),
					"use "+words(available)+", or add that zone to the network.")
			}
		}
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c subnet) bool { return !slices.Contains(wanted.zones, c.Zone) })
		if len(candidates) == 0 && len(available) > 0 && !s.waived(rules.SubnetZones, item(wanted.at+".zones", 0)) {
			return nil, false
		}
	}
	if len(candidates) == 0 {
		s.stop(rules.SubnetNotFound, wanted.at, fmt.Sprintf("the network has no %s subnet for it.", tierName(wanted.public)),
			"name its `subnetIds`, or list such subnets in `network.existing`.")
		return nil, false
	}
	kept := slices.DeleteFunc(slices.Clone(candidates), func(c subnet) bool { return c.live == nil || !slices.Contains(live, c.live.ID) })
	if len(live) > 0 && len(kept) == len(live) && (len(wanted.zones) == 0 || slices.Equal(zonesOf(kept), zonesOf(candidates))) {
		candidates = kept
	}
	if !wanted.public {
		s.checkPlaced(n, n.at, candidates, false)
	}
	return candidates, true
}

func (s *survey) checkPlaced(n *network, at string, subnets []subnet, public bool) {
	if public {
		s.checkPublicRoutes(n, at, subnets)
	} else {
		s.checkComputeSubnets(n, at, subnets)
	}
}

func tierName(public bool) string {
	if public {
		return "public"
	}
	return "private"
}
