package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/config"
)

// inCheckedProject moves into a folder that has a clean stack, dev, and one with an error on line 5, prod.
func inCheckedProject(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	const clean = "config:\n  aws:region: eu-west-1\n  keelson:cluster: {name: old, existing: true}\n"
	for name, text := range map[string]string{
		"Pulumi.yaml": "name: shop", "Pulumi.dev.yaml": clean, "Pulumi.prod.yaml": clean + "  keelson:tags:\n    \"aws:5%\": a\n",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
	return dir
}

func runCheck(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), append([]string{"check"}, args...), strings.NewReader(""), &out, &errs)
	return status, out.String(), errs.String()
}

func TestCheckFindsEveryStackFile(t *testing.T) {
	inCheckedProject(t)
	status, stdout, stderr := runCheck(t)

	assert.Equal(t, statusFailed, status)
	assert.Equal(t, "Pulumi.prod.yaml:5: error: tags.aws:5%: AWS reserves tag keys that start with aws:. [reserved-tag]\n"+
		"  Fix: drop the prefix.\n2 files checked: 1 error, 0 warnings.\n", stdout)
	assert.Empty(t, stderr)
}

func TestCheckAsJSON(t *testing.T) {
	inCheckedProject(t)
	status, stdout, _ := runCheck(t, "Pulumi.dev.yaml", "--format", "json")
	assert.Zero(t, status)
	assert.JSONEq(t, `{"findings": []}`, stdout)

	_, stdout, _ = runCheck(t, "Pulumi.prod.yaml", "--format", "json")
	assert.JSONEq(t, `{"findings": [{"severity": "error", "rule": "reserved-tag", "path": "tags.aws:5%", "file": "Pulumi.prod.yaml",
		"line": 5, "message": "AWS reserves tag keys that start with aws:.", "fix": "drop the prefix."}]}`, stdout)
}

func TestCheckAnnotatesFromTheRepositorysRoot(t *testing.T) {
	dir := inCheckedProject(t)
	t.Setenv("GITHUB_WORKSPACE", filepath.Dir(dir))
	_, stdout, _ := runCheck(t, "Pulumi.prod.yaml", "--format", "github")

	assert.Equal(t, "::error file="+filepath.Base(dir)+"/Pulumi.prod.yaml,line=5,title=reserved-tag::tags.aws:5%25: "+
		"AWS reserves tag keys that start with aws:.%0AFix: drop the prefix.\n1 file checked: 1 error, 0 warnings.\n", stdout)
}

func TestAnAnnotationStaysOnItsLine(t *testing.T) {
	finding := config.Finding{Severity: config.SeverityWarning, Rule: "r", File: "a,b:c.yaml", Line: 1, Message: "x\r\n::error::y", Fix: "z"}
	t.Setenv("GITHUB_WORKSPACE", "")
	assert.Equal(t, "::warning file=a%2Cb%3Ac.yaml,line=1,title=r::x%0D%0A::error::y%0AFix: z", githubAnnotation(finding))
}

func TestCheckGoesOnPastAFileThatItCannotOpen(t *testing.T) {
	inCheckedProject(t)
	status, stdout, stderr := runCheck(t, "Pulumi.gone.yaml", "Pulumi.prod.yaml")

	assert.Equal(t, statusUsage, status)
	assert.Contains(t, stdout, "[reserved-tag]")
	assert.Contains(t, stderr, "Pulumi.gone.yaml")
}

func TestCheckWithNothingToCheck(t *testing.T) {
	status, _, stderr := runCheck(t, t.TempDir())
	assert.Equal(t, statusUsage, status)
	assert.Contains(t, stderr, "there is no Pulumi.STACK.yaml")
}

func TestSchemaIsPrinted(t *testing.T) {
	var out strings.Builder
	require.Zero(t, run(t.Context(), []string{"schema"}, strings.NewReader(""), &out, &out))
	var printed struct{ Title string }
	require.NoError(t, json.Unmarshal([]byte(out.String()), &printed))
	assert.Equal(t, "Keelson stack file", printed.Title)
}
