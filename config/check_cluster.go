package config

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"time"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

var clusterName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$`)

func (c *checker) checkCluster() {
	cluster := c.Cluster
	if !clusterName.MatchString(cluster.Name) && c.known("cluster.name") {
		c.fail(rules.InvalidName, "cluster.name", fmt.Sprintf("EKS refuses the cluster name %q.", cluster.Name),
			"set `name` to up to 100 letters, digits, - and _, starting with a letter or digit.")
	}
	c.checkClusterVersion()
	c.checkProxy()
	c.checkARN("cluster.encryption.keyArn", cluster.Encryption.KeyARN, keyARN)
	if cluster.Existing {
		const why, fix = "the stack does not change an existing cluster", "remove it, and set it wherever that cluster is managed."
		c.inapplicable("cluster", why, fix, "support", "serviceCidr", "zonalShift", "subnetIds", "roleArn",
			"endpoint.allowFrom", "endpoint.publicCidrs", "logs", "encryption.deletionWindowDays")
		c.inapplicable("access", why, fix, "authenticationMode", "oidc")
		c.inapplicable("autoMode", why, fix, "enabled", "nodePools")
		return
	}
	c.checkServiceRange()
	c.checkARN("cluster.roleArn", cluster.RoleARN, roleARN)
	c.checkSubnets("cluster.subnetIds", cluster.SubnetIDs)
	c.checkTwoSubnets("cluster.subnetIds", cluster.SubnetIDs)
	c.checkSources("cluster.endpoint.allowFrom", cluster.Endpoint.AllowFrom, "the private endpoint")
	const vpcRules = 1
	c.checkRuleCount("cluster.endpoint.allowFrom", cluster.Endpoint.AllowFrom, vpcRules+len(c.HybridNodes.CIDRs()))
	c.checkPublicEndpoint()
	c.checkLogs()
	if cluster.Encryption.KeyARN != "" {
		c.inapplicable("cluster.encryption", "the stack never deletes a key that you supply", "remove it.", "deletionWindowDays")
	} else {
		c.between("cluster.encryption.deletionWindowDays", c.written.Cluster.Encryption.DeletionWindowDays, 7, 30)
	}
}

func (c *checker) checkProxy() {
	const at = "cluster.endpoint.proxyUrl"
	proxy, ok := c.parseURL(at, c.Cluster.Endpoint.ProxyURL, "http", "https", "socks5")
	if !ok {
		return
	}
	if _, hasPassword := proxy.User.Password(); hasPassword && (c.read.encrypted || !c.IsSecret("cluster")) {
		c.warn(rules.PlaintextSecret, at, "the URL holds a password, which goes into the kubeconfig in the clear.",
			"run `pulumi config set --secret --path keelson:"+at+"`.")
	}
}

func (c *checker) checkTwoSubnets(at path, ids []string) {
	if len(ids) == 1 && c.known(at) {
		c.fail(rules.ZoneCount, at, "a control plane needs subnets in two zones or more.", "add a subnet in another zone.")
	}
}

// versionsAhead is how far past the tables a version may be, so that nobody waits for a release of ours.
const versionsAhead = 2

// versionUsable reports whether other versions can be compared with the cluster's.
func (c *checker) versionUsable() bool {
	minor := c.Cluster.Version.Minor()
	return minor >= Version(versions.Oldest()).Minor() && minor <= Version(versions.Newest()).Minor()+versionsAhead
}

func (c *checker) checkClusterVersion() {
	const at = "cluster.version"
	version := c.Cluster.Version
	if version == "" {
		c.require(!c.ownCluster(), at, fmt.Sprintf("add a line such as `version: %q`.", versions.Recommended()))
		return
	}
	release, inTable := versions.Lookup(string(version))
	choices := fmt.Sprintf("use a version from %s to %s.", versions.Oldest(), versions.Newest())
	switch {
	case version.Minor() < Version(versions.Oldest()).Minor():
		c.fail(rules.UnsupportedVersion, at, fmt.Sprintf("EKS no longer offers Kubernetes %s.", version), choices)
	case !c.versionUsable():
		c.fail(rules.UnsupportedVersion, at, fmt.Sprintf("Kubernetes %s is too far past %s, the newest that this release knows.", version, versions.Newest()), choices)
	case !inTable:
		c.warn(rules.NewVersion, at, fmt.Sprintf("Kubernetes %s is newer than %s, the newest that this release knows.", version, versions.Newest()),
			"check that EKS offers it, and that the charts' versions support it.")
	case !c.now.Before(release.ExtendedEnds):
		c.warn(rules.StandardSupport, at, fmt.Sprintf("all support for Kubernetes %s ended on %s.", version, release.ExtendedEnds.Format(time.DateOnly)),
			"move to a newer version, one minor at a time.")
	case !c.now.Before(release.StandardEnds) && c.Cluster.Support == SupportStandard && c.ownCluster() && c.known("cluster.support"):
		c.warn(rules.StandardSupport, at, fmt.Sprintf("standard support for Kubernetes %s ended on %s, so EKS runs it only with extended support.",
			version, release.StandardEnds.Format(time.DateOnly)), "use a newer version, or set `support: extended`, which costs more.")
	}
}

func ranges(texts ...string) []netip.Prefix {
	prefixes := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		prefixes[i] = netip.MustParsePrefix(text)
	}
	return prefixes
}

var privateRanges = ranges("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")

func insideAny(inner netip.Prefix, outers []netip.Prefix) bool {
	return slices.ContainsFunc(outers, func(outer netip.Prefix) bool {
		return outer.Contains(inner.Addr()) && outer.Bits() <= inner.Bits()
	})
}

func (c *checker) checkServiceRange() {
	const at = "cluster.serviceCidr"
	text := c.Cluster.ServiceCIDR
	if text == "" {
		return
	}
	if c.Cluster.IPFamily == IPv6 {
		c.inapplicable("cluster", "EKS chooses the service range of an IPv6 cluster", "remove it.", "serviceCidr")
		return
	}
	services, ok := c.parseRange(at, text)
	if !ok {
		return
	}
	vpc, _ := netip.ParsePrefix(c.Network.CIDR)
	switch {
	case !insideAny(services, privateRanges) || services.Bits() < 12 || services.Bits() > 24:
		c.fail(rules.ServiceRange, at, fmt.Sprintf("EKS refuses the service range %q.", text),
			"use a /12 to /24 inside "+joined(privateRanges)+".")
	case c.newVPC() && c.known("network.cidr") && services.Overlaps(vpc):
		c.fail(rules.ServiceRange, at, fmt.Sprintf("the service range %q overlaps the VPC's, %q.", text, c.Network.CIDR),
			"use a range outside the VPC, or remove it and let EKS choose.")
	}
}

// documentationRanges get into configs from manuals, AWS's among them.
var documentationRanges = ranges("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24")

func (c *checker) checkPublicEndpoint() {
	const at = "cluster.endpoint.publicCidrs"
	allowed := c.Cluster.Endpoint.PublicCIDRs
	if len(allowed) > 40 {
		c.fail(rules.PublicEndpoint, at, fmt.Sprintf("there are %d ranges, and EKS takes 40.", len(allowed)), "merge some of them.")
	}
	c.each(at, allowed, func(at path, text string) {
		switch prefix, ok := c.parseRange(at, text); {
		case !ok:
		case insideAny(prefix, privateRanges):
			c.fail(rules.PublicEndpoint, at, fmt.Sprintf("EKS refuses the private range %q for the public endpoint.", text),
				"move it to `allowFrom`, or give the public address that it is seen from.")
		case insideAny(prefix, documentationRanges) || insideAny(prefix, unroutableRanges):
			c.warn(rules.PublicEndpoint, at, fmt.Sprintf("%q is reserved, so no caller has such an address, and EKS is reported to refuse it.", text),
				"give the public address that you are seen from.")
		case prefix.Addr().Is6() && c.Cluster.IPFamily == IPv4 && c.known("cluster.ipFamily"):
			c.fail(rules.PublicEndpoint, at, "an IPv4 cluster's public endpoint takes no IPv6 range.", "remove it.")
		default:
			c.checkNotEveryone(at, prefix, "the public endpoint")
		}
	})
}

var retentionPeriods = []int{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}

func (c *checker) checkLogs() {
	const at = "cluster.logs.retentionDays"
	distinct(c, "cluster.logs.types", c.Cluster.Logs.Types)
	days := c.written.Cluster.Logs.RetentionDays
	if i, allowed := slices.BinarySearch(retentionPeriods, days); c.given(at) && !allowed {
		c.fail(rules.LogRetention, at, fmt.Sprintf("CloudWatch cannot keep logs for %d days.", days),
			"use a period that it allows. The nearest: "+joined(retentionPeriods[max(0, i-1):min(i+1, len(retentionPeriods))])+".")
	}
}

func (c *checker) checkAutoMode() {
	c.each("autoMode.nodePools", c.AutoMode.NodePools, func(at path, pool string) {
		if pool != generalPurposePool && pool != systemPool {
			c.fail(rules.InvalidValue, at, fmt.Sprintf("Auto Mode has no built-in pool %q.", pool), "use general-purpose, system or both.")
		}
	})
}
