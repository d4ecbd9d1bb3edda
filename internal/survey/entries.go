package survey

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

const nodeEntryType = "EC2_LINUX"

// accessEntry is a principal's live access entry.
type accessEntry struct {
	kind string
	ours bool
}

// entryRecord is the subject of the record that marks a principal's entry as the stack's.
// The entry's own tags say so too, but the provider's look-up leaves them out.
func entryRecord(arn string) string {
	digest := sha256.Sum256([]byte(arn))
	return "access-entries/" + hex.EncodeToString(digest[:8])
}

// liveEntry reads a principal's access entry. It is false if there is no telling.
func (s *survey) liveEntry(at, arn string) (*accessEntry, bool) {
	if s.cluster == nil {
		return nil, true
	}
	if s.cluster.AuthenticationMode == "CONFIG_MAP" {
		return nil, false
	}
	kind, err := s.aws.AccessEntryType(s.cluster.Name, arn)
	if kind == "" {
		return nil, s.checked(at, err)
	}
	recorded, err := s.recall(entryRecord(arn))
	if !s.checked(at, err) {
		return nil, false
	}
	return &accessEntry{kind: kind, ours: recorded == arn}, true
}

// entryRecords gives a record for each entry that the stack makes for a principal that the config names.
func (s *survey) entryRecords(groups map[string]*group) map[string]facts.Record {
	var arns []string
	for _, wanted := range s.stack.Access.Entries {
		arns = append(arns, s.account.IAMARN(wanted.PrincipalARN))
	}
	for _, g := range groups {
		if g.facts.RoleARN != "" && config.On(g.AccessEntry) {
			arns = append(arns, g.facts.RoleARN)
		}
	}
	records := map[string]facts.Record{}
	for _, arn := range arns {
		records["access/"+names.IAMResource(arn)] = s.record(entryRecord(arn), arn)
	}
	return records
}

// checkEntries looks for entries in the way of `access.entries`. A principal can have only one.
func (s *survey) checkEntries() {
	forEach(s.stack.Access.Entries, func(key string, wanted config.AccessEntry) {
		at := entry("access.entries", key) + ".principalArn"
		if !s.sound(at) {
			return
		}
		arn := s.account.IAMARN(wanted.PrincipalARN)
		if found, _ := s.liveEntry(at, arn); found != nil && !found.ours {
			s.fail(rules.AccessEntryExists, at, "the cluster already has an access entry for "+arn+", and it is not this stack's.",
				"remove it here, or delete that one with `aws eks delete-access-entry` just before `pulumi up`.")
		}
	})
}

// checkNodeEntries makes sure that the nodes of each supplied role can join, now and after this run.
func (s *survey) checkNodeEntries() {
	roles := gather(s.stack.NodeGroups, func(key string, group config.NodeGroup) (string, bool) {
		arn := s.nodeRole(entry("nodeGroups", key), group)
		return arn, parsePrincipal(arn).account == s.account.ID
	})
	// An entry is made for a role if any of its groups asks for one, and by EKS for a managed group's.
	madeByUs, madeByEKS := map[string]bool{}, map[string]bool{}
	for key, arn := range roles {
		group := s.stack.NodeGroups[key]
		madeByUs[arn] = madeByUs[arn] || config.On(group.AccessEntry)
		madeByEKS[arn] = madeByEKS[arn] || group.Kind == config.Managed
	}
	for _, other := range s.stack.Access.Entries {
		if other.Type == config.EntryEC2Linux {
			madeByUs[s.account.IAMARN(other.PrincipalARN)] = true
		}
	}
	forEach(roles, func(key, arn string) {
		group, at := s.stack.NodeGroups[key], entry("nodeGroups", key)
		found, known := s.liveEntry(at, arn)
		switch {
		case !known:
		case found != nil && found.kind != nodeEntryType && !found.ours:
			s.fail(rules.NodeAccessEntry, at,
				fmt.Sprintf("the role %s has an access entry of type %s, and nodes join only with %s.", arn, found.kind, nodeEntryType),
				"give the nodes a role of their own, or delete that entry. Its type cannot be changed.")
		case group.Kind == config.Managed:
		case config.On(group.AccessEntry):
			if found != nil && !found.ours {
				s.fail(rules.AccessEntryExists, at+".accessEntry", "the role "+arn+" already has an access entry, and it is not this stack's.",
					"set `accessEntry: false` to use it.")
			}
		case madeByUs[arn] || madeByEKS[arn]:
		case found == nil:
			// The aws-auth ConfigMap may map the role, and no look-up can see that.
			apiOnly := s.cluster == nil || s.cluster.AuthenticationMode == "API"
			s.failIf(apiOnly, rules.NodeAccessEntry, at+".accessEntry", "the role "+arn+" has no access entry, so these nodes would never join.",
				"remove `accessEntry: false`, and the stack makes one.")
		case found.ours:
			s.fail(rules.NodeAccessEntry, at+".accessEntry", "the access entry of "+arn+" is this stack's, so it would be deleted and cut the nodes off.",
				"remove `accessEntry: false`.")
		}
	})
}
