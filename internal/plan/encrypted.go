package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/rules"
)

// checkVisible refuses a file whose plan turns on a value that only Pulumi can read.
func checkVisible(loaded *config.Loaded) config.Findings {
	stack := loaded.Stack
	hidden := map[string]bool{
		"aws:region":      stack.AWS.Region == "" || stack.AWS.Region == config.SecretPlaceholder,
		"cluster.version": stack.Cluster.Version.Minor() == 0 && !stack.Cluster.Existing,
		"network.cidr":    stack.Network.CIDR == config.SecretPlaceholder,
	}
	for key, group := range stack.NodeGroups {
		hidden["nodeGroups."+key+".instanceTypes[0]"] = len(group.InstanceTypes) == 0 || group.InstanceTypes[0] == config.SecretPlaceholder
	}
	var findings config.Findings
	for at, missing := range hidden {
		if missing && loaded.Unseen(at) {
			findings = append(findings, config.Finding{
				Severity: config.SeverityError, Rule: rules.NotChecked, Path: at,
				Message: "this is encrypted or comes from an environment, and the plan depends on it.", Fix: "run `pulumi preview`, which can read it.",
			})
		}
	}
	return loaded.Resolve(findings...)
}

// tellApart gives each encrypted subnet ID and principal a stand-in of its own. They all read as one placeholder,
// which would be taken for one subnet or role named many times.
func tellApart(stack *config.Stack) {
	count := 0
	one := func(prefix string, value *string) {
		if *value == config.SecretPlaceholder {
			count++
			*value = fmt.Sprintf("%ssecret-%d", prefix, count)
		}
	}
	all := func(prefix string, lists ...[]string) {
		for _, list := range lists {
			for i := range list {
				one(prefix, &list[i])
			}
		}
	}
	const subnet, role = "subnet-", "role/"
	all(subnet, stack.Cluster.SubnetIDs)
	if existing := stack.Network.Existing; existing != nil {
		all(subnet, existing.SubnetIDs, existing.PublicSubnetIDs)
	}
	one(role, &stack.Cluster.RoleARN)
	all(role, stack.Access.Admins, stack.Access.Viewers, stack.Access.Deployers)
	update(stack.Access.Entries, func(entry *config.AccessEntry) { one(role, &entry.PrincipalARN) })
	update(stack.Identities, func(identity *config.Identity) { one(role, &identity.RoleARN) })
	update(stack.FargateProfiles, func(profile *config.FargateProfile) { all(subnet, profile.SubnetIDs) })
	update(stack.NodeGroups, func(group *config.NodeGroup) {
		all(subnet, group.SubnetIDs)
		one(role, &group.RoleARN)
	})
}

// update changes a map's values in the order of their keys.
func update[V any](entries map[string]V, change func(*V)) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		value := entries[key]
		change(&value)
		entries[key] = value
	}
}
