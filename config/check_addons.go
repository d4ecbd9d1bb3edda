package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/versions"
)

var (
	addonName    = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$`)
	addonVersion = regexp.MustCompile(`^v[0-9]+\.([0-9]+)\.[0-9]+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`)
	hostedZoneID = regexp.MustCompile(`^Z[A-Z0-9]{1,31}$`)
)

// enabledKnown reports whether an add-on or chart is surely on or off as loaded.
func (c *checker) enabledKnown(section path, name string) bool {
	return c.known(section.key(name) + ".enabled")
}

// workloadKnown reports whether an add-on or chart is surely on, and surely in the namespace that it seems to be.
func (c *checker) workloadKnown(w workload) bool {
	return c.known(w.at+".enabled", w.at+".namespace", w.at+".serviceAccount") && (c.given(w.at) || c.computeKnown())
}

func (c *checker) checkAddons() {
	for name, addon := range sorted(c.Addons) {
		at := path("addons").key(name)
		if !addonName.MatchString(name) {
			c.fail(rules.InvalidName, at, fmt.Sprintf("no add-on can be called %q.", name), "use its name from `aws eks describe-addon-versions`.")
			continue
		}
		c.checkSpelling(at, name, slices.Sorted(maps.Keys(knownAddons)))
		switch {
		case c.read.unread.covers(at + ".enabled"):
		case On(addon.Enabled):
			c.checkAddonVersion(at+".version", name, addon.Version)
			c.checkAddonRole(at, name, addon)
			c.checkAddonKeys(at, name, addon)
			c.checkAddonCompute(at, name)
		case c.ownCluster() && c.computeKnown():
			c.checkEssential(at+".enabled", name)
		}
	}
}

// checkSpelling warns of a name that is one slip away from a known one, whose settings it would not change.
func (c *checker) checkSpelling(at path, name string, known []string) {
	if nearest, slip := spelling.Slip(name, known); slip {
		c.warn(rules.MisspeltName, at, fmt.Sprintf("%q is not the built-in %s, so nothing here applies to that.", name, nearest), "write `"+nearest+"` if you mean it.")
	}
}

func (c *checker) checkAddonVersion(at path, name, version string) {
	parts := addonVersion.FindStringSubmatch(version)
	switch {
	case version == "":
	case parts == nil:
		c.fail(rules.AddonVersion, at, fmt.Sprintf("%q is not an add-on's version.", version), "write it as in v1.13.2-eksbuild.1, or remove it for EKS's default.")
	case name == catalog.KubeProxy && c.versionUsable():
		if minor, _ := strconv.Atoi(parts[1]); !versions.WithinSkew(string(c.Cluster.Version), versions.Name(minor)) {
			c.fail(rules.AddonVersion, at, fmt.Sprintf("kube-proxy %q does not suit a cluster on %s.", version, c.Cluster.Version),
				fmt.Sprintf("pin a v%s version, or remove the pin.", c.Cluster.Version))
		}
	}
}

func (c *checker) checkAddonRole(at path, name string, addon Addon) {
	known, isKnown := knownAddons[name]
	c.checkPolicies(at, addon.PolicyARNs, addon.Policy, len(known.ManagedPolicies))
	if c.read.unread.covers(at+".policyArns") || c.read.unread.covers(at+".policy") {
		return
	}
	switch {
	case !c.addonWorkload(name).NeedsRole:
		c.inapplicable(at, "this add-on gets no role", "remove it, or give it `policyArns`.", "via", "serviceAccount", "namespace")
	case !isKnown:
		c.checkNamespace(at+".namespace", addon.Namespace, "")
		if c.require(addon.ServiceAccount != "", at+".serviceAccount", "name the service account that gets the role.") {
			c.checkKubernetesName(at+".serviceAccount", addon.ServiceAccount, 253)
		}
	case known.ServiceAccount == "":
		c.inapplicable(at, "this add-on has no service account, and uses the node's role", "remove it.", "policyArns", "policy")
	default:
		if addon.ServiceAccount != known.ServiceAccount {
			c.inapplicable(at, "this add-on's service account is always "+known.ServiceAccount, "remove it.", "serviceAccount")
		}
		if addon.Namespace != known.Namespace {
			c.inapplicable(at, "this add-on is always in "+known.Namespace, "remove it.", "namespace")
		}
	}
}

func (c *checker) checkAddonKeys(at path, name string, addon Addon) {
	if name != catalog.EBSCSI {
		c.inapplicable(at, "it is for aws-ebs-csi-driver only", "remove it.", "defaultStorageClass")
	}
	if name != catalog.ExternalDNS {
		c.inapplicable(at, "it is for external-dns only", "remove it.", "hostedZoneIds")
		return
	}
	c.require(len(addon.HostedZoneIDs) > 0, at+".hostedZoneIds", "list the Route 53 zones that it may change.")
	c.each(at+".hostedZoneIds", addon.HostedZoneIDs, func(at path, id string) {
		if !hostedZoneID.MatchString(id) {
			c.fail(rules.InvalidFormat, at, fmt.Sprintf("%q is not a hosted zone's ID.", id), "write it as in Z0123456789ABCDEFGHIJ, with no /hostedzone/.")
		}
	})
}

func (c *checker) checkAddonCompute(at path, name string) {
	known := knownAddons[name]
	switch {
	case !c.ownCluster() || !c.computeKnown() || c.hasEC2Nodes():
	case known.InAutoMode && c.autoModeAlone():
		c.warn(rules.AutoModeOverlap, at, "Auto Mode does this add-on's job on its own nodes, and the cluster has no others.", "remove the add-on.")
	case !c.hasNodesFor(known) && !On(c.AutoMode.Enabled) && len(c.FargateProfiles) > 0:
		c.fail(rules.NotApplicable, at, "this would have no effect: the add-on runs on EC2 nodes, and the cluster has only Fargate.", "remove it, or add a node group.")
	}
}

// checkEssential looks at an add-on that is switched off.
func (c *checker) checkEssential(at path, name string) {
	managed := false
	for _, group := range c.NodeGroups {
		managed = managed || (group.Kind == Managed && *group.Size.Desired > 0)
	}
	const fix = "leave it on, unless something outside this stack does its job."
	switch {
	case name == catalog.VPCCNI && managed:
		c.fail(rules.EssentialAddon, at, "without a network plugin nodes never turn ready, and EKS fails a managed group before any chart is installed.",
			"leave it on, or waive this rule if the cluster has another plugin already.")
	case (name == catalog.VPCCNI || name == catalog.KubeProxy) && c.hasNodesFor(knownAddons[name]):
		c.warn(rules.EssentialAddon, at, "without "+name+", pods on the nodes cannot reach services.", fix)
	case name == catalog.CoreDNS && !c.autoModeAlone():
		c.warn(rules.EssentialAddon, at, "without CoreDNS, pods cannot look up names.", fix)
	}
}
