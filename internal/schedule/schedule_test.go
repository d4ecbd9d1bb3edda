package schedule

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTolerations(t *testing.T) {
	nodes := Nodes{Taints: []Taint{{"team", "a", "NoSchedule"}, {"soft", "", "PreferNoSchedule"}}}
	for toleration, want := range map[Toleration]bool{
		{Operator: "Exists"}:                           true,
		{Key: "team", Operator: "Exists"}:              true,
		{Key: "team", Value: "a"}:                      true,
		{Key: "team"}:                                  false,
		{Key: "other", Operator: "Exists"}:             false,
		{Key: "team", Value: "a", Effect: "NoExecute"}: false,
	} {
		assert.Equal(t, want, Pod{Tolerations: []Toleration{toleration}}.Tolerates(nodes), "%+v", toleration)
	}
}

func TestAffinity(t *testing.T) {
	nodes := Nodes{Labels: map[string][]string{"pool": {"a"}, "kubernetes.io/arch": {"amd64", "arm64"}}}
	in := func(key string, values ...string) Requirement { return Requirement{key, "In", values} }
	tests := []struct {
		terms [][]Requirement
		want  bool
	}{
		{[][]Requirement{{in("pool", "a", "b"), in("kubernetes.io/arch", "arm64")}}, true},
		{[][]Requirement{{in("pool", "a"), in("team", "a")}}, false},
		{[][]Requirement{{in("pool", "b")}, {in("pool", "a")}}, true},
		{[][]Requirement{{in("topology.kubernetes.io/zone", "any")}}, true},
		{[][]Requirement{{{"pool", "NotIn", []string{"a"}}}}, false},
		{[][]Requirement{{{"team", "NotIn", []string{"a"}}}}, true},
		{[][]Requirement{{{"team", "Exists", nil}}}, false},
		{[][]Requirement{{{"pool", "DoesNotExist", nil}}}, false},
	}
	for _, test := range tests {
		assert.Equal(t, test.want, Pod{Affinity: test.terms}.Selects(nodes), "%+v", test.terms)
	}
}

func TestAFargateSelectorNeedsEveryLabel(t *testing.T) {
	pod := map[string]string{"app.kubernetes.io/name": "web", "tier": "1"}
	assert.True(t, Selects("team-*", map[string]string{"app*": "w?b", "tier": "1"}, "team-a", pod))
	assert.False(t, Selects("team-*", map[string]string{"app*": "w?b", "tier": "2"}, "team-a", pod))
	assert.False(t, Selects("team", nil, "team-a", pod))
}

func TestWildcardsAgreeWithRegularExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	word := func(alphabet string) string {
		letters := make([]byte, random.IntN(6))
		for i := range letters {
			letters[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(letters)
	}
	for range 2000 {
		pattern, text := word("ab*?"), word("ab/")
		expression := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(pattern) + "$")
		require.Equal(t, expression.MatchString(text), Matches(pattern, text), "%q on %q", pattern, text)
	}
}
