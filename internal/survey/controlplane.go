package survey

import (
	"fmt"
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

const (
	controlPlanePath = "cluster.subnetIds"
	// The free addresses that EKS wants in each subnet of a new cluster, and in all of them for an upgrade.
	addressesToCreate  = 6
	addressesToUpgrade = 5
)

func (s *survey) controlPlaneFacts() []facts.Subnet {
	at, subnets := s.settleControlPlane()
	if len(subnets) > 0 && config.On(s.stack.AutoMode.Enabled) {
		// Auto Mode's nodes run in the control plane's subnets.
		s.checkComputeSubnets(s.network(), at, subnets)
	}
	return plain(subnets)
}

// settleControlPlane gives the subnets that the config names, else the live ones, else the network's private ones.
// It also gives the path that selects them.
func (s *survey) settleControlPlane() (string, []subnet) {
	if s.stack.Cluster.Existing || !s.sound(controlPlanePath) {
		return "", nil
	}
	n := s.network()
	if n == nil {
		return "", nil
	}
	at, subnets := n.at, n.tier(false)
	if named := s.stack.Cluster.SubnetIDs; len(named) > 0 {
		at = controlPlanePath
		var ok bool
		if subnets, ok = s.namedSubnets(n, at, named, false); !ok {
			return "", nil
		}
	}
	if s.cluster == nil || n.vpc == nil || n.vpc.ID != s.cluster.VPCID {
		s.checkControlPlaneSubnets(at, subnets)
		return at, subnets
	}

	live, err := lookup.Each(s.cluster.SubnetIDs, s.aws.Subnet)
	if !s.needed(at, err) {
		return "", nil
	}
	if at != controlPlanePath {
		subnets = s.keptControlPlane(n, live)
	} else if !slices.Equal(liveIDs(subnets), s.cluster.SubnetIDs) {
		s.checkControlPlaneSubnets(at, subnets)
	}
	var zones []string
	free := 0
	for _, one := range live {
		zones, free = append(zones, one.Zone.Name), free+one.FreeAddresses
	}
	if zones = set(zones); len(live) == len(s.cluster.SubnetIDs) && !slices.Equal(zonesOf(subnets), zones) {
		fix := "name subnets in exactly those zones."
		if at != controlPlanePath {
			fix = "keep those zones in the network. More can be added beside them."
		}
		s.fail(rules.ControlPlaneZones, at, "the control plane is in "+words(zones)+", and EKS keeps it in the same zones for life.", fix)
	}
	if s.upgrading() && free < addressesToUpgrade && slices.Equal(liveIDs(subnets), s.cluster.SubnetIDs) {
		s.fail(rules.SubnetAddresses, versionPath,
			fmt.Sprintf("an upgrade needs up to %d free addresses in the control plane's subnets, which have %d.", addressesToUpgrade, free),
			"free some addresses, or first move `cluster.subnetIds` to emptier subnets in the same zones.")
	}
	return at, subnets
}

// keptControlPlane gives the cluster's live subnets, but for those of its own VPC that this run deletes.
func (s *survey) keptControlPlane(n *network, live []*lookup.Subnet) []subnet {
	var kept []subnet
	for _, id := range s.cluster.SubnetIDs {
		i := slices.IndexFunc(live, func(one *lookup.Subnet) bool { return one.ID == id })
		if known, ok := n.byID(id); ok {
			kept = append(kept, known)
		} else if i < 0 {
			// It was deleted behind the cluster's back. Dropping it would be an update that nobody asked for.
			kept = append(kept, foreignSubnet(&lookup.Subnet{ID: id}, false))
		} else if !n.own || !s.ours(live[i].Tags) {
			kept = append(kept, foreignSubnet(live[i], false))
		}
	}
	return sortSubnets(kept)
}

// checkControlPlaneSubnets checks subnets that the control plane is about to move into.
func (s *survey) checkControlPlaneSubnets(at string, subnets []subnet) {
	if zones := zonesOf(subnets); len(zones) < 2 && at != zonesPath {
		s.fail(rules.SubnetZones, at, "the control plane needs subnets in two zones or more, and these are all in "+words(zones)+".",
			"add a subnet in another zone.")
	}
	for _, one := range subnets {
		if one.ID == "" {
			continue
		}
		if !takesEKS(one.live.Zone) {
			s.fail(rules.ZoneBarred, at, fmt.Sprintf("%s is in the zone %s, where EKS runs no control plane.", one, one.live.Zone.ID),
				"leave it out, or name the other subnets in `cluster.subnetIds`.")
		}
		if one.live.FreeAddresses < addressesToCreate {
			s.fail(rules.SubnetAddresses, at,
				fmt.Sprintf("the control plane needs %d free addresses in each subnet, and %s has %d.", addressesToCreate, one, one.live.FreeAddresses),
				"name emptier subnets in `cluster.subnetIds`.")
		}
	}
	s.checkIPv6(at, subnets)
}
