package convert

import (
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/spelling"
)

// controller is one that Keelson installs with its own role, in place of one of eksctl's well-known policies.
type controller struct {
	section, name string
	// policy is its key under wellKnownPolicies, and addonPolicies are its keys under withAddonPolicies.
	policy        string
	addonPolicies []string
	// hints are parts of the names that people give its service account.
	hints []string
}

var controllers = []controller{
	{"charts", catalog.ClusterAutoscaler, "autoScaler", []string{"autoScaler"}, []string{"autoscaler"}},
	{
		"charts", catalog.LoadBalancerController, "awsLoadBalancerController",
		[]string{"awsLoadBalancerController", "albIngress"}, []string{"loadbalancer", "alb", "lbc"},
	},
	{"addons", catalog.EBSCSI, "ebsCSIController", []string{"ebs"}, []string{"ebscsi"}},
	{"addons", catalog.EFSCSI, "efsCSIController", []string{"efs"}, []string{"efscsi"}},
	{"addons", catalog.CloudWatch, "", []string{"cloudWatch"}, nil},
}

func (c *converter) install(section, name string) *slot {
	entry := c.out.at(section, name)
	entry.at("enabled").setSwitch(true)
	return entry
}

// controllerOf returns the chart or add-on that a grant is meant for, if there is one.
func (c *converter) controllerOf(g grant) *slot {
	for name, addon := range catalog.Addons() {
		installed := addon.Default || c.out.at("addons", name).isSet()
		if installed && addon.NeedsRole && addon.Namespace == g.namespaceName() && addon.ServiceAccount == g.name.word() {
			return c.install("addons", name)
		}
	}
	for _, known := range controllers {
		named := slices.ContainsFunc(known.hints, func(hint string) bool { return strings.Contains(spelling.Fold(g.name.word()), hint) })
		// A chart's role takes no more policies.
		fits := known.section == "addons" || g.policyARNs == nil && g.policy == nil
		if named && fits && g.wellKnown.get(known.policy).on() {
			return c.install(known.section, known.name)
		}
	}
	return nil
}

// wellKnownPolicies gives an identity, add-on or chart the rights that eksctl knows by name.
func (c *converter) wellKnownPolicies(policies *node, to *slot) {
	for _, known := range controllers {
		if known.policy == "" {
			continue
		}
		switch policy := policies.get(known.policy); {
		case !policy.on():
		case to == c.out.at(known.section, known.name):
			policy.settle(Carried, to, "")
		case known.section == "addons":
			c.attach(policy, to, catalog.Addons()[known.name].ManagedPolicies[0])
		default:
			policy.drop("Keelson gives these rights only to its own " + known.name + " chart. " +
				"Turn that on, or write them into this role's policy.")
		}
	}
	if policy := policies.get("imageBuilder"); policy.on() {
		c.attach(policy, to, imageBuilderPolicy)
	}
	for _, name := range []string{"certManager", "externalDNS"} {
		switch policy := policies.get(name); {
		case !policy.on():
		case name == "externalDNS" && to == c.out.at("addons", catalog.ExternalDNS):
			policy.drop("Keelson limits external-dns to named zones. List them under " + to.at("hostedZoneIds").path + ".")
		default:
			c.route53(name, to.at("policy"))
			policy.wrote(to.at("policy"), true, "")
		}
	}
}

const imageBuilderPolicy = "AmazonEC2ContainerRegistryPowerUser"

func (c *converter) attach(policy *node, to *slot, name string) {
	to.at("policyArns").add(c.managedPolicy(name))
	policy.wrote(to.at("policyArns"), true, "")
}

func (c *converter) managedPolicy(name string) string {
	return "arn:" + c.partition() + ":iam::aws:policy/" + name
}

// route53 writes out what cert-manager or external-dns needs. The eksctl file names no zones, so it covers all.
func (c *converter) route53(user string, policy *slot) {
	policy.at("Version").set("2012-10-17")
	if slices.ContainsFunc(policy.at("Statement").children, func(s *slot) bool { return s.at("Sid").text() == user+"Records" }) {
		return
	}
	allow := func(id, resource string, actions ...string) {
		statement := policy.at("Statement").item()
		statement.at("Sid").set(user + id)
		statement.at("Effect").set("Allow")
		statement.at("Action").add(actions...)
		statement.at("Resource").set(resource)
	}
	arn := "arn:" + c.partition() + ":route53:::"
	policy.comment = "every hosted zone, as with eksctl. Narrow hostedzone/* to your own."
	allow("Records", arn+"hostedzone/*", "route53:ChangeResourceRecordSets", "route53:ListResourceRecordSets")
	if user == "certManager" {
		allow("Changes", arn+"change/*", "route53:GetChange")
		allow("Zones", "*", "route53:ListHostedZonesByName")
	} else {
		allow("Zones", "*", "route53:ListHostedZones", "route53:ListTagsForResource", "route53:ListTagsForResources")
	}
}

// addonPolicies moves rights off a group's role, to the software that they were for.
func (c *converter) addonPolicies(policies *node, group *slot) {
	const ownRole = "in place of rights on the nodes' role, Keelson installs this with a role of its own. Do not install it again."
	for _, known := range controllers {
		for _, key := range known.addonPolicies {
			if policy := policies.get(key); policy.on() {
				policy.wrote(c.install(known.section, known.name), true, ownRole)
			}
		}
	}
	if policy := policies.get("fsx"); policy.on() {
		driver := c.install("addons", fsxDriver)
		c.knownServiceAccount(driver)
		driver.at("policyArns").add(c.managedPolicy("AmazonFSxFullAccess"))
		policy.wrote(driver, true, ownRole)
	}
	for _, user := range []struct{ key, name string }{{"certManager", "cert-manager"}, {"externalDNS", catalog.ExternalDNS}} {
		if policy := policies.get(user.key); policy.on() {
			c.dnsIdentity(policy, user.key, user.name)
		}
	}
	for _, onNodes := range []struct{ key, name string }{{"imageBuilder", imageBuilderPolicy}, {"xRay", "AWSXRayDaemonWriteAccess"}} {
		if policy := policies.get(onNodes.key); policy.on() {
			c.attach(policy, group, onNodes.name)
		}
	}
	const appMesh = "Keelson has no policy for App Mesh. Give its controller an identity with the rights that it needs."
	policies.dropKeys(map[string]string{"appMesh": appMesh, "appMeshPreview": appMesh})
}

func (c *converter) dnsIdentity(policy *node, key, name string) {
	why := "the rights move from the nodes' role to this service account. Install " + name + " under this name and namespace."
	if name == catalog.ExternalDNS {
		if addon := c.out.at("addons", name); addon.isSet() {
			policy.wrote(addon, true, "the add-on gets a role of its own, for the zones under hostedZoneIds.")
			return
		}
		why += " Or replace this entry with addons.external-dns, which needs your hostedZoneIds."
	}
	identity := c.identity(name, name)
	c.route53(key, identity.at("policy"))
	policy.wrote(identity, true, why)
}
