package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/config"
)

const (
	groupType   = "aws:eks/nodeGroup:NodeGroup"
	releaseType = "kubernetes:helm.sh/v3:Release"
)

type values = map[string]any

func urnOf(kind, name string) string {
	return "urn:pulumi:prod::keelson::keelson:index:Platform$" + kind + "::" + name
}

func stepOf(op, kind, name string, before, after values, reasons ...string) step {
	s := step{Op: op, URN: urnOf(kind, name), DiffReasons: reasons}
	if op != "create" {
		s.Old = &state{Custom: true, Inputs: before}
	}
	if op != "delete" {
		s.New = &state{Custom: true, Inputs: after}
	}
	return s
}

func warning(finding config.Finding) diagnostic {
	return diagnostic{Severity: "warning", Message: "warning: " + finding.String() + "\n"}
}

func read(t *testing.T, steps []step, diagnostics ...diagnostic) *Report {
	t.Helper()
	input, err := json.Marshal(preview{Steps: steps, Diagnostics: diagnostics, ChangeSummary: map[string]int{"same": 1}})
	require.NoError(t, err)
	report, err := Read(input)
	require.NoError(t, err)
	return report
}

func TestComment(t *testing.T) {
	batch := values{"tags": values{"keelson/node-group": "batch"}}
	edge := values{"tags": []any{values{"key": "keelson/node-group", "value": "edge"}}}
	cluster := stepOf("update", "aws:eks/cluster:Cluster", "main", values{"version": "1.35"}, values{"version": "1.36"}, "version")
	cluster.Old.Protect = true
	kept := stepOf("delete", "aws:ec2/tag:Tag", "elb", nil, nil)
	kept.Old.RetainOnDelete = true

	report := read(t, []step{
		{Op: "create", URN: urnOf("keelson:index:NodeGroup", "component"), New: &state{}},
		stepOf("create", "aws:iam/policy:Policy", "b", nil, nil),
		stepOf("create", "aws:iam/policy:Policy", "a", nil, nil),
		cluster, kept,
		stepOf("replace", "aws:autoscaling/tag:Tag", "keelson/batch/a", nil, nil),
		stepOf("replace", "aws:autoscaling/tag:Tag", "keelson/batch/b", nil, nil),
		stepOf("delete", "aws:eks/fargateProfile:FargateProfile", "jobs", nil, nil),
		stepOf("create-replacement", groupType, "x", batch, batch),
		stepOf("replace", groupType, "x", batch, batch, "instanceTypes[0]"),
		stepOf("delete-replaced", groupType, "x", batch, nil),
		stepOf("delete-replaced", "aws:ec2/launchTemplate:LaunchTemplate", "left-over", nil, nil),
		stepOf("update", "aws:autoscaling/group:Group", "y", edge, edge, "launchTemplate"),
		stepOf("update", groupType, "core", nil, nil, "scalingConfig", "tagsAll"),
		stepOf("update", "pulumi:providers:kubernetes", "provider", nil, nil),
	},
		warning(config.Finding{Severity: "warning", Rule: "node-replacement", Path: "nodeGroups.batch", Message: "its 7 running nodes go."}),
		warning(config.Finding{Severity: "warning", Rule: "node-roll", Path: "nodeGroups.edge", Message: "its 1 running node goes."}),
	)

	assert.Equal(t, strings.ReplaceAll(`### Preview of 'prod': 2 warnings, 1 to replace, 2 to delete, 1 to roll, 1 to unprotect, 2 to update, 2 to create, 3 tags to change

#### Findings

'''text
warning: nodeGroups.batch: its 7 running nodes go. [node-replacement]
'''

'''text
warning: nodeGroups.edge: its 1 running node goes. [node-roll]
'''

#### Replacements and deletions

- replaces node group batch, 7 nodes ('instanceTypes')
- deletes Fargate profile jobs
- deletes launch template left-over
- rolls node group edge, 1 node ('launchTemplate')
- lifts the protection of cluster main

#### Other changes

- replaces 2 Auto Scaling group tags: 'batch/a', 'batch/b'
- updates cluster main, from '1.35' to '1.36' ('version')
- updates node group core ('scalingConfig', 'tags')
- creates 2 IAM policies: a, b
- keeps, but stops managing, tag elb
`, "'", "`"), report.Markdown())
}

func TestFindingsAreReadBackWhole(t *testing.T) {
	findings := config.Findings{
		{Severity: "error", Rule: "a-rule", File: "Pulumi.prod.yaml", Line: 31, Path: "nodeGroups.core.taints[0].key", Message: `"x: y" [is] wrong.`, Fix: "use [a]"},
		{Severity: "error", Rule: "b", File: "my stacks/Pulumi.prod.yaml", Path: `tags["a b: c"]`, Message: "too long.", Fix: "shorten it."},
		{Severity: "error", Rule: "c", Path: "aws:region", Message: "see values.yaml: error: none."},
		{Severity: "error", Rule: "d", File: "Pulumi.prod.yaml", Line: 2, Message: "the file is not valid YAML: oops.", Fix: "mend it."},
	}
	early := config.Finding{Severity: "warning", Rule: "e", File: "Pulumi.prod.yaml", Line: 4, Path: "cluster.version", Message: "old.", Fix: "raise it."}
	said := diagnostic{Severity: "error", Message: "error: an unhandled error occurred: program failed: \n1 error occurred:\n\t* found 4 errors:\n" + findings.String() + "\n"}

	report := read(t, nil, warning(early), said, said)
	assert.Equal(t, append(findings, early), report.Findings)
	assert.Empty(t, report.Messages)
	assert.True(t, report.Failed)
	assert.Contains(t, report.Markdown(), ": refused, 4 errors, 1 warning\n")
}

func TestAFailedPreviewNeverReadsAsNoChanges(t *testing.T) {
	failed := read(t, nil, diagnostic{URN: urnOf(releaseType, "podinfo"), Severity: "error", Message: "error: no such chart\n"})
	assert.Contains(t, failed.Markdown(), "`prod`: failed\n")
	assert.Contains(t, failed.Markdown(), "error: chart podinfo: no such chart")

	unfinished, err := Read([]byte(`{"steps": []}`))
	require.NoError(t, err)
	assert.True(t, unfinished.Failed)

	assert.Equal(t, "### Preview: no changes\n", read(t, nil).Markdown())
}

func TestNoValueIsShown(t *testing.T) {
	const secret = "hunter2"
	change := stepOf("update", releaseType, "app", values{"version": secret + "a"}, values{"version": secret, "values": values{"password": secret}})
	change.DetailedDiff = values{"values." + secret: nil, `values["` + secret + `"]`: nil}
	report := read(t, []step{change}, diagnostic{Severity: "info#err", Message: secret})

	encoded, err := json.Marshal(report)
	require.NoError(t, err)
	assert.NotContains(t, report.Markdown()+string(encoded), secret)
	assert.Contains(t, report.Markdown(), "updates chart app (`values`)")
}

// outsideCode is what GitHub would read as Markdown: the text that is in no fence and no code span.
func outsideCode(t *testing.T, markdown string) string {
	var outside, open string
	backticks := regexp.MustCompile("`+")
	for line := range strings.SplitSeq(markdown, "\n") {
		trimmed := strings.TrimSpace(line)
		switch {
		case open != "":
			if len(trimmed) >= len(open) && strings.Trim(trimmed, "`") == "" {
				open = ""
			}
		case strings.HasPrefix(line, "```"):
			open = backticks.FindString(line)
		default:
			from, span := 0, ""
			for _, run := range backticks.FindAllStringIndex(line, -1) {
				if span == "" {
					outside, span = outside+line[from:run[0]], line[run[0]:run[1]]
				} else if line[run[0]:run[1]] == span {
					from, span = run[1], ""
				}
			}
			require.Empty(t, span, "a code span is left open in %q", line)
			outside += line[from:] + "\n"
		}
	}
	require.Empty(t, open, "a fence is left open")
	return outside
}

func TestUsersTextStaysText(t *testing.T) {
	for _, text := range []string{
		"@user", "<img src=user>", "[user](https://example.com)", "`user", "a` user `b", "``` user", "x\n```\n# user", "x\r````\ruser",
		"\u202euser", "user_*a*", "www.user.com", "gh-12-user", "</details>user", strings.Repeat("`", 5000) + "user",
	} {
		changed := stepOf("replace", "a:b:"+text, text, nil, nil, text)
		changed.URN = strings.Replace(changed.URN, "prod", text, 1)
		markdown := read(t, []step{changed, stepOf("create", releaseType, text, nil, nil), stepOf("create", releaseType, text+"2", nil, nil)},
			warning(config.Finding{Severity: "warning", Rule: "a", Path: "tags", Message: text, Fix: text}),
			diagnostic{Severity: "warning", Message: text},
		).Markdown()
		assert.NotContains(t, outsideCode(t, markdown), "user", "%q", text)
		assert.NotContains(t, markdown, "\u202e")
		assert.NotContains(t, markdown, "\r")
	}
}

func TestTheCommentIsBounded(t *testing.T) {
	var steps []step
	var diagnostics []diagnostic
	for i := range 300 {
		long := fmt.Sprint(i, strings.Repeat("é` ", 300))
		steps = append(steps, stepOf("delete", releaseType, long, nil, nil), stepOf("update", releaseType, long, nil, nil, long))
		diagnostics = append(diagnostics, warning(config.Finding{Severity: "warning", Rule: "a", Message: long}), diagnostic{Severity: "warning", Message: long})
	}
	markdown := read(t, append(steps, stepOf("replace", "aws:eks/cluster:Cluster", "main", nil, nil)), diagnostics...).Markdown()

	assert.Less(t, len(markdown), 64000)
	assert.Contains(t, markdown, "- replaces cluster main\n")
	assert.Equal(t, 4, strings.Count(outsideCode(t, markdown), " more, which "))
}

func TestFormsOfInput(t *testing.T) {
	const document = "{\n  \"changeSummary\": {\"same\": 3}\n}\n"
	for _, input := range []string{"\uFEFF" + strings.ReplaceAll(document, "\n", "\r\n"), "Downloading a plugin\n" + document + "warning: a new version\n"} {
		report, err := Read([]byte(input))
		require.NoError(t, err)
		assert.False(t, report.Failed)
	}
	for input, cause := range map[string]string{
		" \n": "empty", "Previewing update (dev)": "not the output", `{"steps": [`: "unexpected EOF", `{"sequence": 0}`: "STREAMING", `[1]`: "not the output",
	} {
		_, err := Read([]byte(input))
		assert.ErrorContains(t, err, cause)
	}
}
