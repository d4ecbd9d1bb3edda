package config

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/rules"
)

// ruleCase is a config that gives exactly one finding, and its near miss, which gives none.
type ruleCase struct {
	// want is "severity rule path".
	want string
	// with are edits that both share. In them, @ stands for the bad or the good text.
	with      string
	bad, good string
}

func ruleCases() []ruleCase {
	return slices.Concat(readingCases, clusterCases, networkCases, accessCases, identityCases,
		groupCases, nodeDetailCases, poolCases, softwareCases, placementCases, waiverCases, zoneCases, windowsCases, hybridCases)
}

func TestEachRuleTripsAndItsNearMissDoesNot(t *testing.T) {
	for _, test := range ruleCases() {
		words := strings.SplitN(test.want, " ", 3)
		want := words[0] + " " + words[1] + " " + expand(words[2])
		t.Run(words[1]+"/"+words[2], func(t *testing.T) {
			findings := load(edited(t, strings.ReplaceAll(test.with, "@", test.bad))).Check(today)
			require.Equal(t, []string{want}, summary(findings), "%.100s\n%s", test.bad, findings)
			assert.Regexp(t, `[.…]$`, findings[0].Message)
			assert.Regexp(t, `[.…]$`, findings[0].Fix)
			assert.Positive(t, findings[0].Line)

			assert.Empty(t, load(edited(t, strings.ReplaceAll(test.with, "@", test.good))).Check(today).String(), "%.100s", test.good)
		})
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	var tested []string
	for _, test := range ruleCases() {
		tested = append(tested, strings.Fields(test.want)[1])
	}
	for _, test := range faultyFiles {
		tested = append(tested, test.rule)
	}
	slices.Sort(tested)
	assert.ElementsMatch(t, rules.Offline, slices.Compact(tested))
}

func TestEveryRuleIsDocumented(t *testing.T) {
	var documented []string
	for _, heading := range regexp.MustCompile("(?m)^### (.+)\n\n\\S").FindAllStringSubmatch(readText(t, "../docs/rules.md"), -1) {
		documented = append(documented, heading[1])
	}
	assert.ElementsMatch(t, rules.Offline, documented)
}

func TestRuleNamesAreDistinct(t *testing.T) {
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(rules.All()))), len(rules.All()))
}

func TestExamplesAreClean(t *testing.T) {
	for _, file := range exampleFiles(t) {
		loaded, err := LoadFile(file)
		require.NoError(t, err)
		assert.Empty(t, loaded.Check(today).String())
	}
}

// Each file in testdata/cases starts with what it must give: ok, same (as clean.yaml), or a severity,
// the paths of which one must have a finding, and ~TEXT that the finding must hold.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/cases/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	clean := load(readText(t, "testdata/cases/clean.yaml")).Stack
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text := readText(t, file)
			loaded := load(text)
			findings := loaded.Check(today)
			wants := regexp.MustCompile(`# expect: (\w+) ?(\S*) ?~?(.*)`).FindAllStringSubmatch(text, -1)
			require.NotEmpty(t, wants)
			for _, want := range wants {
				assert.Equal(t, want[1] == "error", findings.HasErrors(), "%s", findings)
				if want[1] == "same" {
					assert.Equal(t, clean, loaded.Stack)
				}
				assert.True(t, want[2] == "" || slices.ContainsFunc(findings, func(f Finding) bool {
					return string(f.Severity) == want[1] && regexp.MustCompile("^("+want[2]+")").MatchString(f.Path) &&
						strings.Contains(f.Message+f.Fix, want[3])
				}), "%s\n%s", want[0], findings)
			}
		})
	}
}

func TestTheDateNeverCausesAnError(t *testing.T) {
	findings := load(smallStack).Check(today.AddDate(10, 0, 0))
	assert.Equal(t, []string{"warning standard-support cluster.version"}, summary(findings))
}

func TestAnExistingClustersVersionIsCheckedOnceItIsKnown(t *testing.T) {
	loaded := load(edited(t, `cluster = {name: old, existing: true}; core.version = "1.36"`))
	assert.Empty(t, loaded.Check(today))

	loaded.Stack.Cluster.Version = "1.35"
	assert.Equal(t, []string{"error version-skew nodeGroups.core.version"}, summary(loaded.Check(today)))
}

func BenchmarkCheckProd(b *testing.B) {
	for b.Loop() {
		loaded, err := LoadFile("../Pulumi.prod.yaml")
		require.NoError(b, err)
		require.Empty(b, loaded.Check(today))
	}
}
