package config

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/internal/rules"
)

// spot is a value in a stack file, with its key if it has one.
type spot struct {
	key, value *yaml.Node
	at         string
}

// spotsOf lists the values under `config`. Free-form documents count as one value.
func spotsOf(t testing.TB, text string) (*yaml.Node, []spot) {
	t.Helper()
	var document yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte(text), &document))
	var spots []spot
	var walk func(node *yaml.Node, at string)
	walk = func(node *yaml.Node, at string) {
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode {
				spots = append(spots, spot{nil, child, fmt.Sprintf("%s[%d]", at, i)})
				walk(child, fmt.Sprintf("%s[%d]", at, i))
			} else if i%2 == 1 {
				key := node.Content[i-1]
				spots = append(spots, spot{key, child, at + "." + key.Value})
				if !slices.Contains([]string{"values", "policy", "config", "bottlerocketSettings"}, key.Value) {
					walk(child, at+"."+key.Value)
				}
			}
		}
	}
	root := document.Content[0]
	walk(root.Content[entryIndex(root, "config")+1], "")
	return &document, spots
}

// validStacks are the examples and every near miss that is short enough to vary quickly.
func validStacks(t testing.TB) map[string]string {
	t.Helper()
	stacks := map[string]string{}
	for _, file := range exampleFiles(t) {
		stacks[file] = readText(t, file)
	}
	for i, test := range ruleCases() {
		if edits := strings.ReplaceAll(test.with, "@", test.good); len(edits) < 400 {
			stacks[fmt.Sprintf("testdata/project/Pulumi.case%d.yaml", i)] = edited(t, edits)
		}
	}
	return stacks
}

// vary calls check with the file as it is after each single change.
func vary(t *testing.T, change func(spot) bool, check func(file, at, text string)) {
	t.Parallel()
	untouched := map[string]bool{}
	_, base := spotsOf(t, smallStack)
	for _, spot := range base {
		untouched[spot.at] = true
	}
	for file, text := range sorted(validStacks(t)) {
		document, spots := spotsOf(t, text)
		for _, spot := range spots {
			if strings.HasPrefix(file, "testdata") && untouched[spot.at] && spot.value.Kind == yaml.ScalarNode {
				continue // The examples cover what all the near misses share.
			}
			key, value := yaml.Node{}, *spot.value
			if spot.key != nil {
				key = *spot.key
			}
			if change(spot) {
				check(file, spot.at, render(t, document))
			}
			if *spot.value = value; spot.key != nil {
				*spot.key = key
			}
		}
	}
}

func TestAValueThatDoesNotDecodeCausesNothingElse(t *testing.T) {
	vary(t, func(spot spot) bool {
		*spot.value = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{{Kind: yaml.SequenceNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "x"}}}}}
		return !strings.HasPrefix(spot.at, ".other:")
	}, func(file, at, text string) {
		loaded := LoadText(file, []byte(text))
		findings := loaded.Check(today)
		assert.True(t, len(findings) == 1 && findings[0].Rule == rules.InvalidValue, "%s\n%s", at, findings)
	})
}

func TestAMisspeltKeyCausesNothingElse(t *testing.T) {
	vary(t, func(spot spot) bool {
		if spot.key != nil {
			spot.key.Value += "x"
		}
		return spot.key != nil
	}, func(file, at, text string) {
		loaded := LoadText(file, []byte(text))
		if read := loaded.ReadFindings(); len(read) > 0 && read[0].Rule == rules.UnknownKey {
			assert.Len(t, loaded.Check(today), 1, at)
		}
	})
}

func TestAnEncryptedValueIsNeverAnError(t *testing.T) {
	vary(t, func(spot spot) bool {
		scalar := spot.value.Kind == yaml.ScalarNode
		*spot.value = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "secure"}, {Kind: yaml.ScalarNode, Value: "v1:abc"}}}
		return scalar || strings.Count(spot.at, ".") == 1
	}, func(file, at, text string) {
		loaded := LoadText(file, []byte(text))
		findings := loaded.Check(today)
		assert.False(t, findings.HasErrors(), "%s\n%s", at, findings)
	})
}

func TestNoFindingQuotesASecret(t *testing.T) {
	for _, secret := range []string{"--hunter2=Hunter2 !", "hunter2.lrage"} {
		t.Run(secret, func(t *testing.T) {
			vary(t, func(spot spot) bool {
				scalar := spot.value.Kind == yaml.ScalarNode
				spot.value.SetString(secret)
				return scalar && strings.HasPrefix(spot.at, ".keelson:")
			}, func(_, at, text string) {
				program := ProgramConfig{Project: "a", Stack: "b", Dir: "testdata/project", Values: handedOver(t, text), SecretKeys: []string{strings.Split(at, ".")[1]}}
				assert.NotContains(t, LoadProgram(program).Check(today).String(), "hunter2", at)
			})
		})
	}
}

var oddValues = []string{"~", "''", "0", "-1", "1.30", "true", "no", "[]", "{}", "[a, a]", "{a: b}", "'[1'", "'{\"a\":1}'", "50%", "é\\", "1e3", "2026-01-02", "007"}

func TestTheFileAndTheProgramAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dir := projectWith(t, map[string]string{"Pulumi.yaml": "name: keelson"})
	for file, text := range sorted(validStacks(t)) {
		document, spots := spotsOf(t, text)
		for range 2 {
			var odd yaml.Node
			require.NoError(t, yaml.Unmarshal([]byte(oddValues[random.IntN(len(oddValues))]), &odd))
			*spots[random.IntN(len(spots))].value = *odd.Content[0]
		}
		text = render(t, document)
		writeFile(t, filepath.Join(dir, "Pulumi.test.yaml"), text)
		fromFile := LoadText(filepath.Join(dir, "Pulumi.test.yaml"), []byte(text))
		fromProgram := LoadProgram(ProgramConfig{Project: "keelson", Stack: "test", Dir: dir, Values: handedOver(t, text)})
		fromFile.File = fromProgram.File

		assert.Equal(t, fromFile.Check(today).String(), fromProgram.Check(today).String(), "%s\n%s", file, text)
		assert.Equal(t, fromFile.Stack, fromProgram.Stack, file)
	}
}

func TestOrderAndSpellingOfKeysChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, file := range exampleFiles(t) {
		text := readText(t, file)
		document, spots := spotsOf(t, text)
		for _, spot := range spots {
			if pairs := spot.value.Content; spot.value.Kind == yaml.MappingNode {
				random.Shuffle(len(pairs)/2, func(i, j int) {
					pairs[2*i], pairs[2*j], pairs[2*i+1], pairs[2*j+1] = pairs[2*j], pairs[2*i], pairs[2*j+1], pairs[2*i+1]
				})
			}
			// In the examples, only Keelson's own keys are in camel case.
			if spot.key != nil && !unicode.IsUpper(rune(spot.key.Value[0])) {
				var respelt strings.Builder
				for _, r := range spot.key.Value {
					if unicode.IsUpper(r) {
						respelt.WriteString([]string{"_", "-", ""}[random.IntN(3)])
					}
					respelt.WriteRune(unicode.ToLower(r))
				}
				spot.key.Value = respelt.String()
			}
		}
		assert.Equal(t, LoadText(file, []byte(text)).Stack, LoadText(file, []byte(render(t, document))).Stack, file)
	}
}

func TestAStackSurvivesBeingWrittenOut(t *testing.T) {
	for file, text := range sorted(validStacks(t)) {
		stack := LoadText(file, []byte(text)).Stack
		again := LoadStack(stack)
		assert.Empty(t, again.Check(today), file)
		assert.Equal(t, render(t, encoded(t, stack)), render(t, encoded(t, again.Stack)), file)
	}
}

func encoded(t *testing.T, stack Stack) *yaml.Node {
	t.Helper()
	var node yaml.Node
	require.NoError(t, node.Encode(stack))
	return &node
}

func FuzzLoad(f *testing.F) {
	for _, text := range sorted(validStacks(f)) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "files") {
			t.Skip("a made-up values file could be any file of this machine")
		}
		loaded := load(text)
		findings := loaded.Check(today)
		for _, finding := range findings {
			require.Contains(t, rules.Offline, finding.Rule)
			require.True(t, finding.Line > 0 && finding.Message != "" && finding.Fix != "", "%s", finding)
		}
		require.Equal(t, findings, load(text).Check(today))
		settled := loaded.Stack.WithDefaults()
		require.Equal(t, settled, settled.WithDefaults())
	})
}
