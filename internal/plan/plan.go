// Package plan runs the real checks and components on Pulumi's mocks, against a made-up account.
// It needs no credentials and no Pulumi CLI, and gives the same result on every run.
package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/keelson/keelson/components"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/mockaws"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/survey"
)

// ErrRefused means that the plan's findings hold an error, so that it has no resources.
var ErrRefused = errors.New("the config has errors")

// Plan is what a run registered.
type Plan struct {
	// Resources are in the order of their tree: each is followed by its children, sorted by type and name.
	Resources []Resource
	Findings  config.Findings
	// Stack has its defaults.
	Stack config.Stack
	Facts facts.Facts
	// Outputs are the stack's, with secrets hidden.
	Outputs map[string]any
	Account *mockaws.Account
}

// Options describes a run.
type Options struct {
	// Now decides warnings only.
	Now time.Time
	// Up makes it a `pulumi up`, which refuses some things that a preview only warns of.
	Up bool
	// Env is the environment that the checks see.
	Env map[string]string
}

// aboutTheRun are the rules whose findings depend on who deploys, from where, and on what is already running.
// A file alone cannot trip them.
var aboutTheRun = []string{
	rules.CallerNotAdmin, rules.TokenCredentials, rules.EndpointUnreachable, rules.NewGroupVersion, rules.NodeAccessEntry, rules.AddonTakeover,
}

// File plans a loaded file against an account that suits it.
func File(ctx context.Context, loaded *config.Loaded, now time.Time) (*Plan, error) {
	if findings := checkVisible(loaded); len(findings) > 0 {
		return &Plan{Findings: findings}, ErrRefused
	}
	tellApart(&loaded.Stack)
	account := mockaws.Healthy(loaded.Stack)
	return run(ctx, loaded, account, Options{Now: now}, func(finding config.Finding) bool { return slices.Contains(aboutTheRun, finding.Rule) })
}

// Run plans a loaded config against the given account. With ErrRefused, the plan holds the findings.
func Run(ctx context.Context, loaded *config.Loaded, account *mockaws.Account, options Options) (*Plan, error) {
	return run(ctx, loaded, account, options, func(config.Finding) bool { return false })
}

func run(ctx context.Context, loaded *config.Loaded, account *mockaws.Account, options Options, ignore func(config.Finding) bool) (*Plan, error) {
	monitor := newRecorder(loaded.Stack, account)
	program, err := pulumi.NewContext(ctx, pulumi.RunInfo{Project: loaded.Stack.Project, Stack: loaded.Stack.Name, DryRun: !options.Up, Mocks: monitor})
	if err != nil {
		return nil, fmt.Errorf("start the program: %w", err)
	}
	defer func() { _ = program.Close() }()

	plan := &Plan{Account: account}
	err = pulumi.RunWithContext(program, func(ctx *pulumi.Context) error {
		result := survey.Run(ctx, loaded, survey.Options{Now: options.Now, Getenv: func(name string) string { return options.Env[name] }})
		plan.Stack, plan.Facts, plan.Findings = result.Stack, result.Facts, slices.DeleteFunc(result.Findings, ignore)
		if plan.Findings.HasErrors() {
			return nil
		}
		platform, err := components.NewPlatform(ctx, "keelson", &components.PlatformArgs{Stack: plan.Stack, Facts: plan.Facts})
		if err != nil {
			return err
		}
		platform.Export(ctx)
		plan.Outputs, err = outputs(ctx)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("run the program: %w", err)
	}
	if plan.Findings.HasErrors() {
		return plan, ErrRefused
	}
	plan.Resources = monitor.inTreeOrder()
	return plan, nil
}

func outputs(ctx *pulumi.Context) (map[string]any, error) {
	values := map[string]any{}
	for name, export := range ctx.GetCurrentExportMap() {
		result, err := internals.UnsafeAwaitOutput(ctx.Context(), pulumi.ToOutput(export))
		switch {
		case err != nil:
			return nil, err
		case result.Secret:
			values[name] = config.SecretPlaceholder
		case !result.Known:
			values[name] = unknownPlaceholder
		default:
			values[name] = result.Value
		}
	}
	return values, nil
}

// OfType gives the resources that have a type token, such as aws:eks/nodeGroup:NodeGroup.
func (p *Plan) OfType(token string) []Resource {
	return slices.DeleteFunc(slices.Clone(p.Resources), func(r Resource) bool { return r.Type != token })
}

// Waits reports whether one resource depends on another, directly or not.
func (p *Plan) Waits(later, earlier Resource) bool {
	dependencies := map[string][]string{}
	for _, r := range p.Resources {
		dependencies[r.URN] = r.DependsOn
	}
	return reaches(dependencies, later.URN, earlier.URN, map[string]bool{})
}

func reaches(edges map[string][]string, from, to string, seen map[string]bool) bool {
	if seen[from] {
		return false
	}
	seen[from] = true
	return slices.ContainsFunc(edges[from], func(next string) bool { return next == to || reaches(edges, next, to, seen) })
}
