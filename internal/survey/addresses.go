package survey

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/rules"
)

// reservedAddresses is how many addresses AWS keeps in each subnet.
const reservedAddresses = 5

// addressesPerNode is the least that a node takes from its subnet: the VPC CNI fills the first interface at boot.
func (s *survey) addressesPerNode(g *group) int {
	cni := s.stack.Addons[catalog.VPCCNI]
	env, _ := cni.Values["env"].(map[string]any)
	tuned := slices.ContainsFunc([]string{"WARM_IP_TARGET", "MINIMUM_IP_TARGET", "AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"},
		func(name string) bool { return env[name] != nil })
	switch {
	// Where the CNI is not ours, its settings are unknown.
	case tuned || !config.On(cni.Enabled) || s.stack.Cluster.IPFamily == config.IPv6 || len(g.types) == 0:
		return 1
	case s.stack.Network.PrefixDelegation:
		return 1 + prefixAddresses
	}
	least := g.types[0].Addresses
	for _, instance := range g.types {
		least = min(least, instance.Addresses)
	}
	return max(least, 1)
}

func (s *survey) freeAddresses(subnets []subnet) int {
	free := 0
	for _, one := range subnets {
		if one.live != nil {
			free += one.live.FreeAddresses
		} else if vpc, err := netip.ParsePrefix(s.stack.Network.CIDR); err == nil {
			if block, err := s.network().borrowed.IPv4(vpc, one.Zone, one.Public); err == nil {
				free += 1<<(32-block.Bits()) - reservedAddresses
			}
		}
	}
	return free
}

// addressesToGrow is what the group takes beyond what it has, at its maximum.
func (s *survey) addressesToGrow(g *group) int {
	return max(0, *g.Size.Max-g.running) * s.addressesPerNode(g)
}

func (s *survey) checkAddresses(g *group) {
	needed, free := s.addressesToGrow(g), s.freeAddresses(g.subnets)
	if needed <= free || !s.sound(g.at+".size") {
		return
	}
	// Subnets fill up over time. That must not block a change that has nothing to do with it.
	grows := g.live == nil || *g.Size.Max > g.live.Max || !slices.Equal(g.live.SubnetIDs, liveIDs(g.subnets))
	each := s.addressesPerNode(g)
	s.failIf(grows, rules.SubnetAddresses, g.at+".size.max",
		fmt.Sprintf("growing to %s takes at least %d more addresses, %d a node, and the group's subnets have %d free.",
			count(*g.Size.Max, "node"), needed, each, free),
		fmt.Sprintf("lower it to %d, or give the group larger subnets.", g.running+free/each))
}

// checkSharedAddresses warns when the groups fit one by one, but not all at their maximum together.
func (s *survey) checkSharedAddresses(groups map[string]*group) {
	needed := 0
	shared := map[facts.Subnet]subnet{}
	for _, g := range groups {
		own := s.addressesToGrow(g)
		if len(g.subnets) == 0 || own > s.freeAddresses(g.subnets) {
			return
		}
		needed += own
		for _, one := range g.subnets {
			shared[one.Subnet] = one
		}
	}
	free := 0
	for _, one := range shared {
		free += s.freeAddresses([]subnet{one})
	}
	if needed > free {
		s.warn(rules.SubnetAddresses, "nodeGroups",
			fmt.Sprintf("all groups at their maximum take at least %d more addresses, and their subnets have %d free.", needed, free),
			"lower the maximums, or use larger subnets.")
	}
}
