package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

// standIns replace the programs that a workflow's script calls. Each but `gh ... --jq` only says how it was called.
const standIns = `
gh() { if [ "${*: -2:1}" = --jq ]; then jq -r "${*: -1}" <<< "$ANSWER"; else echo "gh $*"; cat comment.md; fi; }
keelson() { if [ "$1" = report ]; then printf %s "$REPORT"; return 1; fi; echo "keelson $*"; }
pulumi() { echo "pulumi $*"; }
exec() { "$@"; exit; }
`

// runWorkflowStep runs a step's script as GitHub would, in a folder with three stack files.
func runWorkflowStep(t *testing.T, file, name string, env ...string) (string, error) {
	t.Helper()
	for _, program := range []string{"bash", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	text, err := os.ReadFile(filepath.Join("..", "..", ".github", "workflows", file))
	require.NoError(t, err)
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	require.NoError(t, yaml.Unmarshal(text, &workflow))
	script := ""
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			require.NotContains(t, step.Run, "${{", "an expression in a script is pasted into it: pass it through env")
			if step.Name == name {
				script = step.Run
			}
		}
	}
	require.NotEmpty(t, script, name)

	dir := t.TempDir()
	for _, stack := range []string{"dev", "eu-prod.2", "a b"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "Pulumi."+stack+".yaml"), nil, 0o600))
	}
	command := exec.CommandContext(t.Context(), "bash", "-e", "-c", standIns+script)
	command.Dir = dir
	command.Env = append(env, "PATH="+os.Getenv("PATH"), "RUNNER_TEMP="+dir, "GITHUB_OUTPUT=/dev/stdout", "GITHUB_STEP_SUMMARY=summary.md",
		"GITHUB_REPOSITORY=acme/eks", "GITHUB_SHA=new", "STACK=dev", "NUMBER=7")
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestWorkflowScripts(t *testing.T) {
	const (
		list     = "List the stacks that have a role"
		newest   = "Refuse anything but the newest commit of main"
		comments = `ANSWER=[{"id": 1, "user": {"login": "someone"}, "body": "<!-- keelson preview: dev -->"},
			{"id": 2, "user": {"login": "github-actions[bot]"}, "body": "<!-- keelson preview: dev2 -->"},
			{"id": 3, "user": {"login": "github-actions[bot]"}, "body": "<!-- keelson preview: dev -->\nold"}]`
	)
	for name, test := range map[string]struct {
		file, step string
		env        []string
		prints     string
		fails      bool
	}{
		"nothing set up": {"preview.yml", list, []string{"VARIABLES={}"}, "stacks=[]\n", false},
		"one role": {"preview.yml", list, []string{`VARIABLES={"PREVIEW_ROLE_EU_PROD_2": "arn", "UP_ROLE_DEV": "arn"}`},
			`stacks=[{"name":"eu-prod.2","variable":"PREVIEW_ROLE_EU_PROD_2"}]`, false},
		"first comment": {"preview.yml", "Comment", []string{"ANSWER=[]", "REPORT=refused"},
			"issues/7/comments --field body=@comment.md\n<!-- keelson preview: dev -->\nrefused", false},
		"later comment":  {"preview.yml", "Comment", []string{comments, "REPORT=fine"}, "PATCH repos/acme/eks/issues/comments/3 ", false},
		"no preview":     {"preview.yml", "Comment", []string{"ANSWER=[]"}, "it did not start", false},
		"newest commit":  {"up-stack.yml", newest, []string{`ANSWER={"sha": "new"}`}, "", false},
		"earlier commit": {"up-stack.yml", newest, []string{`ANSWER={"sha": "newer"}`}, "Nothing was applied", true},
		"tunnel":         {"up-stack.yml", "Up", nil, "keelson tunnel --stack dev -- pulumi up --stack dev --yes", false},
	} {
		t.Run(name, func(t *testing.T) {
			output, err := runWorkflowStep(t, test.file, test.step, test.env...)
			assert.Equal(t, test.fails, err != nil, output)
			assert.Contains(t, output, test.prints)
		})
	}
	t.Run("no tunnel", func(t *testing.T) {
		output, err := runWorkflowStep(t, "up-stack.yml", "Up", "TUNNEL=false")
		require.NoError(t, err)
		assert.Equal(t, "pulumi up --stack dev --yes --non-interactive\n", output)
	})
}
