package survey

import (
	"fmt"
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/nodespec"
	"github.com/keelson/keelson/internal/rules"
)

const ownRoleAdvice = "give this group a role of its own."

// entryTypeOf is the type of access entry that a group's nodes need, in EKS's spelling.
func entryTypeOf(group config.NodeGroup) string {
	return names.Constant(string(nodespec.EntryType(group.OS)))
}

// suppliedRoles gives the role of each group that is supplied with one in this account.
func (s *survey) suppliedRoles() map[string]string {
	return gather(s.stack.NodeGroups, func(key string, group config.NodeGroup) (string, bool) {
		arn := s.nodeRole(entry("nodeGroups", key), group)
		return arn, parsePrincipal(arn).account == s.account.ID
	})
}

// checkNodeEntries makes sure that the nodes of each supplied role can join, now and after this run.
func (s *survey) checkNodeEntries() {
	roles := s.suppliedRoles()
	// An entry is made for a role if any of its groups asks for one, and by EKS for a managed group's.
	madeByUs, madeByEKS, forLinux := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for key, arn := range roles {
		group := s.stack.NodeGroups[key]
		madeByUs[arn] = madeByUs[arn] || config.On(group.AccessEntry)
		madeByEKS[arn] = madeByEKS[arn] || group.Kind == config.Managed
		forLinux[arn] = forLinux[arn] || !group.OS.IsWindows()
	}
	listed := map[string]config.EntryType{}
	for _, other := range s.stack.Access.Entries {
		listed[s.account.IAMARN(other.PrincipalARN)] = other.Type
	}
	forEach(roles, func(key, arn string) {
		group, at := s.stack.NodeGroups[key], entry("nodeGroups", key)
		found, known := s.liveEntry(at, arn)
		made := madeByUs[arn] || listed[arn] == nodespec.EntryType(group.OS)
		switch {
		case !known || !s.sound(at+".roleArn"):
		case group.OS.IsWindows() && forLinux[arn]:
			s.fail(rules.NodeAccessEntry, at, "a Linux group has the role "+arn+" too, and its access entry is for Linux or for Windows.", ownRoleAdvice)
		case group.Kind == config.SelfManaged && (madeByEKS[arn] || s.runsManagedGroup(arn)):
			s.fail(rules.NodeAccessEntry, at,
				"a managed group of this stack has the role "+arn+". EKS owns its access entry, and removes it with that group.", ownRoleAdvice)
		case found == nil && group.Kind == config.SelfManaged && !made:
			// The aws-auth ConfigMap may map the role, and no look-up can see that.
			apiOnly := s.cluster == nil || s.cluster.AuthenticationMode == "API"
			s.failIf(apiOnly, rules.NodeAccessEntry, at+".accessEntry", "the role "+arn+" has no access entry, so these nodes would never join.",
				"remove `accessEntry: false`, and the stack makes one.")
		case found != nil:
			s.checkNodeEntry(at, group, arn, found, made)
		}
	})
}

// checkNodeEntry checks the entry that a group's role has. wanted is true if the config asks the stack to make it.
func (s *survey) checkNodeEntry(at string, group config.NodeGroup, arn string, found *accessEntry, wanted bool) {
	switch {
	case found.ours && !wanted:
		fix := ownRoleAdvice
		if group.Kind == config.SelfManaged {
			at, fix = at+".accessEntry", "remove `accessEntry: false`."
		}
		s.fail(rules.NodeAccessEntry, at, "the access entry of "+arn+" is this stack's, so it would be deleted and cut the nodes off.", fix)
	case found.ours:
	case found.kind != entryTypeOf(group):
		s.fail(rules.NodeAccessEntry, at,
			fmt.Sprintf("the role %s has an access entry of type %s, and these nodes need %s.", arn, found.kind, entryTypeOf(group)),
			"give the nodes a role of their own, or delete that entry. Its type cannot be changed.")
	case config.On(group.AccessEntry):
		s.fail(rules.AccessEntryExists, at+".accessEntry", "the role "+arn+" already has an access entry, and it is not this stack's.",
			"set `accessEntry: false` to use it.")
	}
}

// runsManagedGroup reports whether one of the stack's live managed groups has a role.
func (s *survey) runsManagedGroup(roleARN string) bool {
	for _, candidates := range s.liveGroups() {
		if slices.ContainsFunc(candidates, func(live *lookup.Group) bool { return live.RoleARN == roleARN }) {
			return true
		}
	}
	return false
}
