package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/rules"
)

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, times(9, fmt.Sprintf("*a%d", i-1)))
	}
	return text
}

func nested(levels int) string {
	return smallStack + "other: " + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1)
}

var faultyFiles = []struct {
	name, text, rule, says string
	line                   int
}{
	{"tab", "config:\n\taws:region: x", rules.Syntax, "indented with a tab", 2},
	{"non-breaking space", strings.Replace(smallStack, "region: ", "region:\u00a0", 1), rules.Syntax, "non-breaking space", 3},
	{"Markdown", "```yaml" + smallStack + "```", rules.Syntax, "Markdown fence", 1},
	{"merge conflict", smallStack + "<<<<<<< HEAD\n  a: b\n", rules.Syntax, "merge conflict", 7},
	{"open quote", smallStack + "  a: 'b", rules.Syntax, "not valid YAML", 7},
	{"key twice", smallStack + "  aws:region: us-east-1", rules.Syntax, "first on line 3", 7},
	{"two documents", smallStack + "---\nconfig: {}", rules.Syntax, "second YAML document", 7},
	{"a list", "- a", rules.Syntax, "is a mapping", 1},
	{"infinity", smallStack + "  keelson:tags: {a: .inf}", rules.Syntax, "needs quotes", 7},
	{"too large", smallStack + "#" + letters(1<<20), rules.FileLimit, "1 MiB", 1},
	{"too deep", nested(33), rules.FileLimit, "32 levels", 7},
	{"far too deep", nested(200_000), rules.FileLimit, "32 levels", 7},
	{"alias bomb", aliasBomb(), rules.FileLimit, "1 MiB", 1},
	{"alias loop", "a: &a [*a]", rules.FileLimit, "32 levels", 1},
	{"merge loop", "a: &a {<<: *a}", rules.FileLimit, "32 levels", 1},
	{"section beside config", smallStack + "keelson:tags: {a: b}", rules.MisplacedKey, "not under `config`", 7},
	{"misspelt config", strings.Replace(smallStack, "config", "Config", 1), rules.MisplacedKey, "ignores", 2},
}

func TestAFaultyFileGivesOneFinding(t *testing.T) {
	for _, test := range faultyFiles {
		t.Run(test.name, func(t *testing.T) {
			findings := load(test.text).Check(today)
			require.Len(t, findings, 1, "%s", findings)
			assert.Equal(t, SeverityError, findings[0].Severity)
			assert.Equal(t, test.rule, findings[0].Rule)
			assert.Contains(t, findings[0].Message, test.says)
			assert.Equal(t, test.line, findings[0].Line)
		})
	}
}

func TestTheFixSaysWhatWasMeant(t *testing.T) {
	for edits, want := range map[string]string{
		"core.lables = {a: b}":          "write `labels`, the nearest known key.",
		"core.minSize = 1":              "write `min` under `size`.",
		"core.desiredCapacity = 2":      "write `desired` under `size`.",
		"version = 1.36":                "write `version` under `cluster`.",
		"core.size.colour = red":        "the keys here are min, max, desired.",
		"core.disk = 100":               "with the keys sizeGiB, type,",
		"addons.coredns = false":        "write {enabled: false}.",
		"core.os = al2":                 "use al2023.",
		"core.instanceTypes = c5.lrage": "The nearest is large.",
	} {
		findings := load(edited(t, edits)).Check(today)
		require.Len(t, findings, 1, edits)
		assert.Contains(t, findings[0].Fix, want)
	}
}

func TestOtherFormsReadAsThePlainOne(t *testing.T) {
	forms := map[string]string{
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll(smallStack, "\n", "\r\n"),
		"document marks":  "---" + smallStack + "---\n",
		"at the limits":   nested(32) + "\n#" + letters(1<<20-300),
		"no namespace":    strings.ReplaceAll(smallStack, "keelson:", ""),
		"older key form":  strings.ReplaceAll(smallStack, "aws:", "aws:config:"),
		"other spellings": edited(t, "nodeGroups = -; Node-Groups.core = {INSTANCE_TYPES: m7g.large, Size: {Min: '2', max: 4.0}}; cluster.version = V1.36"),
		"JSON text":       edited(t, `cluster = '{"name": "shop", "version": 1.36}'; core.instanceTypes = '["m7g.large"]'; core.size = '{"min":2,"max":4}'`),
		"empty sections":  edited(t, "tags = ~; charts = {}; access = ''; identities = []; network.existing = {}; core.ssh = ~; autoMode = {}"),
		"merge keys": `
first: &first {size: {min: 2, max: 4}, instanceTypes: [t3.large]}
second: &second {size: {min: 9, max: 9}}
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.36"}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], <<: [*first, *second]}`,
	}
	want := load(smallStack).Stack
	for name, text := range forms {
		t.Run(name, func(t *testing.T) {
			loaded := load(text)
			assert.Empty(t, loaded.Check(today))
			assert.Equal(t, want, loaded.Stack)
		})
	}
}

func TestValuesArriveAsMeant(t *testing.T) {
	stack := load(edited(t, "cluster.version = 1.40; cluster.logs.types = []; network.zones = [eu-west-1a, eu-west-1b]; "+
		"core.labels = {Team_Name: 42, on: true}; core.update.maxUnavailable = 50%; core.repair = no; "+
		"core.policy = {Version: 2012-10-17}; core.kubelet.config = {a: 1, b: 0.5, c: ~, d: [x]}; "+
		"aws:profile = 123; aws:assumeRole = {roleArn: r, sessionName: s}; aws:defaultTags = {tags: {a: 1}}")).Stack
	core := stack.NodeGroups["core"]

	assert.Equal(t, Version("1.40"), stack.Cluster.Version)
	assert.Equal(t, []LogType{}, stack.WithDefaults().Cluster.Logs.Types)
	assert.Equal(t, Zones{Names: []string{"eu-west-1a", "eu-west-1b"}}, stack.Network.Zones)
	assert.Equal(t, map[string]string{"Team_Name": "42", "on": "true"}, core.Labels)
	assert.Equal(t, Amount{Percent: 50}, core.Update.MaxUnavailable)
	assert.Equal(t, new(false), core.Repair)
	assert.Equal(t, Document{"Version": "2012-10-17"}, core.Policy)
	assert.Equal(t, Document{"a": 1, "b": 0.5, "c": nil, "d": []any{"x"}}, core.Kubelet.Config)
	assert.Equal(t, Provider{Region: "eu-west-1", Profile: "123", AssumeRoleARN: "r", DefaultTags: map[string]string{"a": "1"}}, stack.AWS)
}

func TestValuesFilesAreLaidUnderTheConfig(t *testing.T) {
	dir := projectWith(t, map[string]string{
		"Pulumi.yaml":                           "name: shop",
		"chart-values/metrics-server.yaml":      "{a: base, b: base, c: base, d: base, map: {x: 1, z: 1}, list: [1, 2]}",
		"chart-values/metrics-server.prod.yaml": "{b: stack, c: stack, d: stack, map: {z: 2}, list: [3]}",
		"chart-values/metrics-server.dev.yaml":  "{a: other stack}",
		"chart-values/cluster-autoscaler.yaml":  "{debug: no, text: 'no', since: 2026-01-02}",
		"chart-values/karpenter.yaml":           "not: [read",
		"more.yaml":                             "{c: file, d: file}",
	})
	loaded := LoadText(filepath.Join(dir, "Pulumi.prod.yaml"),
		[]byte(edited(t, "charts.metrics-server = {valuesFiles: more.yaml, values: {d: config, map: {x: ~}}}")))

	assert.Empty(t, loaded.Check(today))
	assert.Equal(t, Document{"a": "base", "b": "stack", "c": "file", "d": "config", "map": map[string]any{"x": nil, "z": 2}, "list": []any{3}},
		loaded.Stack.Charts["metrics-server"].Values)
	assert.Equal(t, Document{"debug": false, "text": "no", "since": "2026-01-02"}, loaded.Stack.Charts["cluster-autoscaler"].Values)
	assert.NotContains(t, loaded.Stack.Charts, "karpenter")
}

func TestAFaultyValuesFileIsNamed(t *testing.T) {
	dir := projectWith(t, map[string]string{"Pulumi.yaml": "name: shop", "chart-values/metrics-server.yaml": "a: 1\na: 2"})
	findings := LoadText(filepath.Join(dir, "Pulumi.prod.yaml"), []byte(smallStack)).Check(today)

	require.Equal(t, []string{"error syntax charts.metrics-server"}, summary(findings))
	assert.Equal(t, filepath.Join(dir, "chart-values", "metrics-server.yaml"), findings[0].File)
	assert.Equal(t, 2, findings[0].Line)
}

func TestTheProjectFileSuppliesItsNameAndConfig(t *testing.T) {
	dir := projectWith(t, map[string]string{
		"Pulumi.yaml":                    "{name: shop, stackConfigDir: stacks, config: {'aws:region': us-east-1, 'keelson:tags': {value: {a: b}}}}",
		"stacks/Pulumi.prod.yaml":        edited(t, "cluster.name = -"),
		"stacks/Pulumi.prod.deploy.yaml": "",
	})
	files, err := StackFiles(dir)
	require.NoError(t, err)
	require.Len(t, files, 1)
	loaded, err := LoadFile(files[0])
	require.NoError(t, err)

	assert.Equal(t, "shop-prod", loaded.Stack.WithDefaults().Cluster.Name)
	assert.Equal(t, "eu-west-1", loaded.Stack.AWS.Region)
	assert.Equal(t, map[string]string{"a": "b"}, loaded.Stack.Tags)
	assert.Equal(t, dir, loaded.Stack.Dir)
}

func TestNothingIsMissingFromAFileThatImportsEnvironments(t *testing.T) {
	loaded := load("environment: [shared]\nconfig:\n  keelson:nodeGroups: {core: {spotMaxPrice: 1, metadataHopLimit: 99}}")

	assert.Equal(t, []string{"warning not-checked environment", "error out-of-range nodeGroups.core.metadataHopLimit"}, summary(loaded.Check(today)))
	assert.True(t, loaded.Unseen("aws:region"))
	assert.False(t, loaded.Unseen("nodeGroups.core.spotMaxPrice"))
}

func TestTheProgramUsesTheFileOnlyWhereItAgrees(t *testing.T) {
	text := edited(t, "tags.code = 007")
	dir := projectWith(t, map[string]string{"Pulumi.yaml": "name: shop", "Pulumi.prod.yaml": text})
	program := ProgramConfig{Project: "shop", Stack: "prod", Dir: dir, Values: handedOver(t, text)}

	findings := LoadProgram(program).Check(today)
	require.Equal(t, []string{"error needs-quotes tags.code"}, summary(findings))
	assert.True(t, strings.HasPrefix(findings.String(), "Pulumi.prod.yaml:7: error: tags.code: "), findings.String())

	program.Values["keelson:tags"] = `{"code": "008"}`
	assert.Empty(t, LoadProgram(program).Check(today))
}

func TestAStackWrittenInGoIsCheckedAsStrictly(t *testing.T) {
	stack := load(edited(t, "cluster.logs.types = []")).Stack
	loaded := LoadStack(stack)
	assert.Empty(t, loaded.Check(today))
	assert.Equal(t, stack, loaded.Stack)

	core := stack.NodeGroups["core"]
	core.Capacity, core.InstanceProfile = "cheap", "nodes"
	stack.NodeGroups["core"] = core
	assert.Equal(t, []string{"error invalid-value nodeGroups.core.capacity", "error not-applicable nodeGroups.core.instanceProfile"},
		summary(LoadStack(stack).Check(today)))
}
