package layout

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These ranges are in users' VPCs: a change here replaces their subnets.
func TestRangesFollowTheZoneLetter(t *testing.T) {
	for _, c := range []struct{ vpc, zone, private, public string }{
		{"10.0.0.0/16", "eu-west-1a", "10.0.0.0/19", "10.0.224.0/24"},
		{"10.0.0.0/16", "eu-west-1b", "10.0.32.0/19", "10.0.225.0/24"},
		{"10.0.0.0/16", "us-east-1f", "10.0.160.0/19", "10.0.229.0/24"},
		{"172.16.16.0/20", "ap-northeast-1d", "172.16.22.0/23", "172.16.30.96/27"},
		{"192.168.4.0/22", "eu-west-1c", "192.168.5.0/25", "192.168.7.160/28"},
	} {
		private, err := Borrowed{}.IPv4(netip.MustParsePrefix(c.vpc), c.zone, false)
		require.NoError(t, err)
		public, err := Borrowed{}.IPv4(netip.MustParsePrefix(c.vpc), c.zone, true)
		require.NoError(t, err)
		assert.Equal(t, []string{c.private, c.public}, []string{private.String(), public.String()}, "%s in %s", c.zone, c.vpc)
	}
}

func TestSubnetsFitAndNeverOverlap(t *testing.T) {
	type cutter func(netip.Prefix, string, bool) (netip.Prefix, error)
	vpcs := map[netip.Prefix]cutter{netip.MustParsePrefix("2001:db8:0:ab00::/56"): Borrowed{}.IPv6}
	for bits := LargestVPC; bits <= SmallestVPC; bits++ {
		vpcs[netip.PrefixFrom(netip.MustParseAddr("10.4.0.0"), bits)] = Borrowed{}.IPv4
	}
	for vpc, cut := range vpcs {
		var taken []netip.Prefix
		for _, letter := range "abcdefg" {
			for _, public := range []bool{false, true} {
				subnet, err := cut(vpc, "eu-west-1"+string(letter), public)
				require.NoError(t, err)
				assert.True(t, vpc.Contains(subnet.Addr()), "%s in %s", subnet, vpc)
				assert.Equal(t, subnet.Masked(), subnet)
				for _, other := range taken {
					assert.False(t, subnet.Overlaps(other), "%s and %s", subnet, other)
				}
				taken = append(taken, subnet)
			}
		}
	}
}

func TestWhatCannotBeLaidOut(t *testing.T) {
	for _, c := range []struct{ vpc, zone, want string }{
		{"10.0.0.0/23", "eu-west-1a", "/16 to /22"},
		{"10.0.0.0/15", "eu-west-1a", "/16 to /22"},
		{"10.0.0.0/16", "eu-west-1h", "a to g"},
		{"10.0.0.0/16", "us-west-2-lax-1a", "a to g"},
		{"10.0.0.0/16", "", "a to g"},
	} {
		_, err := Borrowed{}.IPv4(netip.MustParsePrefix(c.vpc), c.zone, false)
		assert.ErrorContains(t, err, c.want, "%s in %s", c.zone, c.vpc)
	}
}

func TestALocalZoneHasTheRangesOfTheSlotThatItBorrows(t *testing.T) {
	vpc := netip.MustParsePrefix("10.0.0.0/16")
	for public, want := range map[bool]string{false: "10.0.192.0/19", true: "10.0.230.0/24"} {
		subnet, err := Borrowed{"us-west-2-lax-1a": 6}.IPv4(vpc, "us-west-2-lax-1a", public)
		require.NoError(t, err)
		assert.Equal(t, want, subnet.String())

		slot, isPublic, ok := Locate(vpc, subnet)
		assert.Equal(t, []any{6, public, true}, []any{slot, isPublic, ok})
	}
	_, _, ok := Locate(vpc, netip.MustParsePrefix("10.0.240.0/24"))
	assert.False(t, ok, "a subnet that someone added beside the layout")
}

func TestLocalZoneNames(t *testing.T) {
	for zone, want := range map[string]bool{"us-west-2-lax-1a": true, "us-gov-west-1a": false, "us-east-1-wl1-bos-wlz-1": false, "": false} {
		assert.Equal(t, want, IsLocalZone(zone), zone)
	}
}
