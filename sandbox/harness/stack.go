package harness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/sandbox/local"
)

// A Stack is one Pulumi stack in a project folder of its own.
type Stack struct {
	// Dir is the project folder, where commands run.
	Dir string

	t       testing.TB
	box     *Box
	project *local.Project
}

// For returns the same stack, reporting to a subtest.
func (s *Stack) For(t testing.TB) *Stack {
	other := *s
	other.t = t
	return &other
}

// UseCheckout makes the stack run the checkout's program, as it does from the start.
func (s *Stack) UseCheckout() {
	s.t.Helper()
	require.NoError(s.t, s.project.UseCheckout())
}

// UseSource makes the stack run the Pulumi project in another folder.
func (s *Stack) UseSource(dir string) {
	s.t.Helper()
	require.NoError(s.t, s.project.UseSource(s.t.Context(), dir))
}

// Init creates the stack of an EmptyProject, once it has a program.
func (s *Stack) Init(content string) {
	s.t.Helper()
	require.NoError(s.t, s.project.Init(s.t.Context(), []byte(content)))
}

// YAML is a value for Set that is written as it would be in a stack file.
type YAML string

// MarshalYAML returns the value that the text stands for.
func (y YAML) MarshalYAML() (any, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(y), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return document.Content[0], nil
}

// Set edits the stack file at a path such as "keelson:nodeGroups.core.size.max".
func (s *Stack) Set(path string, value any) {
	s.t.Helper()
	require.NoError(s.t, s.project.Set(path, value))
}

// Unset removes a key from the stack file.
func (s *Stack) Unset(path string) {
	s.t.Helper()
	s.Set(path, nil)
}

// File returns the stack file as it is now.
func (s *Stack) File() string {
	s.t.Helper()
	content, err := os.ReadFile(s.project.StackFile())
	require.NoError(s.t, err)
	return string(content)
}

// WriteFile writes a file in the project folder.
func (s *Stack) WriteFile(name, content string) {
	s.t.Helper()
	path := filepath.Join(s.Dir, name)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(s.t, os.WriteFile(path, []byte(content), 0o644))
}

// Setenv sets a variable for later commands.
func (s *Stack) Setenv(name, value string) {
	s.project.Env = append(s.project.Env, name+"="+value)
}

// Getenv returns a variable of the commands' environment.
func (s *Stack) Getenv(name string) string {
	return s.project.Getenv(name)
}

// AWS configures SDK clients to act as the deployer.
func (s *Stack) AWS() aws.Config {
	return s.box.AWS()
}

// Outputs are a stack's outputs, with secrets in the clear. Asking for one that is missing fails the test.
type Outputs struct {
	t      testing.TB
	Values map[string]json.RawMessage
}

// Outputs reads the stack's outputs.
func (s *Stack) Outputs() Outputs {
	s.t.Helper()
	outputs := Outputs{t: s.t}
	s.runJSON(&outputs.Values, "pulumi", "stack", "output", "--json", "--show-secrets")
	return outputs
}

func output[T any](o Outputs, name string) (value T) {
	o.t.Helper()
	require.Contains(o.t, o.Values, name, "stack output")
	require.NoError(o.t, json.Unmarshal(o.Values[name], &value), "stack output %s", name)
	return value
}

func (o Outputs) String(name string) string { return output[string](o, name) }

// Strings returns an output that is a list.
func (o Outputs) Strings(name string) []string { return output[[]string](o, name) }

// Map returns an output that is a map.
func (o Outputs) Map(name string) map[string]string { return output[map[string]string](o, name) }

// A Resource is one entry of a stack's state.
type Resource struct {
	URN, Type, ID, Parent string
	Custom, Protect       bool
	Inputs, Outputs       map[string]any
	Dependencies          []string
}

// State reads the stack's resources as they are stored, so secrets are encrypted.
func (s *Stack) State() []Resource {
	s.t.Helper()
	var export struct {
		Deployment struct{ Resources []Resource }
	}
	s.runJSON(&export, "pulumi", "stack", "export")
	return export.Deployment.Resources
}
