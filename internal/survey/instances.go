package survey

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

// offerings gives the zones that offer each of the groups' instance types, in one look-up for all.
func (s *survey) offerings() (map[string][]string, error) {
	var all []string
	for key, group := range s.stack.NodeGroups {
		if s.sound(entry("nodeGroups", key) + ".instanceTypes") {
			all = append(all, group.InstanceTypes...)
		}
	}
	return s.aws.Offerings(all)
}

// usesPrefixes reports whether pods get their addresses from prefixes, which lifts the pod limit.
func (s *survey) usesPrefixes() bool {
	return s.stack.Network.PrefixDelegation || s.stack.Cluster.IPFamily == config.IPv6
}

func (s *survey) readInstanceTypes(g *group) {
	if !s.sound(g.at + ".instanceTypes") {
		return
	}
	line, _ := imageLine(g)
	// The pod limit and the autoscaler's hints are built from these.
	needed := (s.usesPrefixes() && g.Kubelet.MaxPods == 0) || line.Accelerator != instancetype.None || g.OS.IsWindows()
	var err error
	together(func() { g.types, err = lookup.Each(g.InstanceTypes, s.aws.InstanceType) }, func() { _, _ = s.offerings() })
	s.answered(g.at+".instanceTypes", needed, err)

	for _, instance := range g.types {
		at := item(g.at+".instanceTypes", slices.Index(g.InstanceTypes, instance.Name))
		unsuitable := func(message, fix string) { s.fail(rules.InstanceTypeUnsuitable, at, message, fix) }
		switch {
		case line.Architecture != "" && instance.Architecture != line.Architecture:
			unsuitable(fmt.Sprintf("%s is %s, and the group's image is for %s.", instance.Name, instance.Architecture, line.Architecture),
				"use an "+line.Architecture+" type, or put it in a group of its own with an `image.id`.")
		case instance.Xen && s.usesPrefixes():
			unsuitable(instance.Name+" is not built on Nitro, which prefix delegation and IPv6 need.", "use a current type, such as m7i.large.")
		case instance.NoSpot && g.Capacity == config.Spot:
			unsuitable(instance.Name+" is not sold as Spot.", "use another type, or `capacity: on-demand`.")
		}
	}
}

// checkOfferings holds the group's instance types against its zones.
func (s *survey) checkOfferings(g *group) {
	at := g.at + ".instanceTypes"
	offerings, err := s.offerings()
	if !s.sound(at) || !s.checked(at, err) {
		return
	}
	zones := zonesOf(g.subnets)
	// What already runs is not refused because AWS has since withdrawn a type from a zone.
	changes := g.live == nil || !slices.Equal(set(g.live.InstanceTypes), set(g.InstanceTypes)) || !slices.Equal(g.live.SubnetIDs, liveIDs(g.subnets))
	served := func(zone string) bool {
		return slices.ContainsFunc(g.InstanceTypes, func(name string) bool { return slices.Contains(offerings[name], zone) })
	}
	for i, name := range g.InstanceTypes {
		offered := offerings[name]
		lacking := slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return slices.Contains(offered, zone) })
		switch {
		case len(offered) == 0:
			s.failIf(changes, rules.InstanceTypeUnavailable, item(at, i), fmt.Sprintf("AWS does not offer %q in %s.", name, s.account.Region),
				"choose from `aws ec2 describe-instance-type-offerings --region "+s.account.Region+"`.")
		case len(lacking) > 0:
			covered := !slices.ContainsFunc(lacking, func(zone string) bool { return !served(zone) })
			message := fmt.Sprintf("%q is not offered in %s, only in %s.", name, words(lacking), words(offered))
			if covered {
				message += " The group's other types cover the gap."
			}
			s.failIf(changes && !covered, rules.InstanceTypeUnavailable, item(at, i), message, "narrow the group's `zones`, or choose another type.")
		}
	}
}

// settleCapacity gives the pod limit and the extended resources of the group's smallest instance type.
func (s *survey) settleCapacity(g *group) {
	g.facts.MaxPods = g.Kubelet.MaxPods
	if len(g.types) == 0 {
		return
	}
	least := func(measure func(*lookup.InstanceType) int) int {
		smallest := measure(g.types[0])
		for _, instance := range g.types {
			smallest = min(smallest, measure(instance))
		}
		return smallest
	}
	if g.OS.IsWindows() {
		// The scheduler counts a Windows node's addresses as a resource, so it needs no pod limit.
		g.facts.Resources = map[string]string{versions.WindowsAddresses: strconv.Itoa(least(s.windowsAddresses))}
		return
	}
	if g.facts.MaxPods == 0 && s.usesPrefixes() {
		g.facts.MaxPods = least(prefixPodLimit)
	}
	line, _ := imageLine(g)
	if gpus := least(func(t *lookup.InstanceType) int { return t.NVIDIAGPUs }); gpus > 0 && line.Accelerator == instancetype.NVIDIA {
		g.facts.Resources = map[string]string{"nvidia.com/gpu": strconv.Itoa(gpus)}
	}
	if devices := least(func(t *lookup.InstanceType) int { return t.NeuronDevices }); devices > 0 && line.Accelerator == instancetype.Neuron {
		g.facts.Resources = map[string]string{"aws.amazon.com/neuron": strconv.Itoa(devices)}
	}
}

// prefixAddresses is the size of an IPv4 prefix.
const prefixAddresses = 16

// prefixPodLimit is AWS's formula: a prefix in place of each secondary address, and two pods on the host's
// network, up to 110 pods, or 250 with more than 30 CPUs.
func prefixPodLimit(instance *lookup.InstanceType) int {
	ceiling := 110
	if instance.CPUs > 30 {
		ceiling = 250
	}
	return min(ceiling, instance.Interfaces*(instance.Addresses-1)*prefixAddresses+2)
}
