// Package survey holds a config against an account. It settles the facts that the components need, and finds
// what would fail or do damage.
//
// Every step runs in a goroutine of its own and asks for what it needs. The look-up client makes each
// look-up once, so the wait is that of the longest chain of look-ups, however many groups there are.
package survey

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// Options is what a survey takes from outside. Now and Getenv decide warnings only.
type Options struct {
	Now    time.Time
	Getenv func(string) string
	Invoke []pulumi.InvokeOption
	// RegionFromProvider fills in a region that the config lacks.
	RegionFromProvider bool
}

// Result is a survey's outcome. Stack and Facts are complete only if Findings has no errors.
type Result struct {
	Stack    config.Stack
	Facts    facts.Facts
	Findings config.Findings
}

type survey struct {
	*report
	Options
	aws     *lookup.Client
	preview bool
	// stack has its defaults.
	stack   config.Stack
	account facts.Account
	// cluster is the live cluster: the stack's own, or the existing one. It is nil before the first `up`.
	cluster *lookup.Cluster
	// owner is the stack tag that marks live resources as ours.
	owner string

	// network and liveGroups are nil where they could not be read, which has then been reported.
	network    func() *network
	liveGroups func() map[string][]*lookup.Group
}

// Run checks the loaded config, looks at the account, and checks again.
func Run(ctx *pulumi.Context, loaded *config.Loaded, options Options) Result {
	s := &survey{report: &report{loaded: loaded}, Options: options, aws: lookup.New(ctx, options.Invoke...), preview: ctx.DryRun()}
	s.network, s.liveGroups = sync.OnceValue(s.settleNetwork), sync.OnceValue(s.findGroups)
	if options.RegionFromProvider && loaded.Stack.AWS.Region == "" {
		region, err := s.aws.Region()
		if !s.needed("aws:region", err) {
			return Result{Findings: s.findings()}
		}
		loaded.Stack.AWS.Region = region
	}
	s.checkOffline()

	var settled facts.Facts
	// A config that was only partly read is not the one that its author meant.
	if !loaded.ReadFindings().HasErrors() && s.sound("aws:region", "cluster.name", "cluster.existing") && s.locate() {
		settled = s.settle()
	}
	return Result{Stack: s.stack, Facts: settled, Findings: s.findings()}
}

func (s *survey) checkOffline() {
	s.offline = s.loaded.Check(s.Now)
	s.stack = s.loaded.Stack.WithDefaults()
}

// locate finds the account and the live cluster, on which all else depends.
func (s *survey) locate() bool {
	var (
		caller    lookup.Caller
		partition lookup.Partition
		region    string
		live      *lookup.Cluster
		errs      [4]error
	)
	together(
		func() { region, errs[0] = s.aws.Region() },
		func() { partition, errs[1] = s.aws.Partition() },
		func() { caller, errs[2] = s.aws.Caller() },
		func() { live, errs[3] = s.aws.Cluster(s.stack.Cluster.Name) },
	)
	// Without credentials all four fail alike, and one finding says it.
	for i, at := range []string{"aws:region", "aws:region", "aws:region", "cluster.name"} {
		if !s.needed(at, errs[i]) {
			return false
		}
	}
	if region != s.stack.AWS.Region {
		s.stop(rules.ProviderRegion, "aws:region",
			fmt.Sprintf("the config is for %q, but the AWS provider works in %q.", s.stack.AWS.Region, region),
			"give both the same region.")
		return false
	}
	s.account = facts.Account{ID: caller.Account, Partition: partition.Name, Region: region, DNSSuffix: partition.DNSSuffix}
	s.owner = names.Stack(s.stack.Project, s.stack.Name)
	if s.stack.Cluster.Existing {
		return s.joinExisting(live)
	}
	s.claim(live)
	return true
}

func (s *survey) settle() facts.Facts {
	settled := facts.Facts{Account: s.account, KeyNote: s.keyNote(), AutoModeOn: s.cluster != nil && s.cluster.AutoMode}
	var groups map[string]*group
	together(
		func() { settled.Network = s.networkFacts() },
		func() { settled.ControlPlaneSubnets = s.controlPlaneFacts() },
		func() { groups = s.settleGroups() },
		func() { settled.FargateSubnets, settled.Records = s.settleFargate() },
		func() { settled.AddonVersions, settled.AddonNotes = s.settleAddons() },
		func() { settled.PoolReleases = s.settlePools() },
		func() { settled.ExistingCluster = s.describeExisting() },
		s.checkVersion, s.checkSkew, s.checkClusterChanges, s.checkLeftovers, s.checkKeys,
		s.checkPrincipals, s.checkPolicies, s.checkSuppliedRoles, s.checkEntries, s.checkNodeEntries,
		s.checkCaller, s.checkReach, s.checkSources, s.warnRemovals, s.warnFargateKubelets, s.checkWindowsRole, s.checkHybridNodes,
	)
	s.checkSharedAddresses(groups)
	maps.Copy(settled.Records, s.entryRecords(groups))
	settled.NodeGroups = map[string]facts.NodeGroup{}
	for key, group := range groups {
		settled.NodeGroups[key] = group.facts
	}
	return settled
}

// ours reports whether tags mark a resource as this stack's.
func (s *survey) ours(tags map[string]string) bool {
	// After `pulumi stack rename` there are resources of both names, until `up` has retagged them all.
	return tags[names.TagStack] == s.owner || tags[names.TagStack] == names.Stack(s.stack.Project, s.stack.Name)
}

func (s *survey) ownTags() map[string]string {
	return map[string]string{names.TagStack: s.owner}
}

// together runs steps at once and waits for them.
func together(steps ...func()) {
	var running sync.WaitGroup
	for _, step := range steps {
		running.Go(step)
	}
	running.Wait()
}

// forEach runs step for all entries at once.
func forEach[V any](entries map[string]V, step func(key string, entry V)) {
	var running sync.WaitGroup
	for key, entry := range entries {
		running.Go(func() { step(key, entry) })
	}
	running.Wait()
}

// gather runs step for all entries at once, and collects the results that are ok.
func gather[V, R any](entries map[string]V, step func(key string, entry V) (result R, ok bool)) map[string]R {
	var mutex sync.Mutex
	results := map[string]R{}
	forEach(entries, func(key string, entry V) {
		if result, ok := step(key, entry); ok {
			mutex.Lock()
			defer mutex.Unlock()
			results[key] = result
		}
	})
	return results
}

func sortedKeys[V any](entries map[string]V) []string {
	return slices.Sorted(maps.Keys(entries))
}

// set sorts values and drops repeats.
func set(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
