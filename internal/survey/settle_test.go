package survey_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

func TestAGroupsImageIsChosenOnce(t *testing.T) {
	const first, newest = "1.36.0-20261201", "1.36.0-20261209"
	for name, c := range map[string]struct{ deployed, stack, amiType, release string }{
		"nothing changes":       {"{}", "", "AL2023_x86_64_STANDARD", first},
		"another instance type": {"{}", core(`instanceTypes: [c7i.large]`), "AL2023_x86_64_STANDARD", first},
		"the pin is removed":    {pinned, core(`image: null`), "AL2023_x86_64_STANDARD", first},
		"from self-managed":     {selfManaged, core(`kind: managed`), "AL2023_x86_64_STANDARD", first},
		"a pin":                 {"{}", core(`image: {release: 1.36.0-20261205}`), "AL2023_x86_64_STANDARD", "1.36.0-20261205"},
		"latest":                {"{}", core(`image: {release: latest}`), "AL2023_x86_64_STANDARD", newest},
		"a new minor":           {version("1.35"), version("1.36"), "AL2023_x86_64_STANDARD", newest},
		"held back":             {version("1.35"), and(version("1.36"), heldBack), "AL2023_x86_64_STANDARD", "1.35.0-20261201"},
		"another architecture":  {"{}", core(`instanceTypes: [m7g.large]`), "AL2023_ARM_64_STANDARD", newest},
		"an accelerator":        {"{}", core(`instanceTypes: [g5.xlarge]`), "AL2023_x86_64_NVIDIA", newest},
		"from another OS":       {core(`os: bottlerocket`), core(`os: al2023`), "AL2023_x86_64_STANDARD", newest},
		"from a custom image":   {customImage, core(`image: null`), "AL2023_x86_64_STANDARD", newest},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			managed := scene{deployed: c.deployed, stack: c.stack, live: newerImages}.run(t).Facts.NodeGroups["core"]
			assert.Equal(t, []string{c.amiType, c.release, ""}, []string{managed.AMIType, managed.Release, managed.ImageID})

			own := scene{deployed: and(c.deployed, selfManaged), stack: and(c.stack, selfManaged), live: newerImages}.run(t).Facts.NodeGroups["core"]
			assert.Equal(t, c.release[:4]+" "+c.amiType+" "+c.release, own.ImageNote)
			before := scene{stack: and(c.deployed, selfManaged)}.run(t).Facts.NodeGroups["core"]
			assert.Equal(t, before.ImageNote == own.ImageNote, before.ImageID == own.ImageID, "the AMI follows the note")
		})
	}
}

func TestAKeptImageNeedsNoParameter(t *testing.T) {
	for _, deployed := range []string{"{}", selfManaged, pinned, and(selfManaged, pinned)} {
		assert.Empty(t, scene{deployed: deployed, live: failing("ssm/getParameter", "AccessDeniedException")}.run(t).Findings)
	}
}

func TestAPoolsImageIsChosenOnce(t *testing.T) {
	release := func(deployed, stack string) string {
		return scene{deployed: and(pool, deployed), stack: stack, live: newerImages}.run(t).Facts.PoolReleases["general"]
	}
	assert.Equal(t, "1.36.0-20261201", release("{}", ""))
	assert.Equal(t, "1.36.0-20261209", release(version("1.35"), version("1.36")))
	assert.Regexp(t, `^1\.69\.0-`, release("{}", `karpenter: {pools: {general: {os: bottlerocket}}}`))
}

func TestTheAutoscalerOwnsTheSize(t *testing.T) {
	for name, c := range map[string]struct {
		stack         string
		live          func(*account)
		desired       int
		limitsChanged bool
	}{
		"scaled":              {"", scaledTo(3), 3, false},
		"a higher max":        {core(`size: {max: 9}`), scaledTo(3), 3, true},
		"a higher min":        {core(`size: {min: 4}`), scaledTo(3), 4, true},
		"a lower max":         {core(`size: {max: 2}`), scaledTo(4), 2, true},
		"desired is not used": {core(`size: {desired: 4}`), scaledTo(3), 3, false},
		"not autoscaled":      {core(`autoscale: false`), scaledTo(3), 2, false},
		"replaced":            {core(`instanceTypes: [m7g.large]`), scaledTo(3), 3, false},
		"another kind":        {selfManaged, scaledTo(3), 3, false},
		"max raised by hand":  {core(`size: {max: 9}`), func(a *account) { a.Group("core").Max, a.Group("core").Desired = 9, 7 }, 7, true},
		"EKS's copy lags": {"", func(a *account) {
			a.Group("core").AutoScalingGroup, a.Groups["eks-core"] = "eks-core", &lookup.Group{Desired: 4}
		}, 4, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			settled := scene{deployed: "{}", stack: c.stack, live: c.live}.run(t).Facts.NodeGroups["core"]
			assert.Equal(t, c.desired, settled.Desired)
			assert.Equal(t, c.limitsChanged, settled.LimitsChanged)
		})
	}
}

func TestAnInterruptedReplacement(t *testing.T) {
	newer := func(failed bool) func(*account) {
		return twin(func(g *lookup.Group) {
			g.InstanceTypes, g.Release, g.Desired, g.Failed = []string{"c7i.large"}, "1.36.0-20261205", 4, failed
		})
	}
	goOn := scene{deployed: "{}", stack: core(`instanceTypes: [c7i.large]`), live: newer(false)}.run(t)
	assert.Equal(t, "1.36.0-20261205", goOn.Facts.NodeGroups["core"].Release)
	assert.Equal(t, []string{rules.ReplacementUnfinished}, ruleNames(goOn))

	revert := scene{deployed: "{}", live: newer(false)}.run(t).Facts.NodeGroups["core"]
	assert.Equal(t, "1.36.0-20261201", revert.Release)
	assert.Equal(t, 4, revert.Desired, "the larger of the two")

	retry := scene{deployed: "{}", stack: core(`instanceTypes: [c7i.large]`), live: newer(true)}.run(t)
	assert.Contains(t, ruleNames(retry), rules.NodeReplacement, "the old nodes are still to be replaced")
}

func TestAnAddonsVersionIsChosenOnce(t *testing.T) {
	offer := func(version string) func(*account) { return func(a *account) { a.AddonVersions["coredns"] = version } }
	for name, c := range map[string]struct {
		scene
		want string
	}{
		"a new default":      {scene{deployed: "{}", live: offer("v2.0.0-eksbuild.1")}, "v1.36.0-eksbuild.1"},
		"a pin":              {scene{deployed: "{}", stack: `addons: {coredns: {version: v1.12.0-eksbuild.1}}`}, "v1.12.0-eksbuild.1"},
		"the pin is removed": {scene{deployed: `addons: {coredns: {version: v1.12.0-eksbuild.1}}`, stack: `addons: null`}, "v1.12.0-eksbuild.1"},
		"a new minor":        {scene{deployed: version("1.35"), stack: version("1.36")}, "v1.36.0-eksbuild.1"},
		"a lower default":    {scene{deployed: version("1.35"), stack: version("1.36"), live: offer("v1.9.0-eksbuild.1")}, "v1.35.0-eksbuild.1"},
		"raised by hand":     {scene{deployed: "{}", live: func(a *account) { a.Addons["coredns"].Version = "v1.36.0-eksbuild.10" }}, "v1.36.0-eksbuild.10"},
		"killed after the control plane": {
			scene{deployed: version("1.35"), stack: version("1.36"), live: func(a *account) { a.Clusters[cluster].Version = "1.36" }}, "v1.36.0-eksbuild.1",
		},
		"killed after the tag": {scene{deployed: "{}", live: func(a *account) { a.Addons["coredns"].Version = "v1.35.0-eksbuild.1" }}, "v1.36.0-eksbuild.1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, c.want, c.run(t).Facts.AddonVersions["coredns"])
		})
	}
}

func TestPodLimitsAndResources(t *testing.T) {
	settle := func(stack string) facts.NodeGroup {
		return scene{stack: stack, live: func(a *account) {
			if tiny := a.InstanceTypes["t3.nano"]; tiny != nil {
				tiny.Interfaces, tiny.Addresses = 2, 2
			}
			if big := a.InstanceTypes["g5.12xlarge"]; big != nil {
				big.NVIDIAGPUs = 4
			}
		}}.run(t).Facts.NodeGroups["core"]
	}
	const prefixes = `network: {prefixDelegation: true}`
	assert.Zero(t, settle("").MaxPods)
	assert.Equal(t, 110, settle(prefixes).MaxPods)
	assert.Equal(t, 250, settle(and(prefixes, core(`instanceTypes: [m7i.8xlarge]`))).MaxPods)
	assert.Equal(t, 34, settle(and(`cluster: {ipFamily: ipv6}`, core(`instanceTypes: [m7i.large, t3.nano]`))).MaxPods)
	assert.Equal(t, 58, settle(and(prefixes, core(`kubelet: {maxPods: 58}`))).MaxPods)
	assert.Equal(t, map[string]string{"nvidia.com/gpu": "4"}, settle(core(`instanceTypes: [g5.12xlarge]`)).Resources)
	assert.Equal(t, map[string]string{"nvidia.com/gpu": "1"}, settle(core(`instanceTypes: [g5.12xlarge, g5.xlarge]`)).Resources)
	assert.Equal(t, map[string]string{"aws.amazon.com/neuron": "1"}, settle(core(`instanceTypes: [inf2.xlarge]`)).Resources)
}

func TestAnExistingClusterCompletesTheConfig(t *testing.T) {
	planned := scene{stack: and(existingCluster, podIdentity, irsa), live: func(a *account) {
		a.Clusters[cluster].Version = "1.35"
		foreignOIDCProvider(a)
	}}.run(t)
	assert.EqualValues(t, "1.35", planned.Stack.NodeGroups["core"].Version)
	require.NotNil(t, planned.Facts.ExistingCluster)
	assert.Contains(t, planned.Facts.ExistingCluster.OIDCProviderARN, ":oidc-provider/oidc.eks.")
	assert.Len(t, planned.Facts.NodeGroups["core"].Subnets, 3, "the private ones of the cluster's six")

	again := scene{deployed: and(existingCluster, podIdentity, irsa)}.run(t)
	assert.Empty(t, again.Facts.ExistingCluster.OIDCProviderARN, "a second run must not drop the stack's own provider")
}

func TestARenamedStackGoesOnWithWhatIsLive(t *testing.T) {
	planned := scene{deployed: "{}", stack: `waivers: [{rule: cluster-exists, path: cluster.name, reason: renamed}]`, live: func(a *account) {
		a.ImageDay, a.Group("core").Desired = 9, 3
		tags := []map[string]string{a.Clusters[cluster].Tags, a.Group("core").Tags}
		for _, own := range a.VPCs {
			tags = append(tags, own.Tags)
		}
		for _, addon := range a.Addons {
			tags = append(tags, addon.Tags)
		}
		for _, one := range tags {
			one["keelson/stack"] = "keelson/before"
		}
	}}.run(t)
	assert.Equal(t, 3, planned.Facts.NodeGroups["core"].Desired)
	assert.Equal(t, "1.36.0-20261201", planned.Facts.NodeGroups["core"].Release)
}
