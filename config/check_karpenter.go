package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// The patterns of Karpenter's NodePool.
var (
	consolidateAfter = regexp.MustCompile(`^(([0-9]+[smh])+|never)$`)
	quantity         = regexp.MustCompile(`^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$`)
)

func (c *checker) checkKarpenter() {
	for key, pool := range sorted(c.Karpenter.Pools) {
		at := path("karpenter.pools").key(key)
		if !c.known(at + ".os") {
			pool.OS = ""
		}
		c.checkKubernetesName(at, key, 63)
		if On(c.AutoMode.Enabled) && slices.Contains(c.AutoMode.NodePools, key) {
			c.fail(rules.InvalidName, at, fmt.Sprintf("Auto Mode has a NodePool called %q too.", key), "give this pool another name.")
		}
		distinct(c, at+".capacity", pool.Capacity)
		distinct(c, at+".architectures", pool.Architectures)
		c.checkPoolFamilies(at, pool)
		c.checkPoolLimits(at+".limits", pool.Limits)
		c.checkPoolLabels(at+".labels", pool.Labels)
		c.checkTaints(at+".taints", pool.Taints, false)
		c.checkTags(at+".tags", pool.Tags, nil, true)
		const karpenterTags = 6
		c.checkTagCount(at+".tags", len(names.Merge(c.stackTags(), pool.Tags))+karpenterTags, "an instance")
		if after := pool.Consolidation.After; !consolidateAfter.MatchString(after) {
			c.fail(rules.InvalidFormat, at+".consolidation.after", fmt.Sprintf("Karpenter refuses the period %q.", after),
				"write whole seconds, minutes or hours, as in 30s or 1h30m, or `never`.")
		}
		var version Version
		if c.versionUsable() {
			version = c.Cluster.Version
		}
		c.checkImage(at+".image", pool.Image, OS(pool.OS), version)
		c.checkDisk(at, c.written.Karpenter.Pools[key].Disk, OS(pool.OS), pool.Image)
		if pool.Image.ID != "" && slices.Contains(pool.Architectures, AMD64) && slices.Contains(pool.Architectures, ARM64) {
			c.fail(rules.MixedArchitectures, at+".architectures", "one custom AMI cannot boot both architectures.", "keep the AMI's, and make a pool for the other.")
		}
	}
}

func (c *checker) checkPoolFamilies(at path, pool KarpenterPool) {
	c.each(at+".instanceFamilies", pool.InstanceFamilies, func(place path, family string) {
		parsed, err := instancetype.ParseFamily(family)
		if err != nil {
			c.fail(rules.InstanceType, place, fmt.Sprintf("%q is not an instance family.", family), "write it with no size, as in m7g.")
			return
		}
		c.checkFamily(place, parsed, OS(pool.OS))
		if !slices.Contains(pool.Architectures, Architecture(parsed.Architecture)) && c.known(at+".architectures") {
			c.fail(rules.MixedArchitectures, place, fmt.Sprintf("%q is %s, which the pool does not allow, so it would never be launched.", family, parsed.Architecture),
				"add "+parsed.Architecture+" to `architectures`, or remove the family.")
		}
	})
}

func (c *checker) checkPoolLimits(at path, limits map[string]string) {
	plain := []string{"cpu", "memory", "ephemeral-storage", "pods", "nodes"}
	for resource, amount := range sorted(limits) {
		extended := strings.Contains(resource, "/") || strings.HasPrefix(resource, "hugepages-")
		if len(validation.IsQualifiedName(resource)) > 0 || (!extended && !slices.Contains(plain, resource)) {
			c.fail(rules.InvalidName, at.key(resource), fmt.Sprintf("nodes have no resource %q, so this would limit nothing.", resource),
				"use "+joined(plain)+", or a device such as nvidia.com/gpu.")
		} else if !quantity.MatchString(amount) {
			c.fail(rules.InvalidFormat, at.key(resource), fmt.Sprintf("%q is not a Kubernetes quantity.", amount), "write it as in 200 or 400Gi.")
		}
	}
}
