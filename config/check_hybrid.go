package config

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/rules"
)

func (c *checker) checkHybridNodes() {
	const at path = "hybridNodes"
	hybrid := c.HybridNodes
	if c.Cluster.Existing {
		c.inapplicable(at, "the stack does not change an existing cluster",
			"remove it. To let such nodes in, give their role an access entry of type hybrid-linux.", "nodeCidrs", "podCidrs", "gatewayId")
		return
	}
	if len(hybrid.NodeCIDRs) == 0 {
		c.require(len(hybrid.PodCIDRs) == 0 && hybrid.GatewayID == "", at+".nodeCidrs", "list the ranges that the machines are in.")
		return
	}
	c.checkRemoteRanges()
	if c.Cluster.IPFamily == IPv6 {
		c.fail(rules.ConflictingKeys, at+".nodeCidrs", "EKS takes hybrid nodes in IPv4 clusters only.", "remove `hybridNodes`, or use an IPv4 cluster.")
	}
	if len(c.Cluster.Endpoint.PublicCIDRs) > 0 && !slices.Contains(c.Cluster.Endpoint.PublicCIDRs, "0.0.0.0/0") {
		c.warn(rules.PublicEndpoint, "cluster.endpoint.publicCidrs", "with a public endpoint, hybrid nodes resolve the API to its public addresses and go there.",
			"make sure that the list has the addresses that they are seen from, or remove it.")
	}
	switch kind, _, _ := strings.Cut(hybrid.GatewayID, "-"); {
	case !c.ownsNetwork():
		c.inapplicable(at, "the stack changes no route of a VPC that exists", "remove it, and route the ranges there yourself.", "gatewayId")
	case hybrid.GatewayID == "" && c.newVPC() && c.known(at+".gatewayId"):
		c.warn(rules.RemoteRoute, at, "no route leads from the new VPC to these ranges, so the control plane and the machines cannot reach each other.",
			"set `gatewayId`, unless you add such routes yourself.")
	case kind == "vgw":
		c.checkID(at+".gatewayId", hybrid.GatewayID, kind)
	default:
		c.checkID(at+".gatewayId", hybrid.GatewayID, "tgw")
	}
}

func (c *checker) checkRemoteRanges() {
	const mostRanges = 15
	type claim struct {
		block       netip.Prefix
		owner, next string
	}
	const another = "use ranges that are apart."
	var claims []claim
	services, _ := netip.ParsePrefix(c.Cluster.ServiceCIDR)
	if vpc, err := netip.ParsePrefix(c.Network.CIDR); err == nil && c.newVPC() && c.known("network.cidr") {
		claims = append(claims, claim{vpc, "the VPC's range", another})
		if c.Cluster.ServiceCIDR == "" && c.known("cluster.serviceCidr") {
			claims = append(claims, claim{layout.DefaultServices(vpc), "the service range that EKS would choose", "set `cluster.serviceCidr`."})
		}
	}
	claims = append(claims, claim{services, "the service range", another})

	// The group that EKS makes has a rule of its own, and gets two for the DNS of each range.
	c.quota("hybridNodes", 1+2*len(c.HybridNodes.CIDRs()), 60, "inbound rules in the cluster's security group")
	for at, list := range sorted(map[string][]string{"hybridNodes.nodeCidrs": c.HybridNodes.NodeCIDRs, "hybridNodes.podCidrs": c.HybridNodes.PodCIDRs}) {
		c.quota(path(at), len(list), mostRanges, "remote ranges")
		for i, text := range list {
			at := path(at).index(i)
			block, ok := c.parseRange(at, text)
			if !ok {
				continue
			}
			if !insideAny(block, privateRanges) {
				c.fail(rules.RemoteRange, at, fmt.Sprintf("%q is not a private IPv4 range.", text), "use one inside "+joined(privateRanges)+".")
			} else if i := slices.IndexFunc(claims, func(other claim) bool { return other.block.Overlaps(block) }); i >= 0 {
				c.fail(rules.RemoteRange, at, fmt.Sprintf("%q overlaps %s, which EKS refuses.", text, claims[i].owner), claims[i].next)
			}
			claims = append(claims, claim{block, string(at), another})
		}
	}
}
