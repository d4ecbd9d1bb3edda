package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/rules"
)

const (
	fargateRecords = "fargate/"
	selectorsWord  = "selectors="
)

// profileRecord is what is kept of a Fargate profile.
type profileRecord struct {
	// subnets holds each one's ID, or its zone if the stack makes it.
	subnets []string
	// selectors is a digest.
	selectors string
}

func newProfileRecord(profile config.FargateProfile, subnets []subnet) profileRecord {
	var record profileRecord
	for _, one := range subnets {
		record.subnets = append(record.subnets, cmp.Or(one.ID, one.Zone))
	}
	var selectors []string
	for _, selector := range profile.Selectors {
		selectors = append(selectors, fmt.Sprintf("%q %q", selector.Namespace, selector.Labels))
	}
	record.selectors = digest(strings.Join(set(selectors), "\n"))
	return record
}

func (r profileRecord) String() string {
	return strings.Join(r.subnets, " ") + " " + selectorsWord + r.selectors
}

func parseProfileRecord(value string) profileRecord {
	subnets, selectors, _ := strings.Cut(value, selectorsWord)
	return profileRecord{strings.Fields(subnets), selectors}
}

// settleFargate gives each profile's subnets, and the records by which the next run keeps them.
func (s *survey) settleFargate() (map[string][]facts.Subnet, map[string]facts.Record) {
	subnets, records := map[string][]facts.Subnet{}, map[string]facts.Record{}
	for key, settled := range gather(s.stack.FargateProfiles, s.settleProfile) {
		subnets[key] = plain(settled)
		records[fargateRecords+key] = s.record(fargateRecords+key, newProfileRecord(s.stack.FargateProfiles[key], settled).String())
	}
	return subnets, records
}

func (s *survey) settleProfile(key string, profile config.FargateProfile) ([]subnet, bool) {
	at := entry("fargateProfiles", key)
	value, err := s.recall(fargateRecords + key)
	needed := len(profile.SubnetIDs) == 0
	n := s.network()
	if (!s.answered(at, needed, err) && needed) || n == nil || !s.sound(at+".subnetIds") {
		return nil, false
	}
	kept := parseProfileRecord(value)
	candidates := slices.DeleteFunc(n.tier(false), func(c subnet) bool { return !s.takesFargate(c) })
	var live []string
	for _, word := range kept.subnets {
		if i := slices.IndexFunc(candidates, func(c subnet) bool { return c.Zone == word && c.live != nil }); i >= 0 {
			word = candidates[i].live.ID
		}
		live = append(live, word)
	}
	subnets, ok := s.place(n, placement{at: at, subnetIDs: profile.SubnetIDs}, candidates, live)
	if ok && value != "" {
		wanted := newProfileRecord(profile, subnets)
		var found changes
		found.note("selectors", wanted.selectors != kept.selectors)
		found.note("subnets", !slices.Equal(wanted.subnets, kept.subnets))
		if len(found) > 0 {
			s.warn(rules.FargatePodsDeleted, at, "a change of "+words(found)+" replaces the profile, and EKS deletes the pods that it started.", fargateAdvice)
		}
	}
	return subnets, ok
}

const fargateAdvice = "make sure that those pods can be started again, on Fargate or on nodes."

func (s *survey) takesFargate(candidate subnet) bool {
	if candidate.live != nil {
		return takesEKS(candidate.live.Zone)
	}
	zones, _ := s.aws.Zones()
	for _, zone := range zones {
		if zone.Name == candidate.Zone {
			return takesEKS(zone)
		}
	}
	return true
}
