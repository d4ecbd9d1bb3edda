package convert

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/golden"
)

var (
	today   = time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC)
	samples = []string{"shop", "legacy"}
)

const (
	header = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n"
	named  = header + "metadata: {name: shop, region: eu-west-1, version: '1.36'}\n"
)

func sample(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name + ".yaml")
	require.NoError(t, err)
	return string(text)
}

func convert(t *testing.T, input string) *Result {
	t.Helper()
	result, err := Convert([]byte(input), Options{Now: today})
	require.NoError(t, err)
	return result
}

func stackOf(result *Result) config.Stack {
	return config.LoadText(outputName, []byte(result.StackFile)).Stack
}

func keyAt(t *testing.T, result *Result, path string) Key {
	t.Helper()
	for _, key := range result.Keys {
		if key.Path == path {
			return key
		}
	}
	require.FailNow(t, "no verdict", "on %s in:\n%s", path, result.Report())
	return Key{}
}

func TestSamples(t *testing.T) {
	for _, name := range samples {
		t.Run(name, func(t *testing.T) {
			result := convert(t, sample(t, name))
			require.True(t, result.Complete, result.Report())
			result.Findings = nil // Warnings belong to the checks, and their words may change.
			golden.Equal(t, name+".stack.golden", result.StackFile)
			golden.Equal(t, name+".report.golden", result.Report())
		})
	}
}

func TestVersion(t *testing.T) {
	for _, test := range []struct {
		written, policy string
		version         config.Version
		support         config.Support
		outcome         Outcome
	}{
		{`"1.35"`, "", "1.35", "", Carried},
		{"1.36", "STANDARD", "1.36", config.SupportStandard, Carried},
		{"v1.35", "", "1.35", "", Carried},
		{"1.33", "", "1.33", config.SupportExtended, Carried},
		{"1.34", "STANDARD", "1.34", config.SupportExtended, Carried},
		{"1.31", "", "1.36", "", Changed},
		{"1.30", "", "1.36", "", Changed},
		{"latest", "", "1.36", "", Changed},
		{"newest", "", "1.36", "", Unsupported},
	} {
		t.Run(test.written+test.policy, func(t *testing.T) {
			result := convert(t, fmt.Sprintf("%smetadata: {name: a, region: eu-west-1, version: %s}\nupgradePolicy: {supportType: %q}",
				header, test.written, test.policy))
			assert.Equal(t, test.version, stackOf(result).Cluster.Version)
			assert.Equal(t, test.support, stackOf(result).Cluster.Support)
			assert.Equal(t, test.outcome, keyAt(t, result, "metadata.version").Outcome)
		})
	}
}

func TestSizesFollowEksctl(t *testing.T) {
	for written, want := range map[string][2]int{
		"": {2, 2}, "desiredCapacity: 5": {5, 5}, "desiredCapacity: 0": {0, 1}, "minSize: 3": {3, 3},
		"maxSize: 7": {2, 7}, "minSize: 1, desiredCapacity: '4'": {1, 4},
	} {
		group := stackOf(convert(t, named+"managedNodeGroups: [{name: a, "+written+"}]")).NodeGroups["a"]
		assert.Equal(t, want, [2]int{*group.Size.Min, *group.Size.Max}, written)
		assert.Equal(t, []string{"m5.large"}, group.InstanceTypes)
		assert.Equal(t, 80, group.Disk.SizeGiB)
	}
}

func TestWhatIsLostIsSaidToBe(t *testing.T) {
	for path, input := range map[string]string{
		"outpost":                             "outpost: {controlPlaneInstanceType: m5.large}",
		"nodeGroups[0]":                       "nodeGroups: [{name: a, amiFamily: WindowsServer2004CoreContainer}]",
		"nodeGroups[0].amiFamily":             "nodeGroups: [{name: a, amiFamily: Ubuntu2404}]",
		"nodeGroups[0].ami":                   "nodeGroups: [{name: a, amiFamily: AmazonLinux2, ami: ami-0123456789abcdef0}]",
		"nodeGroups[0].minSize":               "nodeGroups: [{name: a, minSize: many}]",
		"nodeGroups[0].labels":                "nodeGroups: [{name: a, labels: [b]}]",
		"nodeGroups[0].labels.secure":         "nodeGroups: [{name: a, labels: {secure: 'yes'}}]",
		"nodeGroups[0].spot":                  "nodeGroups: [{name: a, spot: true}]",
		"nodeGroups[0].instanceSelector":      "nodeGroups: [{name: a, instanceSelector: {gpus: 1}}]",
		"nodeGroups[0].ssh.publicKeyPath":     "nodeGroups: [{name: a, ssh: {publicKeyPath: key.pub}}]",
		"nodeGroups[0].efaEnabled":            "nodeGroups: [{name: a, efaEnabled: true}]",
		"managedNodeGroups[0].launchTemplate": "managedNodeGroups: [{name: a, launchTemplate: {id: lt-1}}]",
		"nodeGroups[0].overrideBootstrapCommand": "nodeGroups: [{name: a, overrideBootstrapCommand: " +
			"'{kind: NodeConfig, spec: {containerd: {config: x}}}'}]",
		"vpc.subnets":                      "vpc: {subnets: {private: {eu-west-1a: {cidr: 10.0.0.0/20}}}}",
		"vpc.subnets.private.a":            "vpc: {id: vpc-0123abcd, subnets: {private: {a: {az: eu-west-1a}}}}",
		"localZones":                       "localZones: [eu-west-1-dub-1a]\nvpc: {id: vpc-0123abcd}",
		"vpc.autoAllocateIPv6":             "vpc: {id: vpc-0123abcd, autoAllocateIPv6: true}",
		"remoteNetworkConfig.iam.provider": "remoteNetworkConfig: {iam: {provider: IRA, caBundleCert: x}, remoteNodeNetworks: [{cidrs: [10.80.0.0/16]}]}",
		"vpc.publicAccessCIDRs":            "vpc: {clusterEndpoints: {publicAccess: false}, publicAccessCIDRs: [192.0.2.0/24]}",
		"addons[0].configurationValues":    "addons: [{name: coredns, configurationValues: '{oops'}]",
		"iamIdentityMappings[0]":           "iamIdentityMappings: [{account: '210987654321'}]",
		"iam.fargatePodExecutionRolePermissionsBoundary": "iam: {serviceRolePermissionsBoundary: 'arn:aws:iam::210987654321:policy/a', " +
			"fargatePodExecutionRolePermissionsBoundary: 'arn:aws:iam::210987654321:policy/b'}",
		"iam.serviceAccounts[0].wellKnownPolicies.autoScaler": "iam: {serviceAccounts: [{metadata: {name: app}, wellKnownPolicies: {autoScaler: true}}]}",
		"accessConfig.accessEntries[0].accessPolicies[0]": "accessConfig: {accessEntries: [{principalARN: 'arn:aws:iam::210987654321:role/a', " +
			"accessPolicies: [{policyARN: 'arn:aws:eks::aws:cluster-access-policy/AmazonEKSAdminPolicy', accessScope: {type: namespace}}]}]}",
	} {
		t.Run(path, func(t *testing.T) {
			result := convert(t, named+input)
			assert.Equal(t, Unsupported, keyAt(t, result, path).Outcome)
			assert.False(t, result.Complete)
			assert.Contains(t, result.StackFile, "# Left out: "+path+":")
			assert.Equal(t, "shop", stackOf(result).Cluster.Name, "the rest is still converted")
		})
	}
}

func TestMisspeltKeyNamesTheNearest(t *testing.T) {
	key := keyAt(t, convert(t, named+"nodeGroups:\n  - name: a\n    desiredCapacty: 3\n"), "nodeGroups[0].desiredCapacty")
	assert.Equal(t, 6, key.Line)
	assert.Contains(t, key.Message, "desiredCapacity")
}

func TestAStackThatFailsTheChecksIsIncomplete(t *testing.T) {
	result := convert(t, named+"managedNodeGroups: [{name: a, minSize: 5, maxSize: 2}]")
	assert.Empty(t, result.with(Unsupported))
	assert.True(t, result.Findings.HasErrors())
	assert.False(t, result.Complete)
}

func TestOtherShapesOfCluster(t *testing.T) {
	const group = "managedNodeGroups: [{name: a}]\n"
	for name, test := range map[string]struct {
		input string
		check func(*testing.T, config.Stack)
	}{
		"private by default": {group, func(t *testing.T, s config.Stack) {
			assert.Empty(t, s.Cluster.Endpoint.PublicCIDRs)
			assert.Equal(t, config.Private, s.NodeGroups["a"].Placement)
		}},
		"public where asked": {"managedNodeGroups: [{name: a, privateNetworking: false}]\nvpc: {clusterEndpoints: {publicAccess: true}}",
			func(t *testing.T, s config.Stack) {
				assert.Equal(t, []string{"0.0.0.0/0"}, s.Cluster.Endpoint.PublicCIDRs)
				assert.Equal(t, config.Public, s.NodeGroups["a"].Placement)
			}},
		"no way out": {group + "privateCluster: {enabled: true, additionalEndpointServices: [logs]}", func(t *testing.T, s config.Stack) {
			assert.Equal(t, config.EgressNone, s.Network.Egress)
			assert.Equal(t, []string{"logs"}, s.Network.Endpoints)
			assert.Contains(t, s.Addons, "metrics-server")
		}},
		"auto mode": {"autoModeConfig: {enabled: true}", func(t *testing.T, s config.Stack) {
			assert.Equal(t, []string{"general-purpose", "system"}, s.AutoMode.NodePools)
			assert.Empty(t, s.NodeGroups)
		}},
		"no nodes": {"", func(t *testing.T, s config.Stack) { assert.Contains(t, s.NodeGroups, "system") }},
		"no logs": {group + "cloudWatch: {clusterLogging: {enableTypes: []}}", func(t *testing.T, s config.Stack) {
			assert.Empty(t, s.Cluster.Logs.Types)
		}},
		"services in Keelson's range": {group + "kubernetesNetworkConfig: {serviceIPv4CIDR: 10.0.0.0/16}", func(t *testing.T, s config.Stack) {
			assert.Equal(t, "192.168.0.0/16", s.Network.CIDR)
		}},
		"selector": {"managedNodeGroups: [{name: a, instanceSelector: {vCPUs: 4, memory: 16 GiB, cpuArchitecture: arm64, deny: 6g}}]",
			func(t *testing.T, s config.Stack) {
				assert.Equal(t, []string{"m7g.xlarge"}, s.NodeGroups["a"].InstanceTypes)
			}},
		"names that collide": {"managedNodeGroups: [{name: A, minSize: 1}, {name: a, minSize: 3}]", func(t *testing.T, s config.Stack) {
			assert.Equal(t, 3, *s.NodeGroups["a-2"].Size.Min)
		}},
		"text that looks like more": {`managedNodeGroups: [{name: "a\nconfig: 1", tags: {a: 007, b: 2024-01-02, c: "no", d: 1e3}}]`,
			func(t *testing.T, s config.Stack) {
				assert.Equal(t, map[string]string{"a": "007", "b": "2024-01-02", "c": "no", "d": "1e3"}, s.NodeGroups["a-config-1"].Tags)
			}},
	} {
		t.Run(name, func(t *testing.T) {
			result := convert(t, named+test.input)
			require.True(t, result.Complete, result.Report())
			test.check(t, stackOf(result).WithDefaults())
		})
	}
}

func TestFormsOfAFile(t *testing.T) {
	plain := named + "managedNodeGroups:\n  - name: a\n    instanceTypes: [m6i.large]\n    spot: true\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune("---\n" + plain)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, input := range map[string]string{
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll("---\n"+plain, "\n", "\r\n"),
		"UTF-16":          string(wide),
		"empty documents": "# note\n---\n---\n" + plain + "...\n---\n# end\n",
		"directive":       "%YAML 1.1\n---\n" + plain,
		"other documents": "kind: Namespace\nmetadata: {name: x}\n---\n" + plain + "--- # more\nkind: Secret\n",
		"other spellings": named + "managed_node_groups: {Name: a, instanceTypes: m6i.large, spot: 'True'}\n",
		"JSON": "{\n\t\"kind\": \"ClusterConfig\",\n\t\"metadata\": {\"name\": \"shop\", \"region\": \"eu-west-1\", \"version\": \"1.36\"},\n" +
			"\t\"managedNodeGroups\": [{\"name\": \"a\", \"instanceTypes\": [\"m6i.large\"], \"spot\": true, \"ssh\": null}]\n}",
	} {
		result := convert(t, input)
		assert.Equal(t, convert(t, plain).StackFile, result.StackFile, name)
		assert.True(t, result.Complete, name)
	}
}

func TestSeveralClusters(t *testing.T) {
	input := named + "---\n" + strings.Replace(named, "shop", "lab", 1)
	first := convert(t, input)
	assert.False(t, first.Complete)
	assert.Equal(t, 5, keyAt(t, first, "ClusterConfig").Line)

	second, err := Convert([]byte(input), Options{Cluster: "lab", Now: today})
	require.NoError(t, err)
	assert.True(t, second.Complete)
	assert.Equal(t, "lab", stackOf(second).Cluster.Name)
	assert.Equal(t, []Document{{Line: 1, Kind: "ClusterConfig", Name: "shop"}}, second.Skipped)

	_, err = Convert([]byte(input), Options{Cluster: "nope"})
	assert.ErrorContains(t, err, `"shop", "lab"`)
}

func TestUnreadableInput(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	for cause, input := range map[string]string{
		"empty":                       "# nothing\n",
		`the kind is "Deployment"`:    "kind: Deployment\n",
		"kind: ClusterConfig":         "just some words",
		"v1alpha4":                    "apiVersion: eksctl.io/v1alpha4\nkind: ClusterConfig\n",
		"line 6: the key":             named + "---\na: 1\na: 2\n",
		"line 1 has a Markdown fence": "```yaml\n" + named + "```\n",
		"line 5 has a tab":            named + "vpc:\n\tcidr: 10.0.0.0/16\n",
		"line 1 has a no-break space": "kind:\u00a0ClusterConfig\nmetadata: {}\n",
		"line 2 has a // comment":     "{\n// note\n\"kind\": \"ClusterConfig\", \"a\": 1}: a: b",
		"not valid YAML":              "\x00\x01\x02",
		"larger than":                 named + "#" + strings.Repeat("x", 1<<20),
		"32 levels":                   named + "a: " + strings.Repeat("[", 40) + strings.Repeat("]", 40),
		"aliases expand":              named + bomb,
		"200 documents":               strings.Repeat("---\n", 300),
	} {
		_, err := Convert([]byte(input), Options{})
		assert.ErrorContains(t, err, cause)
	}
}

func TestAutoscalerHintsThatKeelsonSetsAreNotCarried(t *testing.T) {
	const hint = "k8s.io/cluster-autoscaler/node-template/resources/"
	result := convert(t, named+"managedNodeGroups: [{name: a, tags: {"+hint+"ephemeral-storage: 20G, "+hint+"example.com/widget: '2'}}]")
	assert.True(t, result.Complete, result.Report())
	assert.Equal(t, map[string]string{hint + "example.com/widget": "2"}, stackOf(result).NodeGroups["a"].Tags)
}
