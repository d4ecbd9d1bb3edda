// Package layout gives each subnet of a new VPC its range. The range follows from the zone's letter alone,
// so adding or removing a zone moves no other subnet.
//
// The VPC is cut into eighths. The first seven are the private subnets of zones a to g, and the last holds
// the public ones. For 10.0.0.0/16, zone b gets 10.0.32.0/19 and 10.0.225.0/24.
package layout

import (
	"fmt"
	"net/netip"
	"regexp"
)

// The sizes of VPC, as prefix lengths, that can be laid out.
const (
	LargestVPC  = 16
	SmallestVPC = 22
)

// MaxZones is the number of zones that a VPC has room for.
const MaxZones = 7

const (
	eighth             = 3  // bits
	loadBalancerSubnet = 27 // the smallest that a load balancer accepts
)

var regionalZone = regexp.MustCompile(`^[a-z-]+-\d+[a-g]$`)

// Slot is a zone's place in the layout. It is false for a zone that has none, such as a Local Zone.
func Slot(zone string) (int, bool) {
	if !regionalZone.MatchString(zone) {
		return 0, false
	}
	return int(zone[len(zone)-1] - 'a'), true
}

// IPv4 is the range of a zone's private or public subnet.
func IPv4(vpc netip.Prefix, zone string, public bool) (netip.Prefix, error) {
	if !vpc.Addr().Is4() || vpc.Bits() < LargestVPC || vpc.Bits() > SmallestVPC {
		return netip.Prefix{}, fmt.Errorf("lay out %s: it is not an IPv4 range from /%d to /%d", vpc, LargestVPC, SmallestVPC)
	}
	slot, err := slotOf(zone)
	if err != nil {
		return netip.Prefix{}, err
	}
	if !public {
		return nth(vpc, vpc.Bits()+eighth, slot), nil
	}
	bits := max(min(vpc.Bits()+8, loadBalancerSubnet), vpc.Bits()+2*eighth)
	return nth(nth(vpc, vpc.Bits()+eighth, MaxZones), bits, slot), nil
}

// IPv6 is the /64 of a zone's private or public subnet, within the VPC's /56.
func IPv6(vpc netip.Prefix, zone string, public bool) (netip.Prefix, error) {
	slot, err := slotOf(zone)
	if err != nil {
		return netip.Prefix{}, err
	}
	if public {
		slot += MaxZones + 1
	}
	return nth(vpc, 64, slot), nil
}

func slotOf(zone string) (int, error) {
	slot, ok := Slot(zone)
	if !ok {
		return 0, fmt.Errorf("lay out zone %q: its name is not a region's followed by a letter from a to g", zone)
	}
	return slot, nil
}

// nth is the index-th range of the given length inside outer.
func nth(outer netip.Prefix, bits, index int) netip.Prefix {
	address := outer.Masked().Addr().AsSlice()
	for bit := bits - 1; index > 0; bit, index = bit-1, index>>1 {
		address[bit/8] |= byte(index&1) << (7 - bit%8)
	}
	start, _ := netip.AddrFromSlice(address)
	return netip.PrefixFrom(start, bits)
}
