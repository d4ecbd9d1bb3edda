// Package e2e runs the real Pulumi command line against the sandbox.
package e2e

import (
	"testing"

	"github.com/keelson/keelson/sandbox/harness"
)

func TestMain(m *testing.M) {
	harness.Main(m)
}
