package config

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/keelson/keelson/internal/rules"
)

func (c *checker) checkNodeGroups() {
	managed := 0
	for key, group := range sorted(c.NodeGroups) {
		at, written := path("nodeGroups").key(key), c.written.NodeGroups[key]
		// A misspelt or encrypted key leaves its default in place, which the checks must not rely on.
		if !c.known(at + ".kind") {
			group.Kind = ""
		}
		if !c.known(at + ".os") {
			group.OS = ""
		}
		if !c.known(at + ".capacity") {
			group.Capacity = ""
		}
		if group.Kind == Managed {
			managed++
		}
		c.checkKey(at, key)
		c.checkApplicableKeys(at, group)
		c.checkInstanceTypes(at, group)
		c.checkSize(at+".size", group.Kind, written.Size)
		c.checkSpot(at, group)
		c.checkGroupVersion(at, group)
		c.checkDisk(at, written.Disk, group.OS, group.Image)
		c.checkGroupLabels(at+".labels", group)
		c.checkTaints(at+".taints", group.Taints, group.Kind == Managed)
		c.checkGroupTags(at+".tags", key, group)
		c.checkUpdate(at+".update", group.Kind, written.Update)
		c.checkGroupSubnets(at, group)
		c.checkGroupFirewall(at, group)
		c.checkNodeRole(at, group)
		c.checkBootstrap(at, key, group)
		if group.OS.IsWindows() {
			c.checkWindows(at, group)
		}
		c.between(at+".metadataHopLimit", written.MetadataHopLimit, 1, 64)
	}
	c.checkSharedRoles()
	c.quota("nodeGroups", managed, 30, "managed node groups")
}

func (c *checker) checkApplicableKeys(at path, group NodeGroup) {
	spotKeys := []path{"spotMaxPrice", "onDemandBase", "onDemandPercent"}
	if group.Kind == Managed {
		c.inapplicable(at, "it is for self-managed groups only", "remove it, or set `kind: self-managed`.",
			append(spotKeys, "instanceProfile", "accessEntry", "targetGroupArns")...)
	} else if group.Capacity == OnDemand {
		c.inapplicable(at, "it is for Spot groups only", "remove it, or set `capacity: spot`.", spotKeys...)
	}
	if group.Kind == SelfManaged {
		c.inapplicable(at, "it is for managed groups only", "remove it, or set `kind: managed`.", "repair", "update.force", "update.timeout")
	}
	switch {
	case group.OS == AL2023 || group.OS.IsWindows():
		c.inapplicable(at, "it is for Bottlerocket only", "remove it, or set `os: bottlerocket`.", "bottlerocketSettings")
	case group.OS == Bottlerocket:
		c.inapplicable(at, "Bottlerocket has no shell and takes no kubelet flags or file", "use `bottlerocketSettings`, or set `os: al2023`.",
			"preBootstrap", "kubelet.flags", "kubelet.config")
	}
}

func (c *checker) checkSize(at path, kind NodeGroupKind, size Size) {
	hasMin := c.require(size.Min != nil, at+".min", "give the limits, as in `size: {min: 2, max: 4}`.")
	hasMax := c.require(size.Max != nil, at+".max", "give the limits, as in `size: {min: 2, max: 4}`.")
	if !hasMin || !hasMax || !c.known(at+".min", at+".max") {
		return
	}
	least, most := *size.Min, *size.Max
	switch {
	case least < 0:
		c.fail(rules.GroupSize, at+".min", fmt.Sprintf("a group cannot have %d nodes.", least), "use 0 or more.")
	case least > most:
		c.fail(rules.GroupSize, at+".min", fmt.Sprintf("min, %d, is above max, %d.", least, most), "lower min or raise max.")
	case most == 0 && kind == Managed:
		c.fail(rules.GroupSize, at+".max", "EKS refuses a max of 0.", "use 1 or more. For no nodes, set `autoscale: false` and `desired: 0`.")
	case size.Desired != nil && (*size.Desired < least || *size.Desired > most):
		c.fail(rules.GroupSize, at+".desired", fmt.Sprintf("desired, %d, is outside the limits.", *size.Desired),
			fmt.Sprintf("use a number from %d to %d, or widen the limits.", least, most))
	}
	if kind == Managed {
		c.quota(at+".max", most, 450, "nodes in a managed group")
	}
}

var price = regexp.MustCompile(`^[0-9]*\.?[0-9]+$`)

func (c *checker) checkSpot(at path, group NodeGroup) {
	if group.Kind != SelfManaged || group.Capacity != Spot {
		return
	}
	if dollars, _ := strconv.ParseFloat(group.SpotMaxPrice, 64); group.SpotMaxPrice != "" && (!price.MatchString(group.SpotMaxPrice) || dollars < 0.001) {
		c.fail(rules.InvalidFormat, at+".spotMaxPrice", fmt.Sprintf("%q is not a price of 0.001 or more.", group.SpotMaxPrice),
			"write dollars an hour with no sign, as in 0.10.")
	}
	most := math.MaxInt32
	if c.given(at+".size.max") && c.known(at+".size.max") {
		most = *group.Size.Max
	}
	c.between(at+".onDemandBase", group.OnDemandBase, 0, most)
	c.between(at+".onDemandPercent", group.OnDemandPercent, 0, 100)
}

func (c *checker) checkUpdate(at path, kind NodeGroupKind, update Update) {
	most := 100
	if kind != Managed && update.MaxUnavailable.Count > 0 {
		most = math.MaxInt32
	}
	c.between(at+".maxUnavailable", update.MaxUnavailable.Count+update.MaxUnavailable.Percent, 1, most)
	if kind != SelfManaged {
		c.checkDuration(at+".timeout", update.Timeout)
	}
}

func (c *checker) checkGroupSubnets(at path, group NodeGroup) {
	c.checkSubnets(at+".subnetIds", group.SubnetIDs)
	c.exclusive(at, "subnetIds", "zones")
	c.each(at+".zones", group.Zones, c.checkGroupZone)
	if group.Placement != Public || len(group.SubnetIDs) > 0 || !c.known(at+".subnetIds") {
		return
	}
	if c.newVPC() && c.Network.Egress == EgressNone {
		c.fail(rules.NoPublicSubnets, at+".placement", "a VPC without egress has no public subnets.", "use private placement, or give the network a way out.")
	}
	if existing := c.Network.Existing; existing != nil && c.ownCluster() && len(existing.PublicSubnetIDs) == 0 && c.known("network.existing.publicSubnetIds") {
		c.fail(rules.NoPublicSubnets, at+".placement", "the config names no public subnets.", "list them in `network.existing.publicSubnetIds`.")
	}
}

func (c *checker) checkGroupFirewall(at path, group NodeGroup) {
	c.checkIDs(at+".securityGroups.ids", group.SecurityGroups.IDs, "sg")
	count := 1 + len(group.SecurityGroups.IDs) + min(1, len(group.SecurityGroups.Tags))
	if ssh := group.SSH; ssh != nil {
		count++
		c.checkSSHKey(at+".ssh", *ssh)
		c.require(ssh.AllowFrom != nil, at+".ssh.allowFrom", "list the ranges or security groups that may connect, or write [] to keep port 22 closed.")
		c.checkSources(at+".ssh.allowFrom", ssh.AllowFrom, "port 22")
		c.checkRuleCount(at+".ssh.allowFrom", ssh.AllowFrom, 0)
	}
	c.quota(at+".securityGroups", count, 5, "security groups on each node, with the cluster's and the one for SSH")
	if group.Kind != Managed {
		c.checkARNs(at+".targetGroupArns", group.TargetGroupARNs, targetGroupARN)
		c.quota(at+".targetGroupArns", len(group.TargetGroupARNs), 50, "target groups")
	}
}

var iamName = regexp.MustCompile(`^[\w+=,.@-]{1,128}$`)

func (c *checker) checkNodeRole(at path, group NodeGroup) {
	c.checkARN(at+".roleArn", group.RoleARN, roleARN)
	if profile := group.InstanceProfile; strings.HasPrefix(profile, "arn:") {
		c.checkARN(at+".instanceProfile", profile, profileARN)
	} else if profile != "" && !iamName.MatchString(profile) {
		c.fail(rules.InvalidName, at+".instanceProfile", fmt.Sprintf("no instance profile can be called %q.", profile), "give its name, with no path, or its ARN.")
	}
	if group.RoleARN != "" || group.InstanceProfile != "" {
		c.inapplicable(at, "the stack does not change a role that you supply", "attach it to that role yourself, and remove it here.", "policyArns", "policy")
	} else {
		const ours = 3
		c.checkPolicies(at, group.PolicyARNs, group.Policy, ours)
		if group.Kind == SelfManaged && !On(group.AccessEntry) && c.known(at+".roleArn", at+".instanceProfile") {
			c.fail(rules.NodeRole, at+".accessEntry", "the stack makes this group's role, so nothing else gives it an access entry and the nodes would never join.",
				"remove `accessEntry`, or supply the role with `roleArn`.")
		}
	}
}

func (c *checker) checkSharedRoles() {
	managed, linux := map[string]string{}, map[string]string{}
	for key, group := range sorted(c.NodeGroups) {
		at := path("nodeGroups").key(key)
		if group.RoleARN == "" || !c.known(at+".roleArn") {
			continue
		}
		if group.Kind == Managed && c.known(at+".kind") {
			managed[group.RoleARN] = key
		}
		if !group.OS.IsWindows() && c.known(at+".os") {
			linux[group.RoleARN] = key
		}
	}
	for key, group := range sorted(c.NodeGroups) {
		if other, shared := linux[group.RoleARN]; shared && group.OS.IsWindows() {
			c.fail(rules.NodeRole, path("nodeGroups").key(key)+".roleArn",
				fmt.Sprintf("the Linux group %q has this role too, and a role's access entry is for Linux or for Windows.", other),
				"give Windows groups a role of their own.")
		}
		if other, shared := managed[group.RoleARN]; shared && group.Kind == SelfManaged {
			c.fail(rules.NodeRole, path("nodeGroups").key(key)+".roleArn",
				fmt.Sprintf("the managed group %q has this role too. EKS owns its access entry, and removes it with that group.", other),
				"give self-managed groups a role of their own.")
		}
	}
}
