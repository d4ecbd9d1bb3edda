package survey_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/mockaws"
	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

type account = mockaws.Account

const (
	cluster = "keelson-test"
	vpc     = "vpc-0000000000000000a"
	subnetA = "subnet-0000000000000000a"
	subnetB = "subnet-0000000000000000b"
	subnetC = "subnet-0000000000000000c"
	ami     = "ami-0000000000000000a"
	sg      = "sg-0000000000000000a"
	iam     = "arn:aws:iam::111122223333:"
	keyARN  = "arn:aws:kms:eu-west-1:111122223333:key/11111111-2222-3333-4444-555555555555"

	// base is the stack that each test changes.
	base = `{aws:region: eu-west-1, cluster: {version: "1.36", endpoint: {allowFrom: [10.8.0.0/16]}},
		nodeGroups: {core: {instanceTypes: [m7i.large], size: {min: 2, max: 4}}}}`
	inVPC           = `network: {existing: {vpcId: ` + vpc + `, subnetIds: [` + subnetA + `, ` + subnetB + `]}}`
	existingCluster = `cluster: {existing: true, version: null, endpoint: null}`
	selfManaged     = `nodeGroups: {core: {kind: self-managed}}`
)

// core changes the base stack's group.
func core(settings string) string { return "nodeGroups: {core: {" + settings + "}}" }

// and joins changes.
func and(changes ...string) string { return strings.Join(changes, "\n---\n") }

// file lays changes over the base stack. A null removes a key.
func file(t testing.TB, changes ...string) string {
	t.Helper()
	settings := map[string]any{}
	for text := range strings.SplitSeq(and(append([]string{base}, changes...)...), "\n---\n") {
		var layer map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), &layer), text)
		overlay(settings, layer)
	}
	namespaced := map[string]any{}
	for key, value := range settings {
		if !strings.Contains(key, ":") {
			key = "keelson:" + key
		}
		namespaced[key] = value
	}
	text, err := yaml.Marshal(map[string]any{"config": namespaced})
	require.NoError(t, err)
	return string(text)
}

func overlay(under, over map[string]any) {
	for key, value := range over {
		lower, lowerIsMap := under[key].(map[string]any)
		if upper, upperIsMap := value.(map[string]any); lowerIsMap && upperIsMap {
			overlay(lower, upper)
		} else if value == nil {
			delete(under, key)
		} else {
			under[key] = value
		}
	}
}

// deployments holds plans by their stack's text, as many tests start from the same one.
var deployments sync.Map

func deploy(t testing.TB, text string) *plan.Plan {
	t.Helper()
	planned, known := deployments.Load(text)
	if !known {
		planned = plantest.Run(t, text)
		deployments.Store(text, planned)
	}
	return planned.(*plan.Plan)
}

// scene is a stack, and the account that it meets.
type scene struct {
	// deployed, if set, is the stack that is up. Use "{}" for the base stack.
	deployed string
	// stack is laid over deployed.
	stack   string
	live    func(*account)
	options []plantest.Option
}

func (s scene) try(t testing.TB) *plan.Plan {
	t.Helper()
	options := slices.Clone(s.options)
	if s.deployed != "" {
		options = append(options, plantest.After(deploy(t, file(t, s.deployed))))
	}
	if s.live != nil {
		options = append(options, plantest.Live(s.live))
	}
	planned, err := plantest.Try(t, file(t, s.deployed, s.stack), options...)
	if !errors.Is(err, plan.ErrRefused) {
		require.NoError(t, err)
	}
	return planned
}

func (s scene) run(t testing.TB) *plan.Plan {
	t.Helper()
	planned := s.try(t)
	require.False(t, planned.Findings.HasErrors(), planned.Findings.String())
	return planned
}

// ruleCase trips a rule, and then only just avoids it.
type ruleCase struct {
	name, rule, path string
	warning          bool
	// says is part of the message or the fix.
	says string
	trip scene
	// miss differs from trip in the fields that it sets. Without a `live` of its own, its account is healthy.
	miss scene
}

func (c ruleCase) test(t *testing.T) {
	t.Run(c.rule+"/"+c.name, func(t *testing.T) {
		t.Parallel()
		tripped := c.trip.try(t).Findings
		i := slices.IndexFunc(tripped, func(f config.Finding) bool { return f.Rule == c.rule && f.Path == c.path })
		require.GreaterOrEqual(t, i, 0, "no %s at %s in:\n%s", c.rule, c.path, tripped)
		assert.Equal(t, !c.warning, tripped[i].Severity == config.SeverityError, tripped.String())
		assert.Equal(t, !c.warning, tripped.HasErrors(), tripped.String())
		assert.Contains(t, tripped[i].Message+" "+tripped[i].Fix, c.says)
		assert.Positive(t, tripped[i].Line)
		assert.NotEmpty(t, tripped[i].Fix)

		miss := c.miss
		if miss.deployed == "" {
			miss.deployed = c.trip.deployed
		}
		if miss.stack == "" {
			miss.stack = c.trip.stack
		}
		assert.NotContains(t, ruleNames(miss.run(t)), c.rule)

		// A waiver gives something that can be built, or is itself refused. It never gives a crash.
		waived := c.trip
		waived.stack = and(c.trip.stack, `waivers: [{rule: `+c.rule+`, path: "`+c.path+`", reason: test}]`)
		if planned := waived.try(t); !planned.Findings.HasErrors() {
			assert.NotEmpty(t, planned.Resources)
		}
	})
}

func ruleNames(planned *plan.Plan) []string {
	var found []string
	for _, finding := range planned.Findings {
		found = append(found, finding.Rule)
	}
	return found
}

// failing makes one of the provider's functions fail with an error code of AWS's.
func failing(function, code string) func(*account) {
	return func(a *account) {
		a.Intercept = func(called string) error {
			if called == function {
				return mockaws.APIError(code)
			}
			return nil
		}
	}
}

func closeRoutes(a *account) { a.RouteTables["main"].Routes = nil }

// addEndpoints gives the VPC endpoints that the stack does not own.
func addEndpoints(a *account, services ...string) {
	for _, name := range services {
		a.VPCEndpoints["vpce-"+name] = &lookup.VPCEndpoint{
			Service: "com.amazonaws.eu-west-1." + name, Gateway: name == "s3", PrivateDNS: name != "s3", RouteTableIDs: []string{a.RouteTables["main"].ID},
		}
	}
}
