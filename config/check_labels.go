package config

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

const (
	// eksKeyLimit is the longest label or taint key, prefix included, that a managed group takes.
	eksKeyLimit = 63
	ownPrefix   = "use your own prefix, such as example.com/role."
	keyFix      = "use up to 63 letters, digits and -_. with a letter or digit at each end, after an optional prefix such as example.com/."
	valueFix    = "use up to 63 letters, digits and -_. with a letter or digit at each end."
)

// checkPair checks the syntax that labels and taints share.
func (c *checker) checkPair(rule string, keyAt, valueAt path, key, value string) bool {
	validKey, validValue := len(validation.IsQualifiedName(key)) == 0, len(validation.IsValidLabelValue(value)) == 0
	if !validKey {
		c.fail(rule, keyAt, fmt.Sprintf("Kubernetes refuses the key %q.", key), keyFix)
	}
	if !validValue {
		c.fail(rule, valueAt, fmt.Sprintf("Kubernetes refuses the value %q.", value), valueFix)
	}
	return validKey && validValue
}

// inDomain reports whether a label's prefix is one of the domains, or is under one.
func inDomain(key string, domains ...string) bool {
	prefix, _, has := strings.Cut(key, "/")
	return has && slices.ContainsFunc(domains, func(domain string) bool {
		return prefix == domain || strings.HasSuffix(prefix, "."+domain)
	})
}

// kubeletLabels are the keys in Kubernetes' own domains that a kubelet may set on its node.
var kubeletLabels = []string{
	"kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch",
	"topology.kubernetes.io/zone", "topology.kubernetes.io/region",
	"beta.kubernetes.io/instance-type", "beta.kubernetes.io/os", "beta.kubernetes.io/arch",
	"failure-domain.beta.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region",
}

// checkKubeletLabel checks a label that the kubelet registers its node with.
func (c *checker) checkKubeletLabel(at path, key string) bool {
	switch {
	case inDomain(key, "kubernetes.io", "k8s.io") && !inDomain(key, "node.kubernetes.io", "kubelet.kubernetes.io") && !slices.Contains(kubeletLabels, key):
		c.fail(rules.ReservedLabel, at, fmt.Sprintf("the kubelet refuses the label %q, so these nodes would never join.", key), ownPrefix)
	case strings.HasPrefix(key, names.TagPrefix):
		c.fail(rules.ReservedLabel, at, "labels that start with "+names.TagPrefix+" are Keelson's own.", ownPrefix)
	default:
		return true
	}
	return false
}

func (c *checker) checkGroupLabels(labels path, group NodeGroup) {
	for key, value := range sorted(group.Labels) {
		at := labels.key(key)
		if !c.checkPair(rules.InvalidLabel, at, at, key, value) || !c.checkKubeletLabel(at, key) || group.Kind != Managed {
			continue
		}
		switch prefix, _, _ := strings.Cut(key, "/"); {
		case prefix != key && (prefix == "kubernetes.io" || prefix == "eks.amazonaws.com"):
			c.fail(rules.ReservedLabel, at, fmt.Sprintf("EKS refuses the label %q on a managed group.", key), ownPrefix)
		case len(key) > eksKeyLimit:
			c.fail(rules.InvalidLabel, at, "a managed group's label keys may have 63 characters, prefix included.", "shorten it.")
		case value == "":
			c.fail(rules.InvalidLabel, at, "EKS refuses an empty label value on a managed group.", "give it a value, such as true.")
		}
	}
}

// checkPoolLabels is more lenient: Karpenter itself sets the labels that a kubelet may not.
func (c *checker) checkPoolLabels(at path, labels map[string]string) {
	for key, value := range sorted(labels) {
		place := at.key(key)
		reserved := inDomain(key, "karpenter.sh", "karpenter.k8s.aws") || key == "kubernetes.io/hostname" || strings.HasPrefix(key, names.TagPrefix)
		if c.checkPair(rules.InvalidLabel, place, place, key, value) && reserved {
			c.fail(rules.ReservedLabel, place, fmt.Sprintf("the label %q is set for you on a pool's nodes.", key), ownPrefix)
		}
	}
}

func (c *checker) checkTaints(list path, taints []Taint, managed bool) {
	if managed && len(taints) > 50 {
		c.fail(rules.InvalidTaint, list, fmt.Sprintf("there are %d taints, and a managed group takes 50.", len(taints)), "use fewer.")
	}
	seen := map[Taint]bool{}
	for i, taint := range taints {
		at := list.index(i)
		c.require(taint.Effect != "", at+".effect", "add NoSchedule, PreferNoSchedule or NoExecute.")
		if !c.require(taint.Key != "", at+".key", "add the taint's key.") || !c.checkPair(rules.InvalidTaint, at+".key", at+".value", taint.Key, taint.Value) {
			continue
		}
		if managed && len(taint.Key) > eksKeyLimit {
			c.fail(rules.InvalidTaint, at+".key", "a managed group's taint keys may have 63 characters, prefix included.", "shorten it.")
		}
		if taint.Value = ""; seen[taint] && taint.Effect != "" {
			c.fail(rules.InvalidTaint, at+".key", fmt.Sprintf("a node can have the key %q only once with each effect.", taint.Key), "remove one, or use another key.")
		}
		seen[taint] = true
	}
}
