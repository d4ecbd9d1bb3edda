package mockaws

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/nodespec"
)

// roomySubnet is more free addresses than any group can use.
const roomySubnet = 65000

func vpcID(stack config.Stack) string {
	if existing := stack.Network.Existing; existing != nil && existing.VPCID != "" {
		return existing.VPCID
	}
	return ec2ID("vpc", stack.Cluster.Name)
}

// networkMaker adds the VPC, subnets and security groups that a stack names.
type networkMaker struct {
	*Account
	vpc string
	// zones are those to spread subnets over, the ones that groups name first.
	zones []string
}

func (a *Account) provideNetwork(stack config.Stack) {
	m := networkMaker{Account: a, vpc: vpcID(stack), zones: a.provideZones(stack)}
	own := stack.Network.Existing == nil && !stack.Cluster.Existing
	if live := a.Clusters[stack.Cluster.Name]; live != nil && (own || stack.Network.Existing == nil) {
		m.vpc = live.VPCID
	}
	provide(a.RouteTables, "main", &lookup.RouteTable{ID: ec2ID("rtb", "main"), Routes: map[string]string{"0.0.0.0/0": ec2ID("nat", "main")}})

	provide(a.Gateways, stack.HybridNodes.GatewayID, &lookup.Gateway{})

	var existing config.ExistingNetwork
	if stack.Network.Existing != nil {
		existing = *stack.Network.Existing
	}
	before := len(a.Subnets) + len(a.SecurityGroups)
	m.subnets(stack.Cluster.SubnetIDs, false, nil)
	m.subnets(existing.SubnetIDs, false, nil)
	m.subnets(existing.PublicSubnetIDs, true, nil)
	if !own && len(existing.SubnetIDs) == 0 {
		m.subnets(m.madeUpIDs("private"), false, existing.SubnetTags)
		if len(existing.SubnetTags) == 0 {
			m.subnets(m.madeUpIDs("public"), true, nil)
		}
	}
	for _, key := range keys(stack.FargateProfiles) {
		m.subnets(stack.FargateProfiles[key].SubnetIDs, false, nil)
	}
	sources := slices.Clone(stack.Cluster.Endpoint.AllowFrom)
	for _, key := range keys(stack.NodeGroups) {
		group := stack.NodeGroups[key]
		m.subnets(group.SubnetIDs, group.Placement == config.Public, nil)
		m.securityGroups(group.SecurityGroups)
		if group.SSH != nil {
			sources = append(sources, group.SSH.AllowFrom...)
		}
	}

	vpc := &lookup.VPC{ID: m.vpc, Owner: a.ID, CIDR: vpcRange(stack), DNSSupport: true, DNSHostnames: true, MainRouteTableID: a.RouteTables["main"].ID}
	if own {
		vpc.Tags = nodespec.StackTags(stack)
	}
	// A config can name things in the stack's own VPC only once that exists.
	if !own || len(a.Subnets)+len(a.SecurityGroups) > before {
		provide(a.VPCs, m.vpc, vpc)
	}
	for _, source := range sources {
		if strings.HasPrefix(source, "sg-") {
			provide(a.SecurityGroups, source, &SecurityGroup{VPCID: m.vpc})
		}
	}
}

// vpcRange is the config's, or one that is clear of the service range and the hybrid nodes' ranges.
func vpcRange(stack config.Stack) string {
	if cidr, err := netip.ParsePrefix(stack.Network.CIDR); err == nil {
		return cidr.Masked().String()
	}
	for _, candidate := range []string{"10.0.0.0/16", "172.31.0.0/16", "192.168.0.0/16"} {
		if !layout.Clashes(netip.MustParsePrefix(candidate), stack.Cluster.ServiceCIDR, stack.HybridNodes.CIDRs()) {
			return candidate
		}
	}
	return "100.64.0.0/16"
}

// provideZones gives the region enough zones, and returns those that made-up subnets go in.
func (a *Account) provideZones(stack config.Stack) []string {
	var wanted []string
	for _, key := range keys(stack.NodeGroups) {
		wanted = append(wanted, stack.NodeGroups[key].Zones...)
	}
	wanted = slices.Compact(slices.Sorted(slices.Values(wanted)))
	all := slices.Concat(wanted, stack.Network.Zones.Names, stack.Network.LocalZones)
	for i := range min(26, max(4, stack.Network.Zones.Count)) {
		name := a.Region + string(rune('a'+i))
		all = append(all, name)
		if len(wanted) < 3 && !slices.Contains(wanted, name) {
			wanted = append(wanted, name)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(all))) {
		if a.Zone(name).ID == "" {
			place := either(layout.IsLocalZone(name), "mock1-local1", "mock1")
			a.Zones = append(a.Zones, lookup.Zone{Name: name, ID: fmt.Sprintf("%s-az%d", place, len(a.Zones)+1)})
		}
	}
	slices.SortFunc(a.Zones, func(x, y lookup.Zone) int { return strings.Compare(x.Name, y.Name) })
	return wanted
}

// Zone returns a zone by name.
func (a *Account) Zone(name string) lookup.Zone {
	for _, zone := range a.Zones {
		if zone.Name == name {
			return zone
		}
	}
	return lookup.Zone{Name: name}
}

func (m networkMaker) madeUpIDs(tier string) []string {
	var ids []string
	for _, zone := range m.zones {
		ids = append(ids, ec2ID("subnet", m.vpc+tier+zone))
	}
	return ids
}

// subnets spreads the new ones among those named, by ID or by range, over the zones that the others leave free.
func (m networkMaker) subnets(named []string, public bool, tags map[string]string) {
	used, ids, ranges := map[string]int{}, slices.Clone(named), map[string]string{}
	for i, id := range ids {
		if strings.Contains(id, "/") {
			id = ec2ID("subnet", id)
			ids[i], ranges[id] = id, named[i]
		}
		if subnet := m.Subnets[id]; subnet != nil {
			used[subnet.Zone.Name]++
		}
	}
	for _, id := range ids {
		if m.Subnets[id] == nil {
			zone := slices.MinFunc(m.zones, func(a, b string) int { return used[a] - used[b] })
			used[zone]++
			m.Subnets[id] = &lookup.Subnet{
				ID: id, VPCID: m.vpc, CIDR: ranges[id], Zone: m.Zone(zone), FreeAddresses: roomySubnet, AssignsIPv6: true, Tags: maps.Clone(tags),
			}
		}
		// The control plane's may be public, which only a later list shows.
		if public {
			m.Subnets[id].AssignsIPv4 = true
			m.RouteTables[id] = &lookup.RouteTable{ID: ec2ID("rtb", "public"), Routes: map[string]string{"0.0.0.0/0": ec2ID("igw", m.vpc)}}
		}
	}
}

func (m networkMaker) securityGroups(wanted config.SecurityGroups) {
	for _, id := range wanted.IDs {
		provide(m.SecurityGroups, id, &SecurityGroup{VPCID: m.vpc})
	}
	if len(wanted.Tags) > 0 {
		provide(m.SecurityGroups, ec2ID("sg", fmt.Sprint(wanted.Tags)), &SecurityGroup{VPCID: m.vpc, Tags: wanted.Tags})
	}
}
