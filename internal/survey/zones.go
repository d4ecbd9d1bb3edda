package survey

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

const zonesPath = "network.zones"

// barredZoneIDs are the zones in which EKS runs no control plane.
var barredZoneIDs = []string{"cac1-az3", "use1-az3", "usw1-az2"}

// takesEKS reports whether a control plane or a Fargate pod can be in a zone.
func takesEKS(zone lookup.Zone) bool {
	return zone.ID == "" || (zone.Ordinary() && !slices.Contains(barredZoneIDs, zone.ID))
}

// settleZones gives the region's own zones of the stack's VPC. held is the slots that live Local Zones have borrowed.
func (s *survey) settleZones(live []*lookup.Subnet, held layout.Borrowed) []string {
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
		s.checkNamedZones(have, held)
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
		free := slices.DeleteFunc(usableZones(all), func(zone string) bool { return borrower(held, zone) != "" })
		candidates = set(append(free, have...))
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

func (s *survey) checkNamedZones(have []string, held layout.Borrowed) {
	added := items(zonesPath, s.stack.Network.Zones.Names)
	for at, name := range added {
		if slices.Contains(have, name) && s.cluster != nil {
			continue
		}
		if local := borrower(held, name); local != "" {
			s.fail(rules.ZoneUnavailable, at, fmt.Sprintf("the subnets of %s have the ranges that %q would get.", local, name),
				"choose another zone, or first remove that Local Zone in a `pulumi up` of its own.")
			continue
		}
		all, err := s.aws.Zones()
		if !s.checked(zonesPath, err) {
			continue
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
