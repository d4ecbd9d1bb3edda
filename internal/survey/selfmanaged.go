package survey

import (
	"fmt"
	"path"
	"strings"

	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// checkCutOff refuses to delete what a self-managed group's running nodes use. Nothing waits for its instance
// refresh, so the same run would go on to delete it under them. It gives the changes of role and profile.
func (s *survey) checkCutOff(g *group, live *lookup.Template) changes {
	refuse := func(at, what string) {
		if g.running > 0 {
			s.fail(rules.NodesCutOff, at, fmt.Sprintf("this would delete %s under the group's %s.", what, count(g.running, "running node")),
				"add a group with the new setting under another name, drain this one, and then remove it.")
		}
	}
	if g.SSH == nil && live.KeyName != "" {
		refuse(g.at+".ssh", "the security group for SSH")
	}
	if live.InstanceProfile == "" {
		return nil
	}
	var found changes
	profile, err := s.aws.InstanceProfile(live.InstanceProfile)
	if s.checked(g.at, err) && profile != nil && s.changesRole(g.at, g.facts.RoleARN, profile.RoleARN) {
		refuse(g.at+".roleArn", "the nodes' role, instance profile or access entry")
		return append(found, "role")
	}
	own := strings.HasPrefix(live.InstanceProfile, names.Prefix(names.LongPrefixLimit, s.stack.Cluster.Name, g.key))
	supplied := g.InstanceProfile != ""
	if (supplied && live.InstanceProfile != path.Base(g.InstanceProfile)) || (!supplied && !own) {
		found = append(found, "instance profile")
		if own {
			refuse(g.at+".instanceProfile", "the nodes' instance profile")
		}
	}
	return found
}
