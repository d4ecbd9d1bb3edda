// Package plantest runs a stack's text through the real checks and components on Pulumi's mocks, for tests.
// The project is keelson and the stack is test, so the cluster is keelson-test unless it is named.
package plantest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/mockaws"
	"github.com/keelson/keelson/internal/plan"
)

// Today is the date of every run, so that no test turns on the calendar.
var Today = time.Date(2026, time.December, 25, 0, 0, 0, 0, time.UTC)

type settings struct {
	plan.Options
	earlier []*plan.Plan
	changes []func(*mockaws.Account)
	files   map[string]string
}

// Option changes a run.
type Option func(*settings)

// Live changes the account, which is healthy and has what earlier plans made.
func Live(change func(*mockaws.Account)) Option {
	return func(s *settings) { s.changes = append(s.changes, change) }
}

// After gives the account what an earlier plan made and referred to.
func After(earlier *plan.Plan) Option {
	return func(s *settings) { s.earlier = append(s.earlier, earlier) }
}

// File puts a file, such as chart-values/x.yaml, in the project.
func File(name, text string) Option {
	return func(s *settings) { s.files[name] = text }
}

// Up makes the run a `pulumi up` and not a preview.
func Up() Option {
	return func(s *settings) { s.Up = true }
}

// Env sets an environment variable for the checks.
func Env(name, value string) Option {
	return func(s *settings) { s.Env[name] = value }
}

// Run plans a stack file's text, and fails the test if it is refused.
func Run(t testing.TB, text string, options ...Option) *plan.Plan {
	t.Helper()
	planned, err := Try(t, text, options...)
	return accepted(t, planned, err)
}

// RunFile plans a file where it is, and fails the test if it is refused.
func RunFile(t testing.TB, path string, options ...Option) *plan.Plan {
	t.Helper()
	loaded, err := config.LoadFile(path)
	require.NoError(t, err)
	planned, err := run(t, loaded, gather(options))
	return accepted(t, planned, err)
}

// Try plans a stack file's text. With plan.ErrRefused, the plan holds the findings.
func Try(t testing.TB, text string, options ...Option) (*plan.Plan, error) {
	t.Helper()
	s, folder := gather(options), t.TempDir()
	for name, content := range s.files {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return run(t, config.LoadText(filepath.Join(folder, "Pulumi.test.yaml"), []byte(text)), s)
}

func gather(options []Option) *settings {
	s := &settings{Options: plan.Options{Now: Today, Env: map[string]string{}}, files: map[string]string{}}
	for _, option := range options {
		option(s)
	}
	return s
}

func run(t testing.TB, loaded *config.Loaded, s *settings) (*plan.Plan, error) {
	first := loaded.Stack
	if len(s.earlier) > 0 {
		first = s.earlier[0].Stack
	}
	account := mockaws.Healthy(first)
	for _, earlier := range s.earlier {
		account.Provide(earlier.Stack)
		var resources []mockaws.Resource
		for _, r := range earlier.Resources {
			resources = append(resources, r.Registered())
		}
		account.Apply(resources)
	}
	account.Provide(loaded.Stack)
	for _, change := range s.changes {
		change(account)
	}
	return plan.Run(t.Context(), loaded, account, s.Options)
}

func accepted(t testing.TB, planned *plan.Plan, err error) *plan.Plan {
	t.Helper()
	if errors.Is(err, plan.ErrRefused) {
		require.FailNow(t, "the stack was refused", planned.Findings.String())
	}
	require.NoError(t, err)
	return planned
}

// One gives the only resource of a type whose name has part in it. A name that ends in part wins over others.
func One(t testing.TB, planned *plan.Plan, token, part string) plan.Resource {
	t.Helper()
	var all []string
	found := slices.DeleteFunc(planned.OfType(token), func(r plan.Resource) bool {
		all = append(all, r.Name)
		return !strings.Contains(r.Name, part)
	})
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(r plan.Resource) bool { return !strings.HasSuffix(r.Name, part) })
	}
	if len(found) != 1 {
		require.FailNow(t, "no single resource", "want one %s with %q in its name, among %q", token, part, all)
	}
	return found[0]
}
