package convert

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
)

func (c *converter) access() {
	access, settings := c.out.at("access"), c.in.get("accessConfig")
	to := access.at("authenticationMode")
	mode, both := settings.get("authenticationMode"), string(config.AuthenticationAPIAndConfigMap)
	switch mode.oneOf("API", "API_AND_CONFIG_MAP", "CONFIG_MAP") {
	case "API":
		mode.wrote(to, to.set(string(config.AuthenticationAPI)), "")
	case "API_AND_CONFIG_MAP":
		mode.wrote(to, to.set(both), "")
	case "CONFIG_MAP":
		mode.wrote(to, to.set(both), "the aws-auth ConfigMap still works, but Keelson needs access entries too.")
	default:
		c.differentDefault("Only access entries give access; eksctl also reads the aws-auth ConfigMap.", restore(to, both))
	}

	const noCreator = "whoever creates the cluster gets no access by that. Name those who may assume the admin role."
	creator := settings.get("bootstrapClusterCreatorAdminPermissions")
	if creator.on() {
		creator.differs(noCreator)
	}
	if value, stated := creator.boolean(); value || !stated {
		c.differentDefault("Unlike with eksctl, "+noCreator, restore(access.at("admins"), "[role/YOUR-ROLE]"))
	}

	for _, entry := range settings.get("accessEntries").items() {
		c.accessEntry(entry)
	}
	for _, mapping := range c.in.get("iamIdentityMappings").items() {
		c.identityMapping(mapping)
	}
	for i, provider := range c.in.get("identityProviders").items() {
		if i > 0 {
			provider.drop("a cluster can have one identity provider. Choose which to keep under access.oidc.")
			continue
		}
		c.identityProvider(provider)
	}
}

// principal returns the one entry that EKS allows a principal.
func (c *converter) principal(arn *node) *slot {
	entry := c.out.at("access", "entries").entryFor(arn.word(), path.Base(arn.word()))
	arn.carry(entry.at("principalArn"))
	return entry
}

var accessPolicies = map[string]string{
	"AmazonEKSClusterAdminPolicy": "cluster-admin",
	"AmazonEKSAdminPolicy":        "admin",
	"AmazonEKSEditPolicy":         "edit",
	"AmazonEKSViewPolicy":         "view",
	"AmazonEKSAdminViewPolicy":    "admin-view",
}

var entryTypes = map[string]string{
	"STANDARD":     string(config.EntryStandard),
	"EC2_LINUX":    string(config.EntryEC2Linux),
	"EC2_WINDOWS":  string(config.EntryEC2Windows),
	"HYBRID_LINUX": string(config.EntryHybridLinux),
}

func (c *converter) accessEntry(entry *node) {
	kind := entry.get("type")
	if kind != nil && kind.oneOf(slices.Sorted(maps.Keys(entryTypes))...) == "" {
		entry.drop("Keelson makes no access entries of this type. Make it with `aws eks create-access-entry`.")
		return
	}
	to := c.principal(entry.get("principalARN"))
	kind.translate(to.at("type"), entryTypes)
	entry.get("kubernetesUsername").carry(to.at("username"))
	entry.get("kubernetesGroups").carryList(to.at("groups"))

	for _, policy := range entry.get("accessPolicies").items() {
		arn, scope := policy.get("policyARN"), policy.get("accessScope")
		kind, namespaces := scope.get("type"), scope.get("namespaces")
		// A scope that is not understood must not become the whole cluster.
		chosen := kind.oneOf("cluster", "namespace")
		if chosen != "cluster" && !slices.ContainsFunc(namespaces.words(), func(name string) bool { return name != "" }) {
			policy.drop("the policy's scope is neither the cluster nor a list of namespaces. Add it to " + to.at("policies").path + ".")
			continue
		}
		item := to.at("policies").item()
		if name, short := accessPolicies[path.Base(arn.word())]; short {
			arn.wrote(item.at("name"), item.at("name").set(name), "")
		} else {
			arn.carry(item.at("name"))
		}
		kind.wrote(item, true, "")
		if chosen != "cluster" {
			namespaces.carryList(item.at("namespaces"))
		}
	}
}

func (c *converter) identityMapping(mapping *node) {
	switch {
	case mapping.get("account") != nil:
		mapping.drop("an access entry names one principal, not an account. List its roles under access.entries.")
		return
	case mapping.get("serviceName") != nil:
		mapping.drop("Keelson does not set up access for AWS services. EMR on EKS makes its own access entry when you create a virtual cluster.")
		return
	}
	to, groups := c.principal(mapping.get("arn")), mapping.get("groups")
	mapping.get("noDuplicateARNs").always(Changed, "a principal has one access entry.")

	if slices.Contains(groups.words(), "system:nodes") {
		const why = "a role for nodes gets an entry of this type, from which EKS sets the user name and groups."
		const windowsGroup = "eks:kube-proxy-windows"
		kind, wanted := to.at("type"), string(config.EntryEC2Linux)
		if slices.Contains(groups.words(), windowsGroup) {
			wanted = string(config.EntryEC2Windows)
		}
		mapping.get("username").wrote(kind, kind.set(wanted), why)
		for _, group := range groups.items() {
			if slices.Contains([]string{"system:nodes", "system:bootstrappers", windowsGroup}, group.word()) {
				group.wrote(kind, kind.set(wanted), why)
			} else {
				group.drop("an entry for nodes cannot have more groups. Bind your role to system:nodes.")
			}
		}
		return
	}

	mapping.get("username").carry(to.at("username"))
	for _, group := range groups.items() {
		switch name := group.word(); {
		case name == "system:masters":
			policies := to.at("policies")
			isAdmin := func(policy *slot) bool {
				return policy.at("name").text() == "cluster-admin" && !policy.at("namespaces").isSet()
			}
			if !slices.ContainsFunc(policies.children, isAdmin) {
				policies.item().at("name").set("cluster-admin")
			}
			group.wrote(policies, true, "cluster-admin stands for system:masters, a group that access entries refuse.")
		case strings.HasPrefix(name, "system:"):
			group.drop("access entries refuse groups that start with system:. Bind its roles to a group of your own.")
		default:
			group.carryList(to.at("groups"))
		}
	}
}

func (c *converter) identityProvider(provider *node) {
	to := c.out.at("access", "oidc")
	if kind := provider.get("type"); kind.oneOf("oidc") != "" {
		kind.wrote(to, true, "")
	}
	provider.get("name").differs("a cluster has one provider, which Keelson names itself.")
	provider.get("issuerURL").carry(to.at("issuerUrl"))
	provider.get("clientID").carry(to.at("clientId"))
	for _, key := range []string{"usernameClaim", "usernamePrefix", "groupsClaim", "groupsPrefix"} {
		provider.get(key).carry(to.at(key))
	}
	provider.get("requiredClaims").carryMap(to.at("requiredClaims"))
	provider.get("tags").drop(noOwnTags)
}

const noOwnTags = "this resource takes no tags of its own. Put them under keelson:tags, which go on everything."

// boundary carries one of eksctl's permissions boundaries into Keelson's only one.
func (c *converter) boundary(arn *node) {
	if to := c.out.at("access", "permissionsBoundary"); arn.word() != "" {
		arn.wrote(to, to.set(arn.word()), "Keelson sets one boundary, on every role that it makes.")
	}
}
