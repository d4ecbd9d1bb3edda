package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

const (
	tagLimit      = 50
	tagKeyLimit   = 128
	tagValueLimit = 256
	// eksTags is how many EKS adds to a managed group's instances and Auto Scaling group.
	eksTags = 5
)

var (
	// tagText is what IAM, KMS, EKS and CloudWatch accept. EC2 alone takes any character.
	tagText = regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`)
	// controllerTags are how EKS and Karpenter find what they own.
	controllerTags = []string{
		"eks:cluster-name", "eks:nodegroup-name", "eks:eks-cluster-name",
		"karpenter.sh/nodepool", "karpenter.sh/nodeclaim", "karpenter.k8s.aws/ec2nodeclass",
	}
)

func (c *checker) checkStackTags() {
	c.checkTags("tags", c.Tags, nil, false)
	c.checkTags("aws:defaultTags.tags", c.AWS.DefaultTags, nil, false)
	// A subnet also has a name, a load balancer role and Karpenter's discovery tag.
	count := len(names.Merge(c.AWS.DefaultTags, c.stackTags(), map[string]string{"Name": ""})) + 1
	if On(c.Karpenter.Enabled) {
		count++
	}
	c.checkTagCount("tags", count, "a subnet")
	if count > tagLimit {
		// They are reported once, not again for each group. The checker's stack is its own copy.
		c.Tags, c.AWS.DefaultTags = nil, nil
	}
}

func (c *checker) stackTags() map[string]string {
	return names.Merge(c.Tags, map[string]string{names.TagCluster: c.Cluster.Name, names.TagStack: names.Stack(c.Project, c.Name)})
}

// checkTags checks tags that are laid over inherited ones. With ec2Only they reach no service but EC2.
func (c *checker) checkTags(tags path, own, inherited map[string]string, ec2Only bool) {
	spellings := map[string]string{}
	for key := range sorted(inherited) {
		spellings[strings.ToLower(key)] = key
	}
	for key, value := range sorted(own) {
		at, lower := tags.key(key), strings.ToLower(key)
		switch other, seen := spellings[lower]; {
		case strings.HasPrefix(lower, "aws:"):
			c.fail(rules.ReservedTag, at, "AWS reserves tag keys that start with aws:.", "drop the prefix.")
		case strings.HasPrefix(lower, names.TagPrefix):
			c.fail(rules.ReservedTag, at, "tags that start with "+names.TagPrefix+" are Keelson's own.", "use another key.")
		case slices.Contains(controllerTags, key) || c.claimsOwnership(tags, key):
			c.fail(rules.ReservedTag, at, fmt.Sprintf("controllers find their resources by the tag %q, which is set where it belongs.", key), "remove it.")
		case key == "" || utf8.RuneCountInString(key) > tagKeyLimit || utf8.RuneCountInString(value) > tagValueLimit:
			c.fail(rules.InvalidTag, at, "AWS refuses a tag of this length.", "use a key of 1 to 128 characters and a value of up to 256.")
		case ec2Only:
		case !tagText.MatchString(key) || (!tagText.MatchString(value) && c.known(at)):
			c.fail(rules.InvalidTag, at, "this tag has a character that IAM and EKS refuse.", "use letters, digits, spaces and _.:/=+-@ only.")
		case seen && other != key:
			c.fail(rules.InvalidTag, at, fmt.Sprintf("IAM takes %q and %q for the same key, and refuses a role that has both.", other, key), "keep one spelling.")
		}
		spellings[lower] = key
	}
}

// claimsOwnership is true for this cluster's ownership tag, and for any cluster's where Karpenter would get it.
func (c *checker) claimsOwnership(tags path, key string) bool {
	reachesPools := On(c.Karpenter.Enabled) && (tags == "tags" || tags.section() == "karpenter")
	return key == names.ClusterOwnershipTag(c.Cluster.Name) || (reachesPools && strings.HasPrefix(key, "kubernetes.io/cluster"))
}

func (c *checker) checkTagCount(at path, count int, what string) {
	if count > tagLimit {
		c.fail(rules.TagCount, at, fmt.Sprintf("with those that are added for you, %s would have %d tags, and AWS allows %d.", what, count, tagLimit),
			fmt.Sprintf("remove %d, here or in `keelson:tags`.", count-tagLimit))
	}
}

func (c *checker) checkGroupTags(at path, key string, group NodeGroup) {
	c.checkTags(at, group.Tags, c.Tags, false)
	if group.Kind == "" || !c.known(path("nodeGroups").key(key)+".autoscale") {
		return
	}
	tagging := c.tagging(key, group)
	ours := tagging.AutoScalingTags()
	for tag, value := range sorted(group.Tags) {
		if ours[tag] != value && strings.HasPrefix(tag, "k8s.io/") {
			c.fail(rules.ReservedTag, at.key(tag), "Keelson sets this tag for the autoscaler, with another value.", "remove it.")
		}
	}
	for tag := range sorted(ours) {
		if _, usersOwn := tagging.Tags[tag]; !usersOwn && len(tag) > tagKeyLimit && group.Kind == SelfManaged && clusterName.MatchString(c.Cluster.Name) {
			c.fail(rules.InvalidTag, path("nodeGroups").key(key), fmt.Sprintf("the autoscaler's hint %q is longer than a tag's key may be.", tag),
				"shorten that label's or taint's key, until the hint has no more than 128 characters.")
		}
	}
	added := 0
	if group.Kind == Managed {
		added = eksTags
	}
	c.checkTagCount(at, max(len(ours), len(tagging.InstanceTags()))+added, "the Auto Scaling group, which has one for each label and taint, or an instance")
}

// tagging is what decides a group's tags, as far as the config says.
func (c *checker) tagging(key string, group NodeGroup) names.Group {
	tagging := names.Group{
		Cluster: c.Cluster.Name, Key: key, SelfManaged: group.Kind == SelfManaged, Autoscale: On(group.Autoscale),
		Tags: names.Merge(c.stackTags(), group.Tags), Labels: group.Labels, Taints: map[string]string{}, DiskGiB: group.Disk.SizeGiB,
		SystemLabels: versions.SystemLabels(string(group.OS)),
	}
	for _, taint := range group.Taints {
		tagging.Taints[taint.Key] = taint.Value + ":" + string(taint.Effect)
	}
	for _, name := range group.InstanceTypes {
		if parsed, err := instancetype.Parse(name); err == nil && parsed.Accelerator != instancetype.None {
			tagging.Resources = map[string]string{"accelerator": "1"} // Only the count of tags matters here.
		}
	}
	if group.OS.IsWindows() {
		tagging.Resources = map[string]string{versions.WindowsAddresses: "1"}
	}
	return tagging
}
