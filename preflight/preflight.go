// Package preflight is what comes before the components: it applies the defaults, checks the config, looks at
// the account, and checks again. It only reads, and registers no resource.
package preflight

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/survey"
)

// Error holds every finding that stops the run.
type Error struct {
	Findings config.Findings
}

func (e *Error) Error() string {
	count := "1 error"
	if len(e.Findings) != 1 {
		count = fmt.Sprintf("%d errors", len(e.Findings))
	}
	return fmt.Sprintf("found %s, and changed nothing:\n%s", count, e.Findings)
}

// Run checks a config that is written in Go, and returns it with its defaults and with the facts that the
// components need. It logs each warning, and returns all errors as one *Error.
//
// An empty Project, Name or AWS.Region is taken from Pulumi. If the platform gets an explicit provider,
// pass the same one here.
func Run(ctx *pulumi.Context, stack config.Stack, opts ...pulumi.InvokeOption) (config.Stack, facts.Facts, error) {
	if stack.Project == "" {
		stack.Project = ctx.Project()
	}
	if stack.Name == "" {
		stack.Name = ctx.Stack()
	}
	if len(opts) == 0 && reflect.ValueOf(stack.AWS).IsZero() {
		stack.AWS = load(ctx).Stack.AWS
	}
	return run(ctx, config.LoadStack(stack), survey.Options{Invoke: opts, RegionFromProvider: true})
}

// RunStackConfig is Run for the stack's own config, under the namespace `keelson` whatever the project is called.
func RunStackConfig(ctx *pulumi.Context) (config.Stack, facts.Facts, error) {
	return run(ctx, load(ctx), survey.Options{})
}

func run(ctx *pulumi.Context, loaded *config.Loaded, options survey.Options) (config.Stack, facts.Facts, error) {
	options.Now, options.Getenv = time.Now(), os.Getenv
	result := survey.Run(ctx, loaded, options)
	var refusals config.Findings
	for _, finding := range result.Findings {
		if finding.Severity == config.SeverityError {
			refusals = append(refusals, finding)
		} else if err := ctx.Log.Warn(finding.String(), nil); err != nil {
			return config.Stack{}, facts.Facts{}, fmt.Errorf("logging a warning: %w", err)
		}
	}
	if len(refusals) > 0 {
		return config.Stack{}, facts.Facts{}, &Error{Findings: refusals}
	}
	return result.Stack, result.Facts, nil
}

func load(ctx *pulumi.Context) *config.Loaded {
	program := config.ProgramConfig{
		Project: ctx.Project(), Stack: ctx.Stack(), Dir: ctx.RootDirectory(), Values: map[string]string{},
	}
	if program.Dir == "" {
		// Older language hosts do not say, but they run the program in its project's folder.
		program.Dir = "."
	}
	for _, key := range configKeys() {
		if value, set := ctx.GetConfig(key); set {
			program.Values[key] = value
			if ctx.IsConfigSecret(key) {
				program.SecretKeys = append(program.SecretKeys, key)
			}
		}
	}
	return config.LoadProgram(program)
}

// configKeys lists the keys to ask for, as a context cannot list its own. The environment shows misspelt
// keys too, but an inline program does not have it.
func configKeys() []string {
	keys := []string{"aws:region", "aws:profile", "aws:assumeRole", "aws:defaultTags"}
	for field := range reflect.TypeFor[config.Stack]().Fields() {
		if section, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); section != "-" {
			keys = append(keys, "keelson:"+section)
		}
	}
	var all map[string]string
	if json.Unmarshal([]byte(os.Getenv(pulumi.EnvConfig)), &all) == nil {
		for key := range all {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
