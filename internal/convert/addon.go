package convert

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/keelson/keelson/internal/catalog"
)

const fsxDriver = "aws-fsx-csi-driver"

func (c *converter) addons() {
	for _, addon := range c.in.get("addons").items() {
		c.addon(addon)
	}
	settings := c.in.get("addonsConfig")
	settings.get("autoApplyPodIdentityAssociations").always(Changed, "the add-ons that Keelson knows get their roles through pod identity.")
	if off := settings.get("disableDefaultAddons"); off.on() {
		for _, name := range []string{catalog.VPCCNI, catalog.KubeProxy, catalog.CoreDNS} {
			c.out.at("addons", name, "enabled").setSwitch(false) // one that the file lists stays on
		}
		c.out.at("charts", catalog.MetricsServer, "enabled").setSwitch(false)
		off.settle(Carried, c.out.at("addons"), "")
	}
}

func (c *converter) addon(addon *node) {
	name := addon.get("name")
	if name.word() == "" {
		addon.drop("this add-on has no name. Give it one.")
		return
	}
	to := c.install("addons", strings.ToLower(name.word()))
	name.settle(Carried, to, "")
	c.addonVersion(addon.get("version"), to.at("version"))
	c.addonValues(addon.get("configurationValues"), to.at("values"))

	c.boundary(addon.get("permissionsBoundary"))
	c.rights(grant{policyARNs: addon.get("attachPolicyARNs"), policy: addon.get("attachPolicy"), wellKnown: addon.get("wellKnownPolicies")}, to)
	for i, association := range addon.get("podIdentityAssociations").items() {
		if i > 0 {
			association.drop("an add-on has one role. Put this service account under keelson:identities.")
			continue
		}
		c.addonAssociation(association, to)
	}
	if to.at("policyArns").isSet() || to.at("policy").isSet() {
		c.knownServiceAccount(to)
	}

	known, isKnown := catalog.Addons()[to.key]
	const ownRole = "Keelson makes the add-on's role. Give the rights that it needs as its policyArns."
	addon.get("serviceAccountRoleARN").drop("this role trusts the old cluster's OIDC issuer. " + ownRole)
	if defaults := addon.get("useDefaultPodIdentityAssociations"); !isKnown && defaults.on() {
		defaults.drop("Keelson does not know this add-on's rights. Give its serviceAccount and policyArns.")
	} else if known.NeedsRole {
		defaults.always(Changed, "this add-on always gets a role of its own.")
	} else if defaults.on() {
		defaults.same("this add-on needs no role.")
	}

	switch conflicts := addon.get("resolveConflicts"); conflicts.oneOf("overwrite", "preserve", "none") {
	case "overwrite":
		conflicts.same("the stack's values win over edits made in the cluster.")
	case "preserve", "none":
		conflicts.drop("the stack's values win over edits made in the cluster. Put those that you want to keep under " + to.at("values").path + ".")
	}
	const filter = "this only narrows eksctl's search for the add-on; Keelson takes it by name."
	for _, key := range []string{"publishers", "types", "owners"} {
		for _, item := range addon.get(key).items() {
			item.differs(filter)
		}
	}
	addon.dropKeys(map[string]string{
		"tags":            noOwnTags,
		"namespaceConfig": "the AWS provider that Keelson uses installs an add-on in its usual namespace. Use its chart for another.",
	})
}

var fullAddonVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+-eksbuild\.\d+$`)

func (c *converter) addonVersion(version *node, to *slot) {
	const instead = "The add-on gets EKS's default for the cluster's version, and keeps it until that changes."
	switch written := version.word(); {
	case written == "":
	case !fullAddonVersion.MatchString(written):
		version.differs(fmt.Sprintf("%q is not one fixed version. %s", written, instead))
	case !c.versionKept:
		version.differs(fmt.Sprintf("%s was chosen for another Kubernetes version. %s", written, instead))
	default:
		version.wrote(to, to.set("v"+strings.TrimPrefix(written, "v")), "")
	}
}

// addonValues carries values that eksctl takes as JSON or YAML inside a string.
func (c *converter) addonValues(values *node, to *slot) {
	if !values.scalar() {
		values.carryDocument(to)
		return
	}
	document, err := c.embedded(values.text())
	if err != nil {
		values.drop(fmt.Sprintf("these values cannot be read (%v). Mend them, and put them under %s.", err, to.path))
		return
	}
	values.wrote(to, to.merge(document), "")
}

func (c *converter) addonAssociation(association *node, to *slot) {
	namespace, name := association.get("namespace"), association.get("serviceAccountName")
	if known, isKnown := catalog.Addons()[to.key]; !isKnown {
		namespace.carry(to.at("namespace"))
		name.carry(to.at("serviceAccount"))
	} else if name.word() == known.ServiceAccount && (namespace == nil || namespace.word() == known.Namespace) {
		namespace.same("this is the add-on's namespace.")
		name.same("this is the add-on's service account.")
	} else {
		association.drop("this is not the service account that gets the add-on's role. Put it under keelson:identities.")
		return
	}
	c.rights(grant{
		policyARNs: association.get("permissionPolicyARNs"), policy: association.get("permissionPolicy"),
		wellKnown: association.get("wellKnownPolicies"),
	}, to)
	association.get("roleARN").drop("Keelson makes the add-on's role. Give the rights that it needs as its policyArns.")
	c.associationOptions(association)
}

// knownServiceAccount names the service account of an add-on that eksctl asks EKS about, and Keelson must be told.
func (c *converter) knownServiceAccount(addon *slot) {
	accounts := map[string]string{fsxDriver: "fsx-csi-controller-sa", "aws-mountpoint-s3-csi-driver": "s3-csi-driver-sa"}
	if account, known := accounts[addon.key]; known {
		addon.at("serviceAccount").set(account)
	}
}

// defaultCharts settles the two charts that Keelson installs unasked. It runs last.
func (c *converter) defaultCharts() {
	metrics, autoscaler := c.out.at("charts", catalog.MetricsServer, "enabled"), c.out.at("charts", catalog.ClusterAutoscaler, "enabled")
	hasGroups := c.out.at("nodeGroups").isSet()
	if c.isolated && !metrics.isSet() {
		c.install("addons", catalog.MetricsServer)
	}
	if c.out.at("addons", catalog.MetricsServer).isSet() && metrics.setSwitch(false) {
		metrics.comment = "the EKS add-on runs in its place."
	}
	if !metrics.isSet() {
		c.differentDefault("metrics-server comes from its Helm chart, which needs a route to the API; eksctl uses the EKS add-on.",
			restore(metrics, "false"), restore(c.out.at("addons", catalog.MetricsServer, "enabled"), "true"))
	}

	switch {
	case autoscaler.isSet() || !hasGroups || c.out.at("karpenter").isSet():
	case c.ownAutoscaler:
		autoscaler.setSwitch(false)
		autoscaler.comment = "your own cluster-autoscaler has this service account, under identities."
	case c.isolated:
		autoscaler.setSwitch(false)
		autoscaler.comment = "with no way out it needs keelson:mirror, and eksctl installs none."
	default:
		c.differentDefault("Keelson installs cluster-autoscaler, which moves each group between its min and max; eksctl installs none.",
			restore(autoscaler, "false"))
	}
}
