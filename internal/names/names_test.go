package names

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPrefixKeepsAShortName(t *testing.T) {
	assert.Equal(t, "shop-prod-admin-", Prefix(RolePrefixLimit, "shop-prod", "admin"))
	assert.Equal(t, "shop-my-app-", Prefix(RolePrefixLimit, "shop", "my.app"))
}

func TestPrefixShortensALongNameAndKeepsItDistinct(t *testing.T) {
	seen := map[string]bool{}
	for length := 20; length <= 100; length++ {
		prefix := Prefix(RolePrefixLimit, "shop-"+strings.Repeat("x", length), "admin")
		assert.LessOrEqual(t, len(prefix), RolePrefixLimit)
		assert.Regexp(t, `^shop-x.*-admin-$`, prefix)
		assert.False(t, seen[prefix], prefix)
		seen[prefix] = true
	}
}

func TestIAMResourceHoldsNoURNSeparator(t *testing.T) {
	assert.Equal(t, "111122223333/role/team/a", IAMResource("arn:aws-cn:iam::111122223333:role/team/a"))
	assert.Equal(t, "aws/policy/ReadOnlyAccess", IAMResource("arn:aws:iam::aws:policy/ReadOnlyAccess"))
}

func TestAutoScalingTags(t *testing.T) {
	group := Group{
		Cluster: "shop", Key: "gpu", SelfManaged: true, Autoscale: true, DiskGiB: 80,
		Tags:      map[string]string{"team": "ml", TagNodeGroup: "spoofed", "kubernetes.io/cluster/shop": "shared"},
		Labels:    map[string]string{"tier": "2"},
		Taints:    map[string]string{"gpu": ":NoSchedule"},
		Resources: map[string]string{"nvidia.com/gpu": "1"},
	}
	fixed := map[string]string{
		"team": "ml", "keelson/cluster": "shop", "keelson/node-group": "gpu", "keelson/node-group-kind": "self-managed",
		"kubernetes.io/cluster/shop": "owned",
	}
	assert.Equal(t, Merge(fixed, map[string]string{
		"keelson/autoscale":                 "shop",
		"k8s.io/cluster-autoscaler/enabled": "true",
		"k8s.io/cluster-autoscaler/shop":    "owned",

		"k8s.io/cluster-autoscaler/node-template/label/tier":                  "2",
		"k8s.io/cluster-autoscaler/node-template/label/keelson/node-group":    "gpu",
		"k8s.io/cluster-autoscaler/node-template/taint/gpu":                   ":NoSchedule",
		"k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu":    "1",
		"k8s.io/cluster-autoscaler/node-template/resources/ephemeral-storage": "80Gi",
	}), group.AutoScalingTags())

	group.Autoscale = false
	assert.Equal(t, fixed, group.AutoScalingTags())
}
