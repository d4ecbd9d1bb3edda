package survey_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/plan/plantest"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/survey"
)

// The second run reads back what the components made, so this holds the two sides to one another.
func TestASecondRunFindsNothingAndKeepsEverything(t *testing.T) {
	files, err := filepath.Glob("../../examples/Pulumi.*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	tunnel := plantest.Env("KEELSON_TUNNEL", "any")
	for _, path := range append(files, "../../Pulumi.dev.yaml", "../../Pulumi.prod.yaml") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			first := plantest.RunFile(t, path, tunnel)
			second := plantest.RunFile(t, path, tunnel, plantest.After(first))
			assert.Equal(t, first.Findings, second.Findings)
			assert.Equal(t, first.Resources, second.Resources)
			calls := second.Account.Calls()
			assert.Equal(t, slices.Compact(slices.Clone(calls)), calls, "a look-up was repeated")
		})
	}
}

func TestWhatRollsOrReplacesNodes(t *testing.T) {
	const replaces, rolls, nothing = rules.NodeReplacement, rules.NodeRoll, ""
	for _, c := range []struct{ change, says, managed, selfManaged string }{
		{`instanceTypes: [c7i.large]`, "instance types", replaces, rolls},
		{`capacity: spot, instanceTypes: [m7i.large, m6i.large]`, "capacity", replaces, rolls},
		{`os: bottlerocket`, "image", replaces, rolls},
		{`image: {id: ` + ami + `}`, "image", replaces, rolls},
		{`zones: [eu-west-1a]`, "subnets", replaces, nothing},
		{`image: {release: 1.36.0-20261205}`, "image", rolls, rolls},
		{`disk: {iops: 4000}`, "disk", rolls, rolls},
		{`tags: {team: shop}`, "tags", rolls, rolls},
		{`monitoring: true`, "monitoring", rolls, rolls},
		{`metadataHopLimit: 2`, "hop limit", rolls, rolls},
		{`preBootstrap: echo hello`, "user data", rolls, rolls},
		{`securityGroups: {ids: [` + sg + `]}`, "security groups", rolls, rolls},
		{`ssh: {keyName: ops, allowFrom: [10.8.0.0/16]}`, "SSH key", rolls, rolls},
		{`roleArn: "` + iam + `role/nodes"`, "role", replaces, rolls + " " + rules.NodesCutOff},
		{`labels: {team: shop}`, "user data", nothing, rolls},
		{`size: {min: 3, max: 9}, update: {maxUnavailable: 2}`, "", nothing, nothing},
	} {
		for kind, want := range map[string]string{"managed": c.managed, "self-managed": c.selfManaged} {
			t.Run(kind+"/"+c.change, func(t *testing.T) {
				t.Parallel()
				planned := scene{deployed: core("kind: " + kind), stack: core(c.change)}.try(t)
				require.Equal(t, want, strings.Join(ruleNames(planned), " "), planned.Findings.String())
				if want != nothing {
					assert.Regexp(t, "a change of .*"+c.says+".* 2 running nodes", planned.Findings[0].Message)
				}
			})
		}
	}
}

func TestOfflineAndLiveErrorsComeTogether(t *testing.T) {
	planned := scene{
		stack: and(sshKey, core(`labels: {node-role.kubernetes.io/worker: "yes"}`), `nodeGroups: {typo: {instanceTypes: [m7i.larg], size: {min: 0, max: 1}}}`),
		live:  func(a *account) { clear(a.KeyPairs) },
	}.try(t)
	var paths []string
	for _, finding := range planned.Findings {
		paths = append(paths, finding.Path)
	}
	assert.ElementsMatch(t, []string{
		`nodeGroups.core.labels["node-role.kubernetes.io/worker"]`, "nodeGroups.core.ssh.keyName", "nodeGroups.typo.instanceTypes[0]",
	}, paths, "and the misspelt type only once")
	assert.Empty(t, planned.Resources)
}

func TestOnePrincipalWrittenInTwoWays(t *testing.T) {
	second := func(principal string) []string {
		return ruleNames(scene{stack: and(teamEntry, `access: {entries: {too: {principalArn: `+principal+`, groups: [readers]}}}`)}.try(t))
	}
	assert.Equal(t, []string{rules.DuplicatePrincipal}, second("role/team"))
	assert.Empty(t, second("user/team"))
}

// A run that goes on without an answer must build exactly what it would have built with one.
func TestAFailedLookupStopsTheRunOrChangesNothing(t *testing.T) {
	stack := and(inVPC, mirror, profile, teamEntry, suppliedKey, sshKey, podIdentity, irsa, `network: {prefixDelegation: true, endpoints: [s3]}`,
		`karpenter: {pools: {general: {os: al2023}}}`, core(`securityGroups: {tags: {role: db}}`),
		`nodeGroups: {own: {kind: self-managed, instanceProfile: nodes, instanceTypes: [g5.xlarge], size: {min: 0, max: 3}},
			custom: {image: {id: `+ami+`}, instanceTypes: [m7i.large], size: {min: 0, max: 3}}}`)
	for name, deployed := range map[string]string{"existing VPC": stack, "own VPC": and(profile, `network: {zones: [eu-west-1b, eu-west-1c], egress: nat-single}`)} {
		drift := func(a *account) { a.ImageDay, a.Group("core").Desired = 9, 3 }
		want := scene{deployed: deployed, live: drift}.run(t)
		var functions []string
		for _, call := range want.Account.Calls() {
			functions = append(functions, strings.Fields(call)[0])
		}
		for _, function := range slices.Compact(functions) {
			t.Run(name+"/"+function, func(t *testing.T) {
				t.Parallel()
				got := scene{
					deployed: deployed, stack: `waivers: [{rule: lookup-denied, path: nodeGroups, reason: test}]`,
					live: func(a *account) { drift(a); failing(function, "AccessDenied")(a) },
				}.try(t)
				if !got.Findings.HasErrors() {
					assert.Equal(t, want.Facts, got.Facts)
				}
			})
		}
	}
}

// noResources is an account for a run that registers nothing.
type noResources struct{ *account }

func (noResources) NewResource(pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return "", nil, nil
}

// surveyWithDelay surveys a deployed stack of so many groups, each of its own instance type, and runs wait in each look-up.
func surveyWithDelay(t testing.TB, groups int, wait func()) time.Duration {
	changes := []string{`nodeGroups: {core: null}`}
	for i := range groups {
		kind, family := []string{"managed", "self-managed"}[i%2], []string{"m", "c", "r"}[i%3]
		size := []string{"large", "xlarge", "2xlarge", "4xlarge", "8xlarge"}[i/3%5]
		changes = append(changes, fmt.Sprintf(`nodeGroups: {g%d: {kind: %s, instanceTypes: [%s%di.%s], size: {min: 1, max: 2}}}`, i, kind, family, 6+i/15, size))
	}
	text := file(t, changes...)
	live := plantest.Run(t, text, plantest.After(plantest.Run(t, text))).Account
	live.Intercept = func(string) error { wait(); return nil }
	var took time.Duration
	require.NoError(t, pulumi.RunErr(func(ctx *pulumi.Context) error {
		start := time.Now()
		result := survey.Run(ctx, config.LoadText("Pulumi.test.yaml", []byte(text)), survey.Options{Now: plantest.Today, Getenv: func(string) string { return "" }})
		took = time.Since(start)
		assert.Len(t, result.Facts.NodeGroups, groups, result.Findings.String())
		return nil
	}, pulumi.WithMocks("keelson", "test", noResources{live})))
	return took
}

func TestGroupsAreLookedUpSideBySide(t *testing.T) {
	var mutex sync.Mutex
	waiting, most := 0, 0
	count := func(change int) {
		mutex.Lock()
		defer mutex.Unlock()
		waiting += change
		most = max(most, waiting)
	}
	surveyWithDelay(t, 30, func() { count(1); time.Sleep(100 * time.Millisecond); count(-1) })
	assert.GreaterOrEqual(t, most, 30)
}

// BenchmarkLookups reports how much longer 30 groups wait than 3, with 100 ms on each look-up.
func BenchmarkLookups(b *testing.B) {
	delay := func() { time.Sleep(100 * time.Millisecond) }
	for b.Loop() {
		few, many := surveyWithDelay(b, 3, delay), surveyWithDelay(b, 30, delay)
		b.ReportMetric(few.Seconds(), "s/3-groups")
		b.ReportMetric(many.Seconds(), "s/30-groups")
	}
}
