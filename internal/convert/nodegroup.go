package convert

import (
	"path"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/tree"
)

// nodeGroupKeys is the order in which a group's keys are printed.
var nodeGroupKeys = []string{"kind", "os", "instanceTypes", "capacity", "spotMaxPrice", "onDemandBase", "onDemandPercent", "size"}

func (c *converter) nodeGroups() {
	for _, group := range c.in.get("managedNodeGroups").items() {
		c.nodeGroup(group, config.Managed)
	}
	for _, group := range c.in.get("nodeGroups").items() {
		c.nodeGroup(group, config.SelfManaged)
	}
	if shared := c.in.get("vpc").get("sharedNodeSecurityGroup"); shared != nil && c.in.get("nodeGroups") == nil {
		shared.drop("eksctl gives this to self-managed nodes, and there are none. Put it in a group's securityGroups.ids.")
	}
	if c.out.at("nodeGroups").isSet() {
		c.differentDefault("Nodes have the label keelson/node-group, and not alpha.eksctl.io/nodegroup-name; the value of " +
			"eks.amazonaws.com/nodegroup is generated. Update any selector that uses those.")
	}
}

func (c *converter) nodeGroup(group *node, kind config.NodeGroupKind) {
	if !group.isObject() {
		return
	}
	if family := group.get("amiFamily").word(); strings.HasPrefix(spelling.Fold(family), "windows") && windowsOS(family) == "" {
		group.drop("EKS has images of Windows Server 2019, 2022 and 2025 only. Give the group an amiFamily such as WindowsServer2022CoreContainer.")
		return
	}
	to := c.out.at("nodeGroups").namedEntry(group.get("name"))
	if group.get("name") == nil {
		c.differentDefault("A group that has no name is called unnamed. Rename it before the first `pulumi up`.")
	}
	for _, key := range nodeGroupKeys {
		to.at(key)
	}
	if kind == config.SelfManaged {
		to.at("kind").set(string(kind))
	}
	c.image(group, to)
	c.instances(group, to, kind)
	c.size(group, to)
	c.disk(group, to)
	group.get("labels").carryMap(to.at("labels"))
	taints(group.get("taints"), to.at("taints"))
	c.groupTags(group, to)
	c.placement(group, to)
	c.ssh(group.get("ssh"), to)
	c.nodeRole(group, to, kind)
	c.bootstrap(group, to)
	c.upkeep(group, to, kind)

	const afterwards = "Keelson has no such setting. Remove it, or keep this group with eksctl."
	group.dropKeys(map[string]string{
		"additionalVolumes":        "a node has one disk. Make it larger, or use persistent volumes.",
		"asgMetricsCollection":     "Keelson does not collect Auto Scaling metrics. Turn them on with `aws autoscaling enable-metrics-collection`.",
		"capacityReservation":      "Keelson targets no capacity reservation. One that is open is still used by matching instances.",
		"classicLoadBalancerNames": "Keelson attaches no Classic Load Balancers. Use targetGroupArns.",
		"launchTemplate":           "Keelson makes each group's launch template. Write this one's settings into " + to.path + ".",
		"outpostARN":               noOutposts,
		"cpuCredits":               afterwards,
		"efaEnabled":               afterwards,
		"enclaveEnabled":           afterwards,
		"instanceMarketOptions":    afterwards,
		"maxInstanceLifetime":      afterwards,
		"placement":                afterwards,
	})
}

// taints carries a list of taints, or a map from key to "value:Effect".
func taints(taints *node, to *slot) {
	if taints.is(tree.Object) && taints.find("effect") == nil {
		for _, taint := range taints.entries() {
			value, effect, both := strings.Cut(taint.word(), ":")
			if !both {
				value, effect = "", value
			}
			if taint.dropped() {
				continue
			}
			item := to.item()
			item.at("key").set(taint.key)
			if value != "" {
				item.at("value").set(value)
			}
			taint.wrote(item, item.at("effect").set(effect), "")
		}
		return
	}
	for _, taint := range taints.items() {
		item := to.item()
		for _, key := range []string{"key", "value", "effect"} {
			taint.get(key).carry(item.at(key))
		}
	}
}

func (c *converter) groupTags(group *node, to *slot) {
	const autoscalerPrefix = "k8s.io/cluster-autoscaler/"
	tags := group.get("tags")
	for _, tag := range tags.entries() {
		rest, isAutoscalers := strings.CutPrefix(tag.key, autoscalerPrefix)
		label, isLabel := strings.CutPrefix(rest, "node-template/label/")
		taint, isTaint := strings.CutPrefix(rest, "node-template/taint/")
		switch {
		case !isAutoscalers:
		case rest == "enabled" || rest == c.out.at("cluster", "name").text(),
			isLabel && to.at("labels", label).isSet(),
			isTaint && slices.ContainsFunc(to.at("taints").children, func(s *slot) bool { return s.at("key").text() == taint }):
			tag.differs("Keelson tags groups for the autoscaler itself, with their labels and taints.")
		case rest == "node-template/resources/ephemeral-storage":
			tag.differs("Keelson sets this hint itself, from the disk's size.")
		}
	}
	tags.carryMap(to.at("tags"))
	group.get("propagateASGTags").always(Changed, "tags always reach the Auto Scaling group and its instances.")

	prefix, name := group.get("instancePrefix"), group.get("instanceName")
	if prefix == nil && name == nil {
		return
	}
	value := name.word()
	if value == "" {
		value = c.out.at("cluster", "name").text() + "-" + group.get("name").word() + "-Node"
	}
	if prefix != nil {
		value = prefix.word() + "-" + value
	}
	tag := to.at("tags", "Name")
	prefix.wrote(tag, tag.set(value), "")
	name.wrote(tag, tag.set(value), "")
}

func (c *converter) placement(group *node, to *slot) {
	placement, private := to.at("placement"), group.get("privateNetworking")
	inPublicSubnets := c.subnetIDs(group.get("subnets"), to.at("subnetIds"))
	group.get("availabilityZones").carryList(to.at("zones"))
	group.get("localZones").carryList(to.at("zones"))
	switch isPrivate, stated := private.boolean(); {
	case stated && isPrivate:
		private.same("nodes are private.")
	case stated:
		private.wrote(placement, placement.set(string(config.Public)), "")
	case inPublicSubnets:
		placement.set(string(config.Public))
	case !c.isolated:
		c.differentDefault("Nodes are on private subnets; eksctl puts them on public ones.", restore(placement, string(config.Public)))
	}

	groups := group.get("securityGroups")
	groups.get("attachIDs").carryList(to.at("securityGroups", "ids"))
	if to.at("kind").isSet() { // eksctl gives the shared group to self-managed nodes only
		c.in.get("vpc").get("sharedNodeSecurityGroup").carryList(to.at("securityGroups", "ids"))
	}
	const oneGroup = "all nodes are in the security group that EKS makes, and can reach each other. Use network policies to part them."
	groups.get("withShared").always(Unsupported, oneGroup)
	if local := groups.get("withLocal"); local.on() {
		local.differs("nodes reach the control plane through the security group that EKS makes.")
	}
}

func (c *converter) nodeRole(group *node, to *slot, kind config.NodeGroupKind) {
	iam := group.get("iam")
	iam.get("instanceRoleARN").carry(to.at("roleArn"))
	if profile := iam.get("instanceProfileARN"); profile.word() != "" && kind == config.SelfManaged {
		profile.wrote(to.at("instanceProfile"), to.at("instanceProfile").set(path.Base(profile.word())), "")
	}
	iam.get("instanceRoleName").differs(generatedRoleName)
	c.boundary(iam.get("instanceRolePermissionsBoundary"))
	for _, arn := range iam.get("attachPolicyARNs").items() {
		switch arn.word() {
		case c.managedPolicy("AmazonEKSWorkerNodePolicy"), c.managedPolicy("AmazonEC2ContainerRegistryPullOnly"),
			c.managedPolicy("AmazonSSMManagedInstanceCore"):
			arn.same("Keelson's node role has this policy.")
		case c.managedPolicy("AmazonEKS_CNI_Policy"):
			arn.differs("the CNI has this policy on a role of its own.")
		default:
			arn.carryList(to.at("policyArns"))
		}
	}
	carryPolicy(iam.get("attachPolicy"), to.at("policy"))
	c.addonPolicies(iam.get("withAddonPolicies"), to)

	group.get("disableIMDSv1").always(Unsupported, "Keelson always requires IMDSv2. Update any software that needs the first version.")
	hops, closed := to.at("metadataHopLimit"), group.get("disablePodIMDS")
	forPods := slices.ContainsFunc(to.at("policyArns").words(), func(arn string) bool {
		return arn != c.managedPolicy("AmazonEC2ContainerRegistryReadOnly")
	})
	switch isClosed, stated := closed.boolean(); {
	case stated && isClosed:
		closed.same("pods cannot reach the node's credentials.")
	case stated:
		closed.wrote(hops, hops.setNumber(2), "")
	case forPods || to.at("policy").isSet():
		hops.setNumber(2)
		hops.comment = "lets every pod use the node role's policies, as with eksctl. Move them to keelson:identities, then remove this."
	default:
		c.differentDefault("Pods cannot use their node's credentials; with eksctl they can.", restore(hops, "2"))
	}
}
