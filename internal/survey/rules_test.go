package survey_test

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/rules"
)

var ruleCases = slices.Concat(networkCases, referenceCases, accessCases, changeCases, removalCases, reachCases)

func TestRules(t *testing.T) {
	for _, c := range ruleCases {
		c.test(t)
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	var tested []string
	for _, c := range ruleCases {
		tested = append(tested, c.rule)
	}
	slices.Sort(tested)
	assert.ElementsMatch(t, rules.Account, slices.Compact(tested))
}

func TestEveryRuleHasAParagraph(t *testing.T) {
	page, err := os.ReadFile("../../docs/account-checks.md")
	require.NoError(t, err)
	var documented []string
	for _, match := range regexp.MustCompile("(?m)^### ([a-z0-9-]+)\n\n\\S").FindAllSubmatch(page, -1) {
		documented = append(documented, string(match[1]))
	}
	assert.ElementsMatch(t, rules.Account, documented)
}
