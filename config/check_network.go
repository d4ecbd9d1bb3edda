package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/rules"
)

func (c *checker) checkNetwork() {
	if c.ownsNetwork() {
		c.checkVPCRange()
		c.checkZones()
		c.checkLocalZones()
		c.checkDualStack()
	} else {
		c.inapplicable("network", "it describes a new VPC, and this stack uses one that exists", "remove it.",
			"cidr", "zones", "localZones", "dualStack", "hostnameType", "egress")
	}
	if c.Network.Existing != nil {
		c.checkExistingNetwork(*c.Network.Existing)
	}
	c.each("network.endpoints", c.Network.Endpoints, c.checkEndpointName)

	switch {
	case c.Cluster.IPFamily == IPv6:
		c.inapplicable("network", "an IPv6 cluster always gives its nodes prefixes", "remove it.", "prefixDelegation")
	case c.ownCluster() && !On(c.Addons[catalog.VPCCNI].Enabled) && c.enabledKnown("addons", catalog.VPCCNI) && c.computeKnown():
		c.inapplicable("network", "it is a setting of the vpc-cni add-on, which this stack does not run", "remove it.", "prefixDelegation")
	case c.Network.PrefixDelegation && c.prefixVariable() == "false":
		c.fail(rules.ConflictingKeys, "addons.vpc-cni.values.env.ENABLE_PREFIX_DELEGATION",
			"this overrides `network.prefixDelegation`, so nodes would take more pods than they have addresses for.", "remove one of them.")
	}
}

// prefixVariable is what the user's values tell the CNI about prefix delegation, or "".
func (c *checker) prefixVariable() string {
	return asText(dig(c.Addons[catalog.VPCCNI].Values, "env", "ENABLE_PREFIX_DELEGATION"))
}

var unroutableRanges = ranges("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3")

func (c *checker) checkVPCRange() {
	const at = "network.cidr"
	switch vpc, ok := c.parseRange(at, c.Network.CIDR); {
	case !ok:
	case !vpc.Addr().Is4() || vpc.Bits() < layout.LargestVPC || vpc.Bits() > layout.SmallestVPC:
		c.fail(rules.VPCRange, at, fmt.Sprintf("%q cannot be laid out in subnets.", c.Network.CIDR),
			fmt.Sprintf("use an IPv4 range from /%d to /%d.", layout.LargestVPC, layout.SmallestVPC))
	case insideAny(vpc, unroutableRanges):
		c.fail(rules.VPCRange, at, fmt.Sprintf("AWS allows no VPC in %q.", c.Network.CIDR), "use a range inside "+joined(privateRanges)+".")
	}
}

func (c *checker) checkDualStack() {
	if c.Cluster.IPFamily == IPv6 && !On(c.Network.DualStack) {
		c.fail(rules.ConflictingKeys, "network.dualStack", "an IPv6 cluster needs a VPC with IPv6 ranges.", "remove it.")
	}
}

func (c *checker) checkExistingNetwork(existing ExistingNetwork) {
	const at path = "network.existing"
	c.checkID(at+".vpcId", existing.VPCID, "vpc")
	c.checkSubnets(at+".subnetIds", existing.SubnetIDs)
	c.checkSubnets(at+".publicSubnetIds", existing.PublicSubnetIDs)
	c.exclusive(at, "subnetIds", "subnetTags")
	for i, id := range existing.PublicSubnetIDs {
		if slices.Contains(existing.SubnetIDs, id) && c.known(at+".subnetIds") {
			c.fail(rules.DuplicateEntry, (at + ".publicSubnetIds").index(i), fmt.Sprintf("%q is listed as private and as public.", id), "keep it in one list.")
		}
	}
	if !c.ownCluster() {
		return // An existing cluster's VPC and subnets are read from it.
	}
	if c.known(at+".subnetIds", at+".subnetTags") {
		c.require(existing.VPCID != "" || slices.ContainsFunc(existing.SubnetIDs, isSubnetID), at+".vpcId", "add the VPC's ID.")
		c.require(len(existing.SubnetIDs)+len(existing.SubnetTags) > 0, at+".subnetIds", "name the private subnets, with `subnetIds` or `subnetTags`.")
	}
	if len(c.Cluster.SubnetIDs) == 0 && c.known("cluster.subnetIds") {
		c.checkTwoSubnets(at+".subnetIds", existing.SubnetIDs)
	}
}

// isSubnetID is false for a subnet that is named by its range.
func isSubnetID(name string) bool { return !strings.ContainsAny(name, "./:") }

func (c *checker) checkSubnets(at path, subnets []string) {
	c.each(at, subnets, func(at path, name string) {
		if isSubnetID(name) {
			c.checkID(at, name, "subnet")
			return
		}
		switch block, ok := c.parseRange(at, name); {
		case !ok:
		case !block.Addr().Is4():
			c.fail(rules.InvalidRange, at, "a subnet cannot be named by its IPv6 range.", "give its IPv4 range or its ID.")
		case c.newVPC():
			c.fail(rules.InvalidFormat, at, "a range names a subnet of a VPC that exists, and this stack makes its own.",
				"remove it, or name that VPC in `network.existing`.")
		}
	})
}

var endpointName = regexp.MustCompile(`^[a-z0-9]+([.-][a-z0-9]+)*$`)

func (c *checker) checkEndpointName(at path, name string) {
	if !endpointName.MatchString(name) || (strings.Contains(name, "amazonaws") && c.partition() != "") {
		c.fail(rules.InvalidFormat, at, fmt.Sprintf("%q is not the name of one of AWS's services in this region.", name),
			"write what follows the region in the service's name, such as sqs or ecr.api.")
	}
}
