package sweep

import (
	"maps"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/names"
)

// Tags that the makers of leftovers set, each holding the cluster's name.
const (
	tagLoadBalancerController = "elbv2.k8s.aws/cluster"
	tagCNI                    = "cluster.k8s.amazonaws.com/name"
	tagAutoMode               = "eks:eks-cluster-name"
	tagEKS                    = "aws:eks:cluster-name"
	tagEBSDriver              = "ebs.csi.aws.com/cluster-name"
	tagLegacy                 = "KubernetesCluster"
)

// Marks that only a controller has reason to set.
const (
	tagService        = "kubernetes.io/service-name"
	tagInterfaceOwner = "eks:eni:owner"
	tagNodeInstance   = "node.k8s.amazonaws.com/instance_id"
	tagClaim          = "kubernetes.io/created-for/pvc/name"
	tagClaimNamespace = "kubernetes.io/created-for/pvc/namespace"
)

var namingTags = []string{tagLoadBalancerController, tagCNI, tagAutoMode, tagEKS, tagEBSDriver, tagLegacy}

// owner judges resources by their tags. It compares whole names, never prefixes.
type owner struct {
	cluster string
	// live is true while EKS knows the cluster, in any state.
	live bool
}

// tagKeys are the keys of which a resource must have one to be claimed.
func (o owner) tagKeys() []string {
	return append([]string{names.ClusterOwnershipTag(o.cluster)}, namingTags...)
}

// claims reports whether any tag gives the resource to the cluster. That earns it a line, not yet its deletion.
func (o owner) claims(tags map[string]string) bool {
	return o.owns(tags) || slices.ContainsFunc(namingTags, func(key string) bool { return tags[key] == o.cluster })
}

func (o owner) owns(tags map[string]string) bool {
	return tags[names.ClusterOwnershipTag(o.cluster)] == "owned"
}

// The makers below return "" where there is no proof. People copy the ownership tag onto things of their own,
// so that tag counts only beside a mark that a controller leaves.

func (o owner) loadBalancerMaker(tags map[string]string) string {
	switch {
	case tags[tagLoadBalancerController] == o.cluster:
		return "the load balancer controller"
	case tags[tagAutoMode] == o.cluster:
		return "Auto Mode"
	case o.owns(tags) && tags[tagService] != "":
		return "Service " + tags[tagService]
	}
	return ""
}

func (o owner) securityGroupMaker(tags map[string]string, name, description string) string {
	switch {
	case o.isClusterSecurityGroup(tags, name):
		return "EKS"
	case o.owns(tags) && (strings.HasPrefix(name, "k8s-elb-") || strings.HasPrefix(description, "[k8s] ")):
		return "a Service's load balancer"
	}
	return o.loadBalancerMaker(tags)
}

func (o owner) isClusterSecurityGroup(tags map[string]string, name string) bool {
	number, named := strings.CutPrefix(name, "eks-cluster-sg-"+o.cluster+"-")
	return tags[tagEKS] == o.cluster || o.owns(tags) && named && !strings.Contains(number, "-")
}

func (o owner) interfaceMaker(tags map[string]string) string {
	switch {
	case tags[tagInterfaceOwner] == "eks-vpc-resource-controller":
		return "the VPC resource controller"
	case tags[tagCNI] == o.cluster:
		return "the VPC CNI"
	case tags[tagAutoMode] == o.cluster:
		return "Auto Mode"
	}
	return ""
}

// objection says why the tags of a claimed resource forbid its deletion, and is "" if they do not.
func (o owner) objection(tags map[string]string, maker string) string {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		other, shared := strings.CutPrefix(key, names.ClusterOwnershipTag(""))
		if slices.Contains(namingTags, key) || key == names.TagCluster {
			other, shared = tags[key], true
		}
		if shared && other != o.cluster {
			return "also tagged for cluster " + other
		}
	}
	switch {
	case tags[names.ClusterOwnershipTag(o.cluster)] == "shared":
		return "tagged as shared"
	case tags[names.TagStack] != "":
		return "managed by stack " + tags[names.TagStack]
	case tags["aws:cloudformation:stack-name"] != "":
		return "managed by CloudFormation stack " + tags["aws:cloudformation:stack-name"]
	case maker == "":
		return "tagged for the cluster, but nothing shows that Kubernetes made it"
	}
	return ""
}

// judge makes the line for a claimed resource that a running cluster may need at any moment.
func (o owner) judge(item *Item, tags map[string]string, maker string) *Item {
	item.Action, item.Reason = Delete, "made by "+maker
	item.keepIf(o.objection(tags, maker))
	if o.live {
		item.keepIf("the cluster still exists")
	}
	return item
}

// inherited drops the stack's tag from what EKS or a controller made, and may have copied the stack's tags to.
func inherited(tags map[string]string) map[string]string {
	tags = maps.Clone(tags)
	delete(tags, names.TagStack)
	return tags
}
