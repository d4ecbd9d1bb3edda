package preflight_test

import (
	"encoding/json"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/mockaws"
	"github.com/keelson/keelson/preflight"
)

// engine fails the test if a resource is registered.
type engine struct {
	*mockaws.Account
	t *testing.T
}

func (e engine) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	e.t.Errorf("registered %s", args.TypeToken)
	return "", nil, nil
}

// warnings is a log that keeps them.
type warnings struct {
	pulumi.Log
	logged []string
}

func (w *warnings) Warn(message string, _ *pulumi.LogArgs) error {
	w.logged = append(w.logged, message)
	return nil
}

func typedStack() config.Stack {
	return config.Stack{
		Cluster: config.Cluster{Version: "1.37"},
		NodeGroups: map[string]config.NodeGroup{
			"core": {InstanceTypes: []string{"m7g.large"}, Size: config.Size{Min: new(2), Max: new(3)}},
		},
	}
}

type outcome struct {
	stack    config.Stack
	facts    facts.Facts
	warnings []string
	err      error
}

func inProgram(t *testing.T, run func(*pulumi.Context) (config.Stack, facts.Facts, error), options ...pulumi.RunOption) (got outcome) {
	inRegion := typedStack()
	inRegion.AWS.Region = "eu-west-1"
	require.NoError(t, pulumi.RunErr(func(ctx *pulumi.Context) error {
		log := &warnings{Log: ctx.Log}
		ctx.Log = log
		got.stack, got.facts, got.err = run(ctx)
		got.warnings = log.logged
		return nil
	}, append(options, pulumi.WithMocks("shop", "prod", engine{mockaws.Healthy(inRegion), t}))...))
	return got
}

func TestRunCompletesATypedConfigFromPulumi(t *testing.T) {
	given := typedStack()
	got := inProgram(t, func(ctx *pulumi.Context) (config.Stack, facts.Facts, error) { return preflight.Run(ctx, given) })
	require.NoError(t, got.err)
	assert.Equal(t, "shop-prod", got.stack.Cluster.Name)
	assert.Equal(t, "eu-west-1", got.stack.AWS.Region)
	assert.Equal(t, "AL2023_ARM_64_STANDARD", got.facts.NodeGroups["core"].AMIType)
	assert.Contains(t, got.warnings[0], "[endpoint-unreachable]\n  Fix: ")
	assert.Equal(t, typedStack(), given, "the caller's config is left alone")
}

func TestRunReturnsEveryErrorAtOnce(t *testing.T) {
	given := typedStack()
	given.Cluster.Logs.RetentionDays, given.Access.Viewers = 91, []string{"role/nobody"}
	got := inProgram(t, func(ctx *pulumi.Context) (config.Stack, facts.Facts, error) { return preflight.Run(ctx, given) })
	var refusal *preflight.Error
	require.ErrorAs(t, got.err, &refusal)
	require.Len(t, refusal.Findings, 2)
	assert.Regexp(t, `(?s)^found 2 errors, and changed nothing:\nerror: access.viewers\[0\]: .*Fix: .*cluster.logs.retentionDays`, got.err.Error())
}

func stackConfig() map[string]string {
	return map[string]string{
		"aws:region":         "eu-west-1",
		"keelson:cluster":    `{"version": "1.37"}`,
		"keelson:nodeGroups": `{"core": {"instanceTypes": ["m7g.large"], "size": {"min": 2, "max": 3}}}`,
	}
}

func TestRunStackConfigReadsItsNamespaceInAnyProject(t *testing.T) {
	got := inProgram(t, preflight.RunStackConfig, func(info *pulumi.RunInfo) {
		info.Config, info.ConfigSecretKeys = stackConfig(), []string{"keelson:nodeGroups"}
	})
	require.NoError(t, got.err)
	assert.Equal(t, "shop-prod", got.stack.Cluster.Name)
	assert.Equal(t, 2, got.facts.NodeGroups["core"].Desired)
	assert.True(t, got.stack.IsSecret("nodeGroups"))
}

func TestRunStackConfigSeesAMisspeltSection(t *testing.T) {
	values := stackConfig()
	values["keelson:netwerk"] = `{"zones": 2}`
	text, err := json.Marshal(values)
	require.NoError(t, err)
	t.Setenv(pulumi.EnvConfig, string(text))
	assert.ErrorContains(t, inProgram(t, preflight.RunStackConfig).err, "[unknown-key]")
}
