package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/rules"
)

func TestFindingText(t *testing.T) {
	finding := Finding{SeverityError, "quota", "a.b", "Pulumi.prod.yaml", 31, "too\nmany\x1b.", "use fewer."}
	assert.Equal(t, "Pulumi.prod.yaml:31: error: a.b: too many . [quota]\n  Fix: use fewer.", finding.String())
	assert.Equal(t, "warning: odd. [quota]", Finding{Severity: SeverityWarning, Rule: "quota", Message: "odd."}.String())
}

func TestFindingsGetTheNearestLine(t *testing.T) {
	loaded := load(smallStack + "  keelson:tags:\n    a: x\n    a.b: y\n")
	for at, line := range map[string]int{"aws:region": 3, "nodeGroups.core.ssh.keyName": 6, `tags["a.b"]`: 9, "tags.a.b": 9, "mirror.images": 2} {
		assert.Equal(t, line, loaded.Resolve(Finding{Path: at})[0].Line, at)
	}
}

func TestAWaiverCoversOneRuleAtOrUnderOnePath(t *testing.T) {
	loaded := load(edited(t, "waivers = {rule: subnet-addresses, path: nodeGroups.core, reason: second range}"))
	tests := []struct {
		rule, at string
		want     Severity
	}{
		{rules.SubnetAddresses, "nodeGroups.core", SeverityWarning},
		{rules.SubnetAddresses, "nodeGroups.core.size.max", SeverityWarning},
		{rules.SubnetAddresses, "nodeGroups.core2", SeverityError},
		{rules.SubnetAddresses, "nodeGroups", SeverityError},
		{rules.Quota, "nodeGroups.core", SeverityError},
	}
	for _, test := range tests {
		findings := loaded.Resolve(Finding{Severity: SeverityError, Rule: test.rule, Path: test.at, Message: "full."})
		assert.Equal(t, test.want, findings[0].Severity, "%s at %s", test.rule, test.at)
		assert.Equal(t, findings, loaded.Resolve(append(findings, findings...)...), "resolving again changes nothing")
	}
}

func TestAWaivedErrorIsAWarningWithItsReason(t *testing.T) {
	findings := load(edited(t, "core.size.max = 600; waivers = {rule: quota, path: nodeGroups, reason: raised to 1000}")).Check(today)
	require.Equal(t, []string{"warning quota nodeGroups.core.size.max"}, summary(findings))
	assert.Contains(t, findings[0].Message, `Waived: "raised to 1000".`)
}

func TestAValueThatWasNotReadCannotBeWaived(t *testing.T) {
	findings := load(edited(t, "core.os = arch; waivers = {rule: invalid-value, path: nodeGroups, reason: a}")).Check(today)
	assert.Equal(t, []string{"error invalid-value nodeGroups.core.os", "error waiver waivers[0].rule"}, summary(findings))
}

func TestAFileMarksItsSecretSections(t *testing.T) {
	loaded := load(edited(t, chart+"charts.a.credentials = {username: ci, password: {secure: v1:abc}}; charts.a.values.token = {secure: v1:def}"))

	assert.Equal(t, []string{"charts"}, loaded.Stack.SecretSections)
	assert.Equal(t, SecretPlaceholder, loaded.Stack.Charts["a"].Credentials.Password)
	assert.True(t, loaded.Unseen("charts.a.values.token"))
	findings := loaded.Check(today)
	require.Equal(t, []string{"warning not-checked charts.a.credentials.password"}, summary(findings))
	assert.Contains(t, findings[0].Message, "charts.a.values.token")
}
