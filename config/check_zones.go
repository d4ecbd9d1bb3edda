package config

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/keelson/keelson/internal/arn"
	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/rules"
)

func (c *checker) checkZones() {
	const at = "network.zones"
	zones := c.written.Network.Zones
	count := zones.Count + len(zones.Names)
	if c.given(at) && !c.read.doubtful[at] && (count < 2 || count > layout.MaxZones) {
		c.fail(rules.ZoneCount, at, fmt.Sprintf("a cluster needs two zones or more, and a VPC has room for %d, not %d.", layout.MaxZones, count),
			"use 2 zones for a cheap cluster, or 3 for production.")
	}
	c.each(at, zones.Names, func(at path, zone string) {
		if !c.checkZoneName(at, zone) {
			return
		}
		if _, ok := layout.Slot(zone); !ok || arn.Partition(zone[:len(zone)-1]) == "" {
			c.fail(rules.ZoneName, at, fmt.Sprintf("a new VPC has no place for %q.", zone), "use the region's own zones a to g. A Local Zone goes in `localZones`.")
		}
	})
}

func (c *checker) checkLocalZones() {
	const at = "network.localZones"
	local := c.Network.LocalZones
	c.each(at, local, func(at path, zone string) {
		if c.checkZoneName(at, zone) && !layout.IsLocalZone(zone) {
			c.fail(rules.ZoneName, at, fmt.Sprintf("%q is not a Local Zone.", zone), "write it as in us-west-2-lax-1a. The region's own zones go in `zones`.")
		}
	})
	switch count := c.Network.Zones.Count + len(local); {
	case len(local) == 0:
	case count > layout.MaxZones && c.known("network.zones"):
		c.fail(rules.ZoneCount, at, fmt.Sprintf("that makes %d zones, and a VPC has room for %d.", count, layout.MaxZones), "use fewer.")
	case c.Cluster.IPFamily == IPv6:
		c.fail(rules.ConflictingKeys, at, "the VPC's IPv6 range does not reach into a Local Zone, and an IPv6 cluster's nodes need one.",
			"remove it, or use an IPv4 cluster.")
	case c.Network.Egress == EgressNone:
		c.fail(rules.ConflictingKeys, at, "a Local Zone has no VPC endpoints, so its nodes need a way out.", "remove it, or use a NAT gateway.")
	}
}

// checkGroupZone checks a zone that a group names against those of a new VPC.
func (c *checker) checkGroupZone(at path, zone string) {
	if !c.checkZoneName(at, zone) || !c.newVPC() {
		return
	}
	list, zones := path("network.zones"), c.Network.Zones.Names
	if layout.IsLocalZone(zone) {
		list, zones = "network.localZones", c.Network.LocalZones
	} else if len(zones) == 0 {
		return // They are chosen to suit the groups.
	}
	if c.known(list) && !slices.Contains(zones, zone) {
		c.fail(rules.ZoneName, at, fmt.Sprintf("the network has no subnet in %q.", zone), fmt.Sprintf("use one of its zones, or add this one to `%s`.", list))
	}
}

// A zone is its region's name and a letter. A Local or Wavelength Zone has more after the region.
var zoneName = regexp.MustCompile(`^([a-z]+(?:-[a-z]+)+-[0-9]+)(?:[a-z]|-[a-z0-9-]+)$`)

func (c *checker) checkZoneName(at path, zone string) bool {
	parts := zoneName.FindStringSubmatch(zone)
	switch {
	case parts == nil:
		c.fail(rules.ZoneName, at, fmt.Sprintf("%q is not a zone's name.", zone), "write the region and a letter, as in eu-west-1a, not a zone's ID.")
	case c.partition() != "" && parts[1] != c.AWS.Region:
		c.fail(rules.WrongRegion, at, fmt.Sprintf("the zone %q is not in %s.", zone, c.AWS.Region), "use a zone such as "+c.AWS.Region+"a.")
	default:
		return true
	}
	return false
}
