package survey

import (
	"fmt"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// accessEntry is a principal's live access entry.
type accessEntry struct {
	kind string
	ours bool
}

// entryRecord is the subject of the record that marks a principal's entry as the stack's.
// The entry's own tags say so too, but the provider's look-up leaves them out.
func entryRecord(arn string) string {
	return "access-entries/" + digest(arn)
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
		records[names.EntryRecord(arn)] = s.record(entryRecord(arn), arn)
	}
	return records
}

// checkEntries looks for entries in the way of `access.entries`. A principal can have only one.
func (s *survey) checkEntries() {
	// Only now can role/NAME be compared with an ARN, or with the role in an instance profile.
	holders := map[string]string{}
	for key, arn := range s.suppliedRoles() {
		if group := s.stack.NodeGroups[key]; group.Kind == config.Managed || config.On(group.AccessEntry) {
			holders[arn] = max(holders[arn], entry("nodeGroups", key))
		}
	}
	for _, key := range sortedKeys(s.stack.Access.Entries) {
		at, arn := entry("access.entries", key), s.account.IAMARN(s.stack.Access.Entries[key].PrincipalARN)
		if holder := holders[arn]; holder != "" {
			s.stop(rules.DuplicatePrincipal, at+".principalArn", fmt.Sprintf("%q has an access entry already, through %s.", arn, holder),
				"keep one entry for each principal. An entry can have several policies.")
		}
		holders[arn] = at
	}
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
