// Package layout gives each subnet of a new VPC its range. The range follows from the zone's letter alone,
// so adding or removing a zone moves no other subnet.
//
// The VPC is cut into eighths. The first seven are the private subnets of zones a to g, and the last holds
// the public ones. For 10.0.0.0/16, zone b gets 10.0.32.0/19 and 10.0.225.0/24.
// A Local Zone borrows the slot of a letter that the VPC does not use.
package layout

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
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

var (
	regionalZone = regexp.MustCompile(`^[a-z-]+-\d+[a-g]$`)
	localZone    = regexp.MustCompile(`^[a-z-]+-\d+-[a-z]+-\d+[a-z]$`)
)

// IsLocalZone reports whether a name is a Local Zone's, such as us-west-2-lax-1a.
func IsLocalZone(zone string) bool { return localZone.MatchString(zone) }

// Borrowed holds the slot of each Local Zone. It may be nil.
type Borrowed map[string]int

// Slot is a zone's own place in the layout. It is false for a zone that has none, such as a Local Zone.
func Slot(zone string) (int, bool) {
	if !regionalZone.MatchString(zone) {
		return 0, false
	}
	return int(zone[len(zone)-1] - 'a'), true
}

// IPv4 is the range of a zone's private or public subnet.
func (b Borrowed) IPv4(vpc netip.Prefix, zone string, public bool) (netip.Prefix, error) {
	if !fits(vpc) {
		return netip.Prefix{}, fmt.Errorf("lay out %s: it is not an IPv4 range from /%d to /%d", vpc, LargestVPC, SmallestVPC)
	}
	slot, err := b.slotOf(zone)
	if err != nil {
		return netip.Prefix{}, err
	}
	return rangeOf(vpc, slot, public), nil
}

// Locate is the reverse of IPv4. It is false for a range that is not one of the layout's.
func Locate(vpc, subnet netip.Prefix) (slot int, public, ok bool) {
	for slot := range MaxZones {
		for _, public := range []bool{false, true} {
			if fits(vpc) && rangeOf(vpc, slot, public) == subnet {
				return slot, public, true
			}
		}
	}
	return 0, false, false
}

func fits(vpc netip.Prefix) bool {
	return vpc.Addr().Is4() && vpc.Bits() >= LargestVPC && vpc.Bits() <= SmallestVPC
}

func rangeOf(vpc netip.Prefix, slot int, public bool) netip.Prefix {
	if !public {
		return nth(vpc, vpc.Bits()+eighth, slot)
	}
	bits := max(min(vpc.Bits()+8, loadBalancerSubnet), vpc.Bits()+2*eighth)
	return nth(nth(vpc, vpc.Bits()+eighth, MaxZones), bits, slot)
}

// IPv6 is the /64 of a zone's private or public subnet, within the VPC's /56.
func (b Borrowed) IPv6(vpc netip.Prefix, zone string, public bool) (netip.Prefix, error) {
	slot, err := b.slotOf(zone)
	if err != nil {
		return netip.Prefix{}, err
	}
	if public {
		slot += MaxZones + 1
	}
	return nth(vpc, 64, slot), nil
}

func (b Borrowed) slotOf(zone string) (int, error) {
	slot, ok := b[zone]
	if !ok {
		slot, ok = Slot(zone)
	}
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

// DefaultServices is the service range that EKS chooses beside a VPC's range.
func DefaultServices(vpc netip.Prefix) netip.Prefix {
	if netip.MustParsePrefix("10.0.0.0/8").Overlaps(vpc) {
		return netip.MustParsePrefix("172.20.0.0/16")
	}
	return netip.MustParsePrefix("10.100.0.0/16")
}

// Clashes reports whether a VPC's range overlaps the service range or a remote one. With no service range,
// the one that EKS would choose must be clear of the remote ones too.
func Clashes(vpc netip.Prefix, services string, remote []string) bool {
	return slices.ContainsFunc(append([]string{services}, remote...), func(text string) bool {
		taken, _ := netip.ParsePrefix(text)
		return taken.Overlaps(vpc) || (services == "" && taken.Overlaps(DefaultServices(vpc)))
	})
}
