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

// network is the VPC as it will be after this run.
type network struct {
	// own is true for a VPC that the stack makes.
	own bool
	// vpc is nil until the stack has made its VPC.
	vpc     *lookup.VPC
	subnets []subnet
	// borrowed holds the slots of the Local Zones of the stack's VPC.
	borrowed layout.Borrowed
	// at is the path that selects the private subnets.
	at string
}

// subnet is a subnet of the plan.
type subnet struct {
	facts.Subnet
	// live is nil until the stack has made the subnet.
	live *lookup.Subnet
}

func (s subnet) String() string {
	if s.ID != "" {
		return s.ID
	}
	return "the subnet in " + s.Zone
}

// tier gives the private or the public subnets, but of the stack's Local Zones only those that are named.
func (n *network) tier(public bool, localZones ...string) []subnet {
	return slices.DeleteFunc(slices.Clone(n.subnets), func(s subnet) bool {
		_, local := n.borrowed[s.Zone]
		return s.Public != public || (local && !slices.Contains(localZones, s.Zone))
	})
}

// byID finds one of the network's subnets by its live ID.
func (n *network) byID(id string) (subnet, bool) {
	i := slices.IndexFunc(n.subnets, func(s subnet) bool { return s.live != nil && s.live.ID == id })
	if i < 0 {
		return subnet{}, false
	}
	return n.subnets[i], true
}

func sortSubnets(subnets []subnet) []subnet {
	slices.SortFunc(subnets, func(a, b subnet) int {
		return cmp.Or(cmp.Compare(a.Zone, b.Zone), compareBools(a.Public, b.Public), cmp.Compare(a.ID, b.ID))
	})
	return slices.CompactFunc(subnets, func(a, b subnet) bool { return a.Subnet == b.Subnet })
}

func plain(subnets []subnet) []facts.Subnet {
	var settled []facts.Subnet
	for _, s := range subnets {
		settled = append(settled, s.Subnet)
	}
	return settled
}

func zonesOf(subnets []subnet) []string {
	var zones []string
	for _, s := range subnets {
		zones = append(zones, s.Zone)
	}
	return set(zones)
}

// liveIDs gives the subnets' IDs, with "" for one that is yet to be made.
func liveIDs(subnets []subnet) []string {
	ids := make([]string, len(subnets))
	for i, s := range subnets {
		if s.live != nil {
			ids[i] = s.live.ID
		}
	}
	return set(ids)
}

func (s *survey) settleNetwork() *network {
	switch {
	case !s.sound("network"):
		return nil
	case s.stack.Network.Existing == nil && !s.stack.Cluster.Existing:
		return s.settleOwnVPC()
	default:
		return s.settleExistingVPC()
	}
}

func (s *survey) networkFacts() facts.Network {
	n := s.network()
	if n == nil {
		return facts.Network{}
	}
	settled := facts.Network{Subnets: plain(n.subnets)}
	if n.own {
		settled.Isolated, settled.LocalZoneSlots = s.stack.Network.Egress == config.EgressNone, n.borrowed
		together(func() { settled.NATZone = s.settleNATZone(n) }, func() { settled.Endpoints = s.settleEndpoints(n) })
		s.warnReleasedAddresses(n, settled.NATZone)
		return settled
	}
	settled.VPCID, settled.CIDRs = n.vpc.ID, n.vpc.CIDRs
	together(
		func() { settled.Endpoints = s.settleEndpoints(n) },
		func() { settled.RouteTableIDs, settled.Isolated = s.privateRoutes(n) },
		func() { s.checkPublicRoutes(n, "network.existing.publicSubnetIds", n.tier(true)) },
		func() {
			if config.On(s.stack.Karpenter.Enabled) {
				s.checkComputeSubnets(n, n.at, n.tier(false))
			}
		},
	)
	return settled
}

const vpcPath = "network.existing.vpcId"

func (s *survey) settleExistingVPC() *network {
	var wanted config.ExistingNetwork
	if s.stack.Network.Existing != nil {
		wanted = *s.stack.Network.Existing
	}
	n := &network{at: "network.existing.subnetIds"}
	id := wanted.VPCID
	if s.cluster != nil {
		if id = cmp.Or(id, s.cluster.VPCID); id != s.cluster.VPCID {
			s.fail(rules.VPCChanged, vpcPath, "the cluster is in "+s.cluster.VPCID+", and cannot move to another VPC.",
				"set it to "+s.cluster.VPCID+"."+newStack)
			if !s.waived(rules.VPCChanged, vpcPath) {
				return nil
			}
		}
	}
	if i := slices.IndexFunc(wanted.SubnetIDs, func(name string) bool { return !isRange(name) }); id == "" && i >= 0 {
		first := s.readSubnet(item(n.at, i), nil, wanted.SubnetIDs[i])
		if first == nil {
			return nil
		}
		id = first.VPCID
	}
	var err error
	if n.vpc, err = s.aws.VPC(id); !s.needed(vpcPath, err) {
		return nil
	}
	if n.vpc == nil {
		s.stop(rules.VPCNotFound, vpcPath, fmt.Sprintf("there is no VPC %q in this account in %s.", id, s.account.Region), "check the ID and `aws:region`.")
		return nil
	}
	s.checkExistingVPC(n.vpc)

	var private, public []subnet
	privateOK, publicOK := true, true
	together(func() {
		switch {
		case len(wanted.SubnetIDs) > 0:
			private, privateOK = s.namedSubnets(n, n.at, wanted.SubnetIDs, false)
		case len(wanted.SubnetTags) > 0:
			n.at = "network.existing.subnetTags"
			private, privateOK = s.taggedSubnets(n, wanted)
		case s.cluster != nil:
			n.at = "cluster.existing"
			private, privateOK = s.clusterSubnets(n)
		}
	}, func() {
		public, publicOK = s.namedSubnets(n, "network.existing.publicSubnetIds", wanted.PublicSubnetIDs, true)
	})
	if !privateOK || !publicOK {
		return nil
	}
	n.subnets = sortSubnets(append(private, public...))
	return n
}

func (s *survey) checkExistingVPC(vpc *lookup.VPC) {
	if s.ours(vpc.Tags) && vpc.Tags[names.TagCluster] == s.stack.Cluster.Name && !s.stack.Cluster.Existing {
		s.fail(rules.VPCChanged, vpcPath, "this stack made "+vpc.ID+", so with `existing` it would try to delete it.",
			"remove `network.existing`.")
	}
	// An existing cluster has shown that it does without, but an endpoint's private DNS needs both.
	if s.stack.Cluster.Existing && len(s.stack.Network.Endpoints) == 0 {
		return
	}
	for attribute, on := range map[string]bool{"enable-dns-support": vpc.DNSSupport, "enable-dns-hostnames": vpc.DNSHostnames} {
		if !on {
			s.fail(rules.VPCDNS, vpcPath, fmt.Sprintf("%s has %s off, and private endpoints do not resolve without it.", vpc.ID, attribute),
				fmt.Sprintf("run `aws ec2 modify-vpc-attribute --vpc-id %s --%s`.", vpc.ID, attribute))
		}
	}
	services, err := netip.ParsePrefix(s.stack.Cluster.ServiceCIDR)
	if err != nil || s.cluster != nil {
		return
	}
	for _, text := range vpc.CIDRs {
		if block, err := netip.ParsePrefix(text); err == nil && block.Overlaps(services) {
			s.fail(rules.ServiceRangeInVPC, "cluster.serviceCidr", fmt.Sprintf("%s overlaps the VPC's range %s.", services, block),
				"choose a range outside "+words(vpc.CIDRs)+", or remove it and let EKS choose.")
		}
	}
}
