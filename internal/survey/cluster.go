package survey

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// newStack is the way to make a change that no live cluster can take.
const newStack = " To change it, build a second stack and move the workloads."

// claim takes a live cluster of the config's name as the stack's own, if its tag says so.
func (s *survey) claim(live *lookup.Cluster) {
	if live == nil {
		return
	}
	if !s.ours(live.Tags) {
		owner, fix := "is not this stack's", "choose another name, or set `cluster.existing: true` to add to that cluster."
		other := live.Tags[names.TagStack]
		if other != "" {
			owner = fmt.Sprintf("belongs to the stack %q", other)
			fix += " If this stack was renamed, waive this rule for one `pulumi up`."
		}
		s.fail(rules.ClusterExists, "cluster.name", fmt.Sprintf("a cluster named %q exists, and %s.", live.Name, owner), fix)
		if !s.waived(rules.ClusterExists, "cluster.name") {
			return
		}
		s.owner = cmp.Or(other, s.owner)
	}
	s.cluster = live
}

// ownsLiveCluster is true from the first `up` on, unless the cluster is `existing`.
func (s *survey) ownsLiveCluster() bool {
	return s.cluster != nil && !s.stack.Cluster.Existing
}

// checkLeftovers looks for what an earlier cluster left in a new one's way.
func (s *survey) checkLeftovers() {
	if s.ownsLiveCluster() {
		return
	}
	together(s.checkRenamed, func() {
		// Where the name is taken, the log group is the other cluster's, and must not be deleted.
		if taken, _ := s.aws.Cluster(s.stack.Cluster.Name); taken != nil {
			return
		}
		name := names.LogGroup(s.stack.Cluster.Name)
		if logs, err := s.aws.LogGroup(name); s.checked("cluster.name", err) && logs != nil && !s.ours(logs.Tags) {
			s.fail(rules.LogGroupExists, "cluster.name",
				fmt.Sprintf("the log group %q is left from an earlier cluster of this name, so the stack cannot create it.", name),
				"choose another name, or save what you need and run `aws logs delete-log-group --log-group-name "+name+"`.")
		}
	})
}

// checkRenamed looks for this stack's cluster under another name.
func (s *survey) checkRenamed() {
	all, err := s.aws.ClusterNames()
	if !s.checked("cluster.name", err) {
		return
	}
	// A cluster that the caller may not describe is not the one that it deploys.
	clusters, _ := lookup.Each(all, s.aws.Cluster)
	for _, other := range clusters {
		if other.Name != s.stack.Cluster.Name && s.ours(other.Tags) && other.Status != "DELETING" {
			s.fail(rules.ClusterRenamed, "cluster.name",
				fmt.Sprintf("this stack's cluster is named %q. EKS cannot rename a cluster, so it would be deleted with all that runs on it.", other.Name),
				fmt.Sprintf("set `cluster.name` to %q.", other.Name)+newStack)
		}
	}
}

// ownKey is the key note of a cluster whose key the stack made.
const ownKey = "own"

func (s *survey) keyNote() string {
	return cmp.Or(s.stack.Cluster.Encryption.KeyARN, ownKey)
}

// checkClusterChanges refuses changes that EKS refuses, ignores, or makes by replacing the cluster.
func (s *survey) checkClusterChanges() {
	if !s.ownsLiveCluster() {
		return
	}
	wanted, live := s.stack.Cluster, s.cluster
	if key := live.Tags[names.TagKey]; key != "" && key != s.keyNote() {
		was, fix := "the key "+key, "set `keyArn` to "+key+"."
		if key == ownKey {
			was, fix = "the stack's own key, which this change would delete", "remove `keyArn`."
		}
		s.fail(rules.KeyChanged, keyPath, "EKS cannot change a cluster's key. It would go on using "+was+".", fix+newStack)
	}
	if string(wanted.IPFamily) != live.IPFamily {
		s.fail(rules.IPFamilyChanged, "cluster.ipFamily",
			fmt.Sprintf("the cluster is %s, and a change would replace it.", live.IPFamily), "set it to "+live.IPFamily+"."+newStack)
	} else if services, err := netip.ParsePrefix(wanted.ServiceCIDR); err == nil && services.String() != live.ServiceCIDR {
		s.fail(rules.ServiceRangeChanged, "cluster.serviceCidr",
			fmt.Sprintf("the cluster's service range is %s, and a change would replace the cluster.", live.ServiceCIDR),
			"set it to "+live.ServiceCIDR+", or remove it."+newStack)
	}
	if s.stack.Access.AuthenticationMode == config.AuthenticationAPIAndConfigMap && live.AuthenticationMode == "API" {
		s.fail(rules.AuthenticationReversed, "access.authenticationMode",
			"the cluster's mode is api, and EKS never turns the aws-auth ConfigMap back on.",
			"set it to api, and give access through `access.entries`.")
	}
	if live.AutoMode && s.stack.AutoMode.Enabled == nil {
		s.fail(rules.AutoModeRemoved, "autoMode",
			"Auto Mode is on in the cluster, and the config no longer mentions it. Switching it off deletes its nodes and load balancers.",
			"restore the section, or set `autoMode.enabled: false` to switch it off.")
	}
	if live.AutoModeRoleARN != "" && config.On(s.stack.AutoMode.Enabled) && len(s.stack.AutoMode.NodePools) == 0 {
		s.fail(rules.AutoModeRemoved, "autoMode.nodePools",
			"the cluster has a role for Auto Mode's built-in pools. EKS refuses that role without a pool, and dropping it would replace the cluster.",
			"keep one pool, such as `system`, or set `enabled: false`.")
	}
	s.checkClusterRole()
}

func (s *survey) checkClusterRole() {
	live := s.cluster.RoleARN
	if s.changesRole("cluster.roleArn", s.stack.Cluster.RoleARN, live) {
		fix := "set `cluster.roleArn` to " + live + "."
		if own, _ := s.ownsRole(live); own {
			fix = "remove `cluster.roleArn`."
		}
		s.fail(rules.ClusterRoleChanged, "cluster.roleArn", "the cluster's role is "+live+", and a change would replace the cluster.", fix+newStack)
	}
}

// changesRole reports whether the live role is neither the supplied one nor, with none supplied, the stack's own.
func (s *survey) changesRole(at, supplied, live string) bool {
	if supplied != "" || live == "" {
		return supplied != live
	}
	own, err := s.ownsRole(live)
	return s.checked(at, err) && !own
}

func (s *survey) ownsRole(arn string) (bool, error) {
	role, err := s.aws.Role(arn[strings.LastIndex(arn, "/")+1:])
	// A role that has been deleted cannot say, and refusing would block its repair.
	return role == nil || s.ours(role.Tags), err
}
