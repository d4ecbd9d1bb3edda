package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
	"github.com/keelson/keelson/sandbox/toolchain"
)

// BenchmarkPlanCommand plans prod, and prod with ten times the groups, entries and identities.
func BenchmarkPlanCommand(b *testing.B) {
	measure := filepath.Join(b.TempDir(), "peak")
	require.NoError(b, toolchain.BuildProgram(b.Context(), "peak", ".", measure))
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("prod-x%d", times), func(b *testing.B) {
			s := harness.New(b).StackFile("prod", "Pulumi.prod.yaml")
			for i := 1; i < times; i++ {
				// Prod has two groups, two entries (admin and viewer) and one identity.
				for _, name := range []string{fmt.Sprint("a", i), fmt.Sprint("b", i)} {
					s.Set("keelson:nodeGroups."+name, harness.YAML(
						"{instanceTypes: [m7g.large], size: {min: 0, max: 9}, labels: {a: b}, taints: [{key: a, effect: NoSchedule}]}"))
					s.Set("keelson:access.entries."+name, harness.YAML("{principalArn: role/"+name+", policies: [{name: view}]}"))
				}
				s.Set(fmt.Sprint("keelson:identities.a", i), harness.YAML(fmt.Sprintf(
					`{namespace: shop, serviceAccount: a%d, policyArns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}`, i)))
			}
			plan := []string{"keelson", "plan", "Pulumi.prod.yaml", "--format", "json"}
			var elapsed []time.Duration
			peak := 0.0
			for range 11 {
				elapsed = append(elapsed, timeCommand(b, s.Command(plan[0], plan[1:]...)))
				bytes, err := strconv.ParseFloat(strings.TrimSpace(s.Run(measure, plan...)), 64)
				require.NoError(b, err)
				peak = max(peak, bytes/1e6)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianSeconds(elapsed), "seconds")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

// BenchmarkCheckCommand checks prod, as a process of its own.
func BenchmarkCheckCommand(b *testing.B) {
	s := harness.New(b).StackFile("prod", "Pulumi.prod.yaml")
	var elapsed []time.Duration
	for range 11 {
		elapsed = append(elapsed, timeCommand(b, s.Command("keelson", "check", "Pulumi.prod.yaml")))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*medianSeconds(elapsed), "ms")
}

// BenchmarkPreviewAgainstBareProgram previews prod, in turn with a program that only registers the same resources.
func BenchmarkPreviewAgainstBareProgram(b *testing.B) {
	box := harness.New(b)
	ours, bare := box.StackFile("prod", "Pulumi.prod.yaml"), box.EmptyProject("prod")
	bare.UseSource(filepath.Join(box.Root, "sandbox", "e2e", "bare"))
	bare.Init(ours.File())
	bare.WriteFile("preview.json", ours.Run("pulumi", "preview", "--json", "--non-interactive"))
	require.Equal(b, ours.Preview().Summary(), bare.Preview().Summary())

	var oursElapsed, bareElapsed []time.Duration
	for range 5 {
		oursElapsed = append(oursElapsed, ours.Preview().Duration)
		bareElapsed = append(bareElapsed, bare.Preview().Duration)
	}
	reportRatio(b, medianSeconds(oursElapsed), medianSeconds(bareElapsed))
}

// BenchmarkColdBuild builds the program with an empty build cache, and then an empty program that has the
// same Pulumi imports.
func BenchmarkColdBuild(b *testing.B) {
	root := harness.New(b).Root
	goCommand := func(args ...string) *exec.Cmd {
		return exec.CommandContext(b.Context(), "go", append([]string{"-C", root}, args...)...)
	}
	imports, err := goCommand("list", "-deps", "-f", `{{if and .Module .Module.Main}}{{join .Imports "\n"}}{{end}}`, ".").Output()
	require.NoError(b, err)
	source := "package main\n"
	for path := range strings.FieldsSeq(string(imports)) {
		if strings.HasPrefix(path, "github.com/pulumi/") {
			source += fmt.Sprintf("import _ %q\n", path)
		}
	}
	empty := filepath.Join(b.TempDir(), "main.go")
	require.NoError(b, os.WriteFile(empty, []byte(source+"func main() {}\n"), 0o644))

	build := func(target string) (wall, processor float64) {
		command := goCommand("build", "-o", filepath.Join(b.TempDir(), "program"), target)
		command.Env = append(os.Environ(), "GOCACHE="+b.TempDir())
		wall = timeCommand(b, command).Seconds()
		return wall, (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	}
	ourWall, ourProcessor := build(".")
	emptyWall, emptyProcessor := build(empty)
	reportRatio(b, ourWall, emptyWall)
	b.ReportMetric(ourProcessor/emptyProcessor, "cpu-ratio")
}

// BenchmarkDemo times `make demo` with its tools cached.
func BenchmarkDemo(b *testing.B) {
	chain, err := toolchain.New(io.Discard)
	require.NoError(b, err)
	if _, err := os.Stat(filepath.Join(chain.Cache, "demo")); err == nil {
		b.Skip("a demo is up, which this would destroy")
	}
	root := chain.Root
	up := timeCommand(b, exec.CommandContext(b.Context(), "make", "-C", root, "demo"))
	timeCommand(b, exec.CommandContext(b.Context(), "make", "-C", root, "demo-down"))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(up.Seconds(), "seconds")
}

func reportRatio(b *testing.B, ours, yardstick float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, "keelson-s")
	b.ReportMetric(yardstick, "yardstick-s")
	b.ReportMetric(ours/yardstick, "ratio")
}

func timeCommand(b *testing.B, command *exec.Cmd) time.Duration {
	var stderr strings.Builder
	command.Stderr = &stderr
	start := time.Now()
	require.NoError(b, command.Run(), &stderr)
	return time.Since(start)
}
