// Package harness is how tests use the sandbox. Each test gets an AWS account of its own, and each stack
// its own project folder and state, so tests can run in parallel. A step that goes wrong fails the test,
// unless its name starts with Try.
package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/local"
)

// DefaultRegion is the region of New.
const DefaultRegion = "eu-west-1"

// shared is the test binary's one sandbox, which the first test that needs it starts.
var shared struct {
	dir     string
	start   sync.Once
	sandbox *local.Sandbox
	err     error
}

// Main runs a package's tests and then stops the sandbox. Call it from TestMain. With SANDBOX_KEEP set,
// the projects and the servers' logs are left on disk.
func Main(m *testing.M) {
	var err error
	// Not t.TempDir: the path of a Unix socket under it would be too long.
	if shared.dir, err = os.MkdirTemp("", "keelson-"); err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(1)
	}
	status := m.Run()
	if shared.sandbox != nil {
		err = shared.sandbox.Close()
	}
	if os.Getenv("SANDBOX_KEEP") != "" {
		fmt.Fprintln(os.Stderr, "sandbox: kept", shared.dir)
	} else {
		err = errors.Join(err, os.RemoveAll(shared.dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		status = 1
	}
	os.Exit(status)
}

// A Box is one test's AWS account.
type Box struct {
	Account *cloud.Account
	// Root is the checkout.
	Root string

	t       testing.TB
	sandbox *local.Sandbox
}

// New opens an account in DefaultRegion, which is closed when the test ends.
func New(t testing.TB) *Box {
	t.Helper()
	return NewIn(t, DefaultRegion)
}

// NewIn opens an account in a region, which also decides its partition.
func NewIn(t testing.TB, region string) *Box {
	t.Helper()
	require.NotEmpty(t, shared.dir, "TestMain must call harness.Main")
	shared.start.Do(func() { shared.sandbox, shared.err = local.Start(context.Background(), shared.dir, os.Stderr) })
	require.NoError(t, shared.err)
	account, err := shared.sandbox.Cloud.NewAccount(t.Context(), region)
	require.NoError(t, err)
	t.Cleanup(account.Close)
	return &Box{Account: account, Root: shared.sandbox.Root, t: t, sandbox: shared.sandbox}
}

// AWS configures SDK clients to act as the deployer.
func (b *Box) AWS() aws.Config {
	return b.Account.AWSConfig()
}

// ChartsURL is the address of the repository of stand-in charts.
func (b *Box) ChartsURL() string {
	return b.sandbox.ChartsURL()
}

// Stack creates a stack of the checkout's program from the text of a stack file.
func (b *Box) Stack(name, content string) *Stack {
	b.t.Helper()
	s := b.EmptyProject(name)
	s.UseCheckout()
	s.Init(content)
	return s
}

// StackFile is Stack for a file of the checkout, such as "Pulumi.dev.yaml". It first creates the
// roles and users that the file names as its admins, viewers and deployers.
func (b *Box) StackFile(name, path string) *Stack {
	b.t.Helper()
	content, err := os.ReadFile(filepath.Join(b.Root, path))
	require.NoError(b.t, err)
	require.NoError(b.t, local.CreatePrincipals(b.t.Context(), b.Account, content))
	return b.Stack(name, string(content))
}

// EmptyProject gives a folder and an environment with no program and no stack yet.
func (b *Box) EmptyProject(stack string) *Stack {
	b.t.Helper()
	dir, err := os.MkdirTemp(shared.dir, "")
	require.NoError(b.t, err)
	project, err := b.sandbox.NewProject(dir, stack, b.Account)
	require.NoError(b.t, err)
	return &Stack{Dir: project.Dir, t: b.t, box: b, project: project}
}

// Inventory lists what the account holds as sorted "TYPE ID" lines, keys that await deletion aside.
func (b *Box) Inventory() []string {
	b.t.Helper()
	resources, err := b.Account.Inventory(b.t.Context())
	require.NoError(b.t, err)
	var lines []string
	for _, resource := range resources {
		if resource.State != "PendingDeletion" {
			lines = append(lines, resource.Type+" "+resource.ID)
		}
	}
	slices.Sort(lines)
	return lines
}

// RequireNothingLeft fails unless the account holds only keys that await deletion.
func (b *Box) RequireNothingLeft() {
	b.t.Helper()
	require.Empty(b.t, b.Inventory(), "left in the account")
}
