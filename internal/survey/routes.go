package survey

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

// routeTables reads the route table of each subnet that the stack does not make, by the subnet's ID.
func (s *survey) routeTables(n *network, at string, subnets []subnet, needed bool) map[string]*lookup.RouteTable {
	foreign := map[string]subnet{}
	for _, one := range subnets {
		if one.ID != "" && n.vpc != nil && one.live.VPCID == n.vpc.ID {
			foreign[one.ID] = one
		}
	}
	return gather(foreign, func(id string, _ subnet) (*lookup.RouteTable, bool) {
		table, err := s.aws.RouteTableOf(n.vpc, id)
		return table, s.answered(at, needed, err) && table != nil
	})
}

// privateRoutes gives the tables of an existing VPC's private subnets, and whether none of them has a way out.
func (s *survey) privateRoutes(n *network) (tableIDs []string, isolated bool) {
	// Without a mirror the charts' images come from outside, so the answer changes nothing that could work.
	mirrored := s.stack.Mirror.Images != ""
	if !mirrored && !slices.ContainsFunc(s.stack.Network.Endpoints, isGateway) {
		return nil, false
	}
	tables := s.routeTables(n, n.at, n.tier(false), true)
	isolated = mirrored && len(tables) > 0
	for _, table := range tables {
		tableIDs = append(tableIDs, table.ID)
		isolated = isolated && table.DefaultTarget() == ""
	}
	return set(tableIDs), isolated
}

func (s *survey) checkPublicRoutes(n *network, at string, subnets []subnet) {
	for id, table := range s.routeTables(n, at, subnets, false) {
		// A firewall's endpoint or interface may stand between a public subnet and the gateway.
		if target := table.DefaultTarget(); target == "" || strings.HasPrefix(target, "nat-") || strings.HasPrefix(target, "tgw-") {
			s.fail(rules.SubnetRoutes, at, fmt.Sprintf("%s is not public: its route table %s has no default route to an internet gateway.", id, table.ID),
				"name a public subnet, or add that route.")
		}
	}
}

// checkComputeSubnets checks private subnets that nodes or Fargate pods run in.
func (s *survey) checkComputeSubnets(n *network, at string, subnets []subnet) {
	s.checkIPv6(at, subnets)
	tables := s.routeTables(n, at, subnets, false)
	for id, table := range tables {
		if table.Public() {
			s.fail(rules.SubnetRoutes, at,
				fmt.Sprintf("%s is public: its default route goes to %s, which private nodes and Fargate pods cannot use.", id, table.DefaultTarget()),
				"use subnets that route through a NAT gateway. Public subnets belong in `publicSubnetIds`, for groups with `placement: public`.")
		}
	}
	maps.DeleteFunc(tables, func(_ string, table *lookup.RouteTable) bool { return table.DefaultTarget() != "" })
	if len(tables) > 0 && !n.own {
		s.checkClosedSubnets(n, at, tables)
	}
}

// checkClosedSubnets makes sure that subnets with no default route have every endpoint that the stack needs.
func (s *survey) checkClosedSubnets(n *network, at string, tables map[string]*lookup.RouteTable) {
	missing := sortedKeys(gather(s.neededEndpoints(), func(name string, essential bool) (struct{}, bool) {
		if !essential || slices.Contains(s.stack.Network.Endpoints, name) {
			return struct{}{}, false
		}
		endpoint, err := s.aws.VPCEndpoint(n.vpc.ID, s.serviceNames(name))
		// One that the stack made is deleted by this run, as the config no longer lists it.
		return struct{}{}, s.checked(at, err) && (endpoint == nil || s.ours(endpoint.Tags) || !serves(endpoint, tables))
	}))
	unmirrored := s.unmirroredCharts()
	if len(missing) == 0 && len(unmirrored) == 0 {
		return
	}
	certain := s.seesAllRoutes(n, tables)
	closed := "there is no default route from " + words(sortedKeys(tables))
	if len(missing) > 0 {
		s.failIf(certain, rules.NoWayOut, at,
			closed+", and no VPC endpoint that serves them for "+words(missing)+". Nodes and pods could not reach AWS.",
			"add a route through a NAT gateway, or have the stack make them: `network.endpoints: ["+strings.Join(set(slices.Concat(s.stack.Network.Endpoints, missing)), ", ")+"]`.")
	}
	if len(unmirrored) > 0 {
		s.failIf(certain, rules.NoWayOut, at, closed+", so the images of "+words(unmirrored)+" could not be pulled from their public registries.",
			"set `mirror.images`, or add a route through a NAT gateway.")
	}
}

func serves(endpoint *lookup.VPCEndpoint, tables map[string]*lookup.RouteTable) bool {
	for _, table := range tables {
		if endpoint.Gateway && !slices.Contains(endpoint.RouteTableIDs, table.ID) {
			return false
		}
	}
	// An interface endpoint without private DNS may have a hosted zone of its own, as shared ones do.
	return true
}

// seesAllRoutes is false where a way out may exist that the look-ups cannot show: through another network,
// by a route that a VPN gateway propagates, or by an endpoint of the account that shares the VPC.
func (s *survey) seesAllRoutes(n *network, tables map[string]*lookup.RouteTable) bool {
	for _, table := range tables {
		if len(table.Routes) > 0 {
			return false
		}
	}
	if n.vpc.Owner != "" && n.vpc.Owner != s.account.ID {
		return false
	}
	hasVPN, err := s.aws.HasVPNGateway(n.vpc.ID)
	return err == nil && !hasVPN
}

// unmirroredCharts lists the built-in charts whose images come from the internet.
func (s *survey) unmirroredCharts() []string {
	builtIn := catalog.Charts()
	return slices.DeleteFunc(s.enabledCharts(), func(name string) bool {
		values := s.stack.Charts[name].Values
		controller, _ := values["controller"].(map[string]any)
		return s.stack.Mirror.Images != "" || builtIn[name].Image == "" || namesImage(values) || namesImage(controller)
	})
}

func namesImage(values map[string]any) bool {
	image, _ := values["image"].(map[string]any)
	return image["repository"] != nil
}

func (s *survey) checkIPv6(at string, subnets []subnet) {
	for _, one := range subnets {
		if s.stack.Cluster.IPFamily == config.IPv6 && one.ID != "" && !one.live.AssignsIPv6 {
			s.fail(rules.SubnetIPv6, at, one.ID+" does not hand out IPv6 addresses, which an IPv6 cluster needs.",
				"give it an IPv6 range, and run `aws ec2 modify-subnet-attribute --subnet-id "+one.ID+" --assign-ipv6-address-on-creation`.")
		}
	}
}
