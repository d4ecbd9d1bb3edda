package survey

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

const localZonesPath = "network.localZones"

// heldSlots reads the slots of Local Zones back from the ranges of their subnets.
func heldSlots(vpc *lookup.VPC, subnets []*lookup.Subnet) layout.Borrowed {
	held := layout.Borrowed{}
	for _, live := range subnets {
		if slot, _, ok := locate(vpc, live); ok && layout.IsLocalZone(live.Zone.Name) {
			held[live.Zone.Name] = slot
		}
	}
	return held
}

// borrower gives the Local Zone that holds the slot of one of the region's zones, or "".
func borrower(held layout.Borrowed, zone string) string {
	own, hasSlot := layout.Slot(zone)
	for local, slot := range held {
		if hasSlot && slot == own {
			return local
		}
	}
	return ""
}

// settleLocalZones keeps each Local Zone's slot. A new one gets the last that is free, as few regions have such a zone.
func (s *survey) settleLocalZones(zones []string, live []*lookup.Subnet, held layout.Borrowed) (layout.Borrowed, bool) {
	// A subnet that this run deletes is still there when the new ones are made.
	taken, zones := slices.Collect(maps.Values(held)), slices.Clone(zones)
	for _, one := range live {
		zones = append(zones, one.Zone.Name)
	}
	for _, zone := range zones {
		if slot, ok := layout.Slot(zone); ok {
			taken = append(taken, slot)
		}
	}
	borrowed, wanted := layout.Borrowed{}, s.stack.Network.LocalZones
	for _, zone := range set(wanted) {
		slot, kept := held[zone]
		if !kept {
			at := item(localZonesPath, slices.Index(wanted, zone))
			if !layout.IsLocalZone(zone) {
				s.stop(rules.ZoneUnavailable, at, fmt.Sprintf("%q is not a Local Zone.", zone), "remove it.")
				return nil, false
			}
			s.checkOptedIn(at, zone)
			for slot = layout.MaxZones - 1; slices.Contains(taken, slot); {
				slot--
			}
			if slot < 0 {
				s.stop(rules.ZoneUnavailable, at, fmt.Sprintf("the VPC has no free range for %q until the zones that this run removes are gone.", zone),
					"remove them in a `pulumi up` of their own.")
				return nil, false
			}
		}
		borrowed[zone], taken = slot, append(taken, slot)
	}
	return borrowed, true
}

func (s *survey) checkOptedIn(at, zone string) {
	all, err := s.aws.Zones()
	if s.checked(at, err) && !slices.ContainsFunc(all, func(one lookup.Zone) bool { return one.Name == zone }) {
		group := zone[:len(zone)-1]
		s.fail(rules.ZoneUnavailable, at, fmt.Sprintf("there is no Local Zone %q, or this account has not opted in to it.", zone),
			"check its name, and run `aws ec2 modify-availability-zone-group --group-name "+group+" --opt-in-status opted-in`.")
	}
}
