package config

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryEnumeratedTypeHasItsChoices(t *testing.T) {
	var walk func(of reflect.Type)
	walk = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			walk(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				walk(field.Type)
			}
		case reflect.String:
			assert.Equal(t, of.Name() != "string" && of.Name() != "Version", len(fixedValues[of]) > 0, of.Name())
		}
	}
	walk(reflect.TypeFor[Stack]())
}

func TestGroupDefaults(t *testing.T) {
	want := NodeGroup{
		Kind: Managed, OS: AL2023, InstanceTypes: []string{"m7g.large"}, Capacity: OnDemand,
		Size: Size{Min: new(2), Max: new(4), Desired: new(2)}, Autoscale: new(true), Version: "1.36",
		Disk: Disk{SizeGiB: 50, Type: GP3}, Update: Update{MaxUnavailable: Amount{Count: 1}},
		Repair: new(true), Placement: Private, MetadataHopLimit: 1,
	}
	assert.Equal(t, want, load(smallStack).Stack.WithDefaults().NodeGroups["core"])

	want.Kind, want.Repair, want.AccessEntry = SelfManaged, nil, new(true)
	assert.Equal(t, want, load(edited(t, selfManaged)).Stack.WithDefaults().NodeGroups["core"])
}

func TestClusterAndNetworkDefaults(t *testing.T) {
	stack := load(edited(t, "cluster.name = -")).Stack.WithDefaults()

	assert.Equal(t, Cluster{
		Name: "keelson-test", Version: "1.36", Support: SupportStandard, Protect: new(true), IPFamily: IPv4,
		Logs: Logs{Types: allLogTypes(), RetentionDays: 90}, Encryption: Encryption{DeletionWindowDays: 30},
	}, stack.Cluster)
	assert.Equal(t, Network{
		CIDR: "10.0.0.0/16", Zones: Zones{Count: 3}, DualStack: new(false), HostnameType: HostnameIP, Egress: EgressNATPerZone,
	}, stack.Network)
	assert.Nil(t, stack.AutoMode.Enabled, "an absent section differs from false")
}

func TestWhatIsOnByDefault(t *testing.T) {
	nodeAddons := []string{"coredns", "eks-pod-identity-agent", "kube-proxy", "vpc-cni", "metrics-server"}
	tests := []struct {
		edits string
		want  []string
	}{
		{"", append(nodeAddons, "cluster-autoscaler")},
		{"autoMode.nodePools = system", append(nodeAddons, "cluster-autoscaler")},
		{withPool, append(nodeAddons, "karpenter")},
		{withPool + fargateOnly, append(nodeAddons, "karpenter")},
		{withPool + "karpenter.enabled = false; charts.karpenter.timeout = 5m", append(nodeAddons, "cluster-autoscaler")},
		{fargateOnly, []string{"coredns", "metrics-server"}},
		{fargateOnly + "autoMode.nodePools = system", []string{"coredns", "metrics-server"}},
		{"nodeGroups = -; autoMode.nodePools = system", []string{"metrics-server"}},
		{existing, nil},
		{existing + "addons.coredns = ~", []string{"coredns"}},
	}
	for _, test := range tests {
		var on []string
		for _, w := range load(edited(t, test.edits)).Stack.WithDefaults().workloads() {
			on = append(on, w.name)
		}
		assert.ElementsMatch(t, test.want, on, test.edits)
	}
}

func TestOnlyCapturedPodsGetIRSA(t *testing.T) {
	dns := load(edited(t, "fargateProfiles.a.selectors = {namespace: kube-system, labels: {k8s-app: kube-dns}}")).Stack.WithDefaults()
	assert.True(t, dns.AddonOnFargate("coredns"))
	assert.False(t, dns.ChartOnFargate("cluster-autoscaler"))
	assert.False(t, dns.NeedsIRSA(), "CoreDNS has no role")

	all := load(edited(t, "fargateProfiles.a.selectors = {namespace: '*'}")).Stack.WithDefaults()
	assert.Equal(t, IRSA, all.Charts["cluster-autoscaler"].Via)
	assert.Equal(t, PodIdentity, all.Addons["vpc-cni"].Via, "a DaemonSet never runs on Fargate")
	assert.True(t, all.NeedsIRSA())
}

func TestAnExistingClustersVersionReachesItsGroupsLater(t *testing.T) {
	stack := load(edited(t, existing)).Stack.WithDefaults()
	assert.Empty(t, stack.Cluster.IPFamily)
	assert.Equal(t, Network{}, stack.Network)
	assert.Equal(t, new(false), stack.Cluster.Protect)

	stack.Cluster.Version = "1.35"
	assert.Equal(t, Version("1.35"), stack.WithDefaults().NodeGroups["core"].Version)
}

func TestDefaultsAreIdempotentAndLeaveTheReceiverAlone(t *testing.T) {
	for _, file := range exampleFiles(t) {
		loaded, err := LoadFile(file)
		require.NoError(t, err)
		again, err := LoadFile(file)
		require.NoError(t, err)

		settled := loaded.Stack.WithDefaults()
		assert.Equal(t, settled, settled.WithDefaults(), file)
		for _, group := range settled.NodeGroups {
			*group.Size.Min, group.InstanceTypes[0] = 99, "changed"
		}
		assert.Equal(t, again.Stack, loaded.Stack, file)
	}
}

func TestTheCNIGetsItsVariablesAsText(t *testing.T) {
	loaded := load(edited(t, "addons.vpc-cni.values = {env: {A: true, B: 10000000, C: x}, init: {env: {D: false}}, nodeAgent: {enabled: true}}"))
	values := loaded.Stack.WithDefaults().Addons["vpc-cni"].Values
	assert.Equal(t, map[string]any{"A": "true", "B": "10000000", "C": "x"}, values["env"])
	assert.Equal(t, "false", dig(values, "init", "env", "D"))
	assert.Equal(t, true, dig(values, "nodeAgent", "enabled"))
	assert.Equal(t, true, dig(loaded.Stack.Addons["vpc-cni"].Values, "env", "A"), "the stack as written is left alone")
}
