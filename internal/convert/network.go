package convert

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/spelling"
)

const (
	keelsonCIDR = "10.0.0.0/16"
	eksctlCIDR  = "192.168.0.0/16"
	anywhere    = "0.0.0.0/0"
)

// subnet is one that exists. Node groups can name it by its key under vpc.subnets.
type subnet struct {
	// id is its ID, or else its range.
	id     string
	public bool
}

func (c *converter) network() {
	vpc, private := c.in.get("vpc"), c.in.get("privateCluster")
	isolated := private.get("enabled").on()
	if c.namesExistingVPC(vpc) {
		c.existingVPC(vpc)
		if isolated {
			private.get("enabled").differs("the API is private, but Keelson adds no VPC endpoints to a VPC that exists. " +
				"The preview names those that are missing.")
		}
		private.get("skipEndpointCreation").always(Changed, "Keelson adds no VPC endpoints to a VPC that exists.")
	} else {
		c.newVPC(vpc, isolated)
		if private.get("skipEndpointCreation").on() {
			private.get("skipEndpointCreation").drop("a new VPC with no way out needs its endpoints. Use network.existing to bring your own.")
		}
	}
	c.isolated = isolated
	private.get("additionalEndpointServices").carryList(c.out.at("network", "endpoints"))
	c.endpoint(vpc, isolated)

	vpc.get("controlPlaneOnPrivateSubnets").always(Changed, "Keelson keeps the control plane on private subnets.")
	vpc.get("manageSharedNodeSecurityGroupRules").always(Changed,
		"all nodes are in the security group that EKS makes, so no rules between groups are needed.")
	const ownGroup = "the control plane gets a security group of Keelson's. List who may reach it under cluster.endpoint.allowFrom."
	const ownRange = "a new VPC gets a range from Amazon's pool. Use network.existing for a VPC with your own."
	vpc.dropKeys(map[string]string{
		"securityGroup":                ownGroup,
		"controlPlaneSecurityGroupIDs": ownGroup,
		"controlPlaneEgressMode":       providerLacks,
		"ipv6Cidr":                     ownRange,
		"ipv6Pool":                     ownRange,
		"extraIPv6CIDRs":               "list the ranges that may reach the API under cluster.endpoint.allowFrom.",
	})
}

func (c *converter) namesExistingVPC(vpc *node) bool {
	for _, scope := range []string{"private", "public"} {
		for _, entry := range vpc.get("subnets").get(scope).entries() {
			if !entry.empty() && entry.get("id") != nil {
				return true
			}
		}
	}
	return vpc.get("id") != nil
}

// needsOtherRange reports whether Keelson's default range, or the service range that it leads to, is taken.
func (c *converter) needsOtherRange() bool {
	services, hybrid := c.out.at("cluster", "serviceCidr").text(), c.out.at("hybridNodes")
	return layout.Clashes(netip.MustParsePrefix(keelsonCIDR), services, slices.Concat(hybrid.at("nodeCidrs").words(), hybrid.at("podCidrs").words()))
}

func (c *converter) newVPC(vpc *node, isolated bool) {
	network := c.out.at("network")
	vpc.get("cidr").carry(network.at("cidr"))
	if cidr := network.at("cidr"); !cidr.isSet() {
		if c.needsOtherRange() {
			cidr.set(eksctlCIDR)
			cidr.comment = "eksctl's default, as Keelson's would clash with another range of this cluster."
		} else {
			c.differentDefault("The VPC's range is "+keelsonCIDR+", so it can be peered with eksctl's.", restore(cidr, eksctlCIDR))
		}
	}
	c.vpcRanges = []string{keelsonCIDR}
	if cidr := network.at("cidr"); cidr.isSet() {
		c.vpcRanges = []string{cidr.text()}
	}

	c.in.get("availabilityZones").carryList(network.at("zones"))
	c.in.get("localZones").carryList(network.at("localZones"))
	vpc.get("hostnameType").translate(network.at("hostnameType"),
		map[string]string{"ip-name": string(config.HostnameIP), "resource-name": string(config.HostnameResource)})
	if dualStack := vpc.get("autoAllocateIPv6"); dualStack.on() {
		dualStack.carrySwitch(network.at("dualStack"))
	}
	vpc.get("subnets").drop("Keelson lays out a new VPC's subnets itself. Give network.cidr and network.zones, or use network.existing.")
	vpc.get("controlPlaneSubnetIDs").drop("subnet IDs need a VPC that exists, and the file names none. Set network.existing and cluster.subnetIds.")

	egress, gateway := network.at("egress"), vpc.get("nat").get("gateway")
	switch chosen := gateway.oneOf("HighlyAvailable", "Single", "Disable"); {
	case isolated:
		c.in.get("privateCluster").get("enabled").wrote(egress, egress.set(string(config.EgressNone)), "")
		if chosen == "Disable" {
			gateway.wrote(egress, true, "")
		} else {
			gateway.differs("a private cluster has no NAT gateway.")
		}
	case chosen == "Disable":
		gateway.wrote(egress, egress.set(string(config.EgressNATSingle)),
			"one NAT gateway in place of none: Keelson's nodes are private, and need a way out. For none, use egress: none with a mirror.")
	case chosen != "":
		gateway.translate(egress, map[string]string{"HighlyAvailable": string(config.EgressNATPerZone), "Single": string(config.EgressNATSingle)})
	default:
		c.differentDefault("Keelson makes a NAT gateway in each zone; eksctl makes one.", restore(egress, string(config.EgressNATSingle)))
	}
}

func (c *converter) existingVPC(vpc *node) {
	const fromAccount = "Keelson reads this from the account."
	existing := c.out.at("network", "existing")
	vpc.get("id").carry(existing.at("vpcId"))
	vpc.get("controlPlaneSubnetIDs").carryList(c.out.at("cluster", "subnetIds"))
	c.vpcRanges = []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"}
	if cidr := vpc.get("cidr"); cidr.word() != "" {
		c.vpcRanges = []string{cidr.word()}
		cidr.differs(fromAccount)
	}
	vpc.get("nat").get("gateway").differs("a VPC that exists keeps its own routes, with eksctl as with Keelson.")
	const ownSubnets = "in a VPC that exists, the subnets decide this. Remove it."
	c.in.dropKeys(map[string]string{"availabilityZones": ownSubnets, "localZones": ownSubnets})
	vpc.dropKeys(map[string]string{"autoAllocateIPv6": ownSubnets})
	if hostnames := vpc.get("hostnameType"); spelling.Fold(hostnames.word()) == "ipname" {
		hostnames.same("this is a subnet's default.")
	} else {
		hostnames.drop(ownSubnets)
	}

	for _, scope := range []struct{ name, key string }{{"private", "subnetIds"}, {"public", "publicSubnetIds"}} {
		for _, entry := range vpc.get("subnets").get(scope.name).entries() {
			entry.known = true
			name := cmp.Or(entry.get("id"), entry.get("cidr"))
			if name.word() == "" {
				entry.drop("Keelson finds subnets by ID, range or tag, not by zone. Add its ID to " + existing.at(scope.key).path + ".")
				continue
			}
			name.carryList(existing.at(scope.key))
			entry.get("az").differs(fromAccount)
			if cidr := entry.get("cidr"); cidr != name {
				cidr.differs(fromAccount)
			}
			found := subnet{id: name.word(), public: scope.name == "public"}
			c.subnets[entry.key], c.subnets[found.id] = found, found
		}
	}
	c.differentDefault("Keelson puts the load balancer role tags on the subnets.", restore(existing.at("roleTags"), "false"))
}

// subnetIDs carries subnets that are given by ID or by name, and reports whether any is public.
func (c *converter) subnetIDs(subnets *node, to *slot) (public bool) {
	for _, item := range subnets.items() {
		found, named := c.subnets[item.word()]
		switch {
		case named:
			to.add(found.id)
			item.wrote(to, true, "")
			public = public || found.public
		case strings.HasPrefix(item.word(), "subnet-"):
			item.carryList(to)
		default:
			item.drop("this subnet has no ID or range under vpc.subnets. Add its ID to " + to.path + ".")
		}
	}
	return public
}

func (c *converter) endpoint(vpc *node, isolated bool) {
	endpoint := c.out.at("cluster", "endpoint")
	to, ranges := endpoint.at("publicCidrs"), vpc.get("publicAccessCIDRs")
	access := vpc.get("clusterEndpoints")
	access.get("privateAccess").always(Changed, "the private endpoint is always on, as private nodes join through it.")
	vpc.get("extraCIDRs").carryList(endpoint.at("allowFrom"))

	public := access.get("publicAccess")
	open, stated := public.boolean()
	switch {
	case stated && !open || !stated && isolated:
		public.same("the public endpoint is off.")
		ranges.drop("the public endpoint is off, so these ranges do nothing. Under " + to.path + " they would turn it on.")
	case ranges != nil:
		ranges.carryList(to)
		public.wrote(to, true, "")
	case open:
		to.add(anywhere)
		to.comment = "open to the whole internet, as the eksctl file asks. Narrow it to your own ranges."
		public.wrote(to, true, "")
	default:
		c.differentDefault("The API is private; eksctl opens it to the internet. Reach it from the VPC or with `keelson tunnel`.",
			restore(to, "["+anywhere+"]"))
	}
}
