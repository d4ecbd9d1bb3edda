package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReportCommand(t *testing.T) {
	const refused = `{"diagnostics": [{"severity": "error", "message": "error: Pulumi.dev.yaml:3: error: cluster.name: too long. [name]"}]}`
	for _, test := range []struct {
		input, format string
		status        int
		says          string
	}{
		{`{"changeSummary": {"same": 1}}`, "markdown", 0, "no changes"},
		{refused, "markdown", statusFailed, "refused, 1 error"},
		{refused, "json", statusFailed, `"rule": "name"`},
		{"", "markdown", statusUsage, "reading stdin: it is empty"},
	} {
		status, stdout, stderr := pipeInto(t, test.input, "report", "--format", test.format)
		assert.Equal(t, test.status, status)
		assert.Contains(t, stdout+stderr, test.says)
	}
}
