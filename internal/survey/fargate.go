package survey

import (
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
)

func fargateRecord(key string) string { return "fargate/" + key + "/subnets" }

// settleFargate gives each profile's subnets, and the records by which the next run keeps them.
// A record holds a subnet's ID, or its zone if the stack makes it.
func (s *survey) settleFargate() (map[string][]facts.Subnet, map[string]facts.Record) {
	settled := gather(s.stack.FargateProfiles, func(key string, profile config.FargateProfile) ([]facts.Subnet, bool) {
		at := entry("fargateProfiles", key)
		var kept string
		var err error
		if len(profile.SubnetIDs) == 0 {
			kept, err = s.recall(fargateRecord(key))
		}
		n := s.network()
		if !s.needed(at, err) || n == nil || !s.sound(at+".subnetIds") {
			return nil, false
		}
		candidates := slices.DeleteFunc(n.tier(false), func(c subnet) bool { return !s.takesFargate(c) })
		var live []string
		for _, word := range strings.Fields(kept) {
			if i := slices.IndexFunc(candidates, func(c subnet) bool { return c.Zone == word && c.live != nil }); i >= 0 {
				word = candidates[i].live.ID
			}
			live = append(live, word)
		}
		subnets, ok := s.place(n, placement{at: at, subnetIDs: profile.SubnetIDs}, candidates, live)
		return plain(subnets), ok
	})
	records := map[string]facts.Record{}
	for key, subnets := range settled {
		var value []string
		for _, one := range subnets {
			if one.ID == "" {
				value = append(value, one.Zone)
			} else {
				value = append(value, one.ID)
			}
		}
		records["fargate/"+key] = s.record(fargateRecord(key), strings.Join(value, " "))
	}
	return settled, records
}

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
