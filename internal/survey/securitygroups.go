package survey

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// settleSecurityGroups gives the groups that a node group names by ID or by tag.
func (s *survey) settleSecurityGroups(g *group) []string {
	at, wanted := g.at+".securityGroups", g.SecurityGroups
	if len(wanted.IDs)+len(wanted.Tags) == 0 || !s.sound(at) {
		return nil
	}
	n := s.network()
	if n == nil {
		return nil
	}
	if n.vpc == nil {
		report := s.fail
		if len(wanted.Tags) > 0 {
			report = s.stop
		}
		report(rules.SecurityGroupMatch, at, "the stack has yet to make its VPC, so no security group can be in it.",
			"add them after the first `pulumi up`, or use `network.existing`.")
		return set(wanted.IDs)
	}
	var matched []string
	together(func() { matched = s.taggedSecurityGroup(n, at+".tags", wanted.Tags) }, func() {
		forEach(items(at+".ids", wanted.IDs), func(at, id string) {
			switch vpcID, err := s.aws.SecurityGroupVPC(id); {
			case !s.checked(at, err):
			case vpcID == "":
				s.fail(rules.SecurityGroupMatch, at, fmt.Sprintf("there is no security group %q in this account in %s.", id, s.account.Region), "check the ID.")
			case vpcID != n.vpc.ID:
				s.fail(rules.SecurityGroupMatch, at, fmt.Sprintf("%s is in %s, not in the cluster's VPC %s.", id, vpcID, n.vpc.ID), "name a group of "+n.vpc.ID+".")
			}
		})
	})
	ids := set(slices.Concat(wanted.IDs, matched))
	s.checkOwnershipTag(n, at, ids)
	return ids
}

func (s *survey) taggedSecurityGroup(n *network, at string, tags map[string]string) []string {
	if len(tags) == 0 {
		return nil
	}
	matched, err := s.aws.SecurityGroupIDs(n.vpc.ID, tags)
	if len(matched) > 0 {
		// The stack's own groups carry the stack's tags, and must not start to match after the first `up`.
		var own []string
		own, err = s.aws.SecurityGroupIDs(n.vpc.ID, s.ownTags())
		matched = slices.DeleteFunc(slices.Clone(matched), func(id string) bool {
			return slices.Contains(own, id) || (s.cluster != nil && id == s.cluster.SecurityGroupID)
		})
	}
	switch {
	case !s.needed(at, err):
	case len(matched) == 0:
		s.stop(rules.SecurityGroupMatch, at, "no security group of "+n.vpc.ID+" has all of these tags.", "check them. Keys and values are case-sensitive.")
	case len(matched) > 1:
		s.stop(rules.SecurityGroupMatch, at, "these tags must match exactly one security group, and they match "+words(matched)+".",
			"add a tag that tells them apart, or list them in `ids`.")
	}
	return matched
}

// checkOwnershipTag looks for a second group with the tag by which the load balancer controller picks a node's group.
func (s *survey) checkOwnershipTag(n *network, at string, ids []string) {
	tag := names.ClusterOwnershipTag(s.stack.Cluster.Name)
	tagged, err := s.aws.SecurityGroupIDs(n.vpc.ID, map[string]string{tag: "*"})
	s.checked(at, err)
	for _, id := range ids {
		if slices.Contains(tagged, id) && (s.cluster == nil || id != s.cluster.SecurityGroupID) {
			s.warn(rules.SecurityGroupMatch, at,
				id+" has the tag "+tag+", as the cluster's own group does. Load balancers fail on nodes with two such groups.", "remove that tag from it.")
		}
	}
}

// checkSources looks for the security groups that rules name as sources.
func (s *survey) checkSources() {
	sources := items("cluster.endpoint.allowFrom", s.stack.Cluster.Endpoint.AllowFrom)
	for key, group := range s.stack.NodeGroups {
		if group.SSH != nil {
			maps.Copy(sources, items(entry("nodeGroups", key)+".ssh.allowFrom", group.SSH.AllowFrom))
		}
	}
	forEach(sources, func(at, id string) {
		if !strings.HasPrefix(id, "sg-") {
			return
		}
		if vpcID, err := s.aws.SecurityGroupVPC(id); s.checked(at, err) && vpcID == "" {
			s.warn(rules.SecurityGroupMatch, at,
				fmt.Sprintf("there is no security group %q in this account in %s. EC2 refuses the rule unless the group is in a connected VPC of another account.", id, s.account.Region),
				"check the ID.")
		}
	})
}
