package convert

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/config"
)

// visit calls fn with every value of a document and a way to replace it. It shares no code with the converter's tree.
func visit(path string, value any, replace func(any), fn func(path string, value any, replace func(any))) {
	fn(path, value, replace)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			visit(joinPath(path, key), value[key], func(other any) { value[key] = other }, fn)
		}
	case []any:
		for i, item := range value {
			visit(fmt.Sprintf("%s[%d]", path, i), item, func(other any) { value[i] = other }, fn)
		}
	}
}

func decode(t *testing.T, text string) map[string]any {
	var document map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &document))
	return document
}

func encode(t *testing.T, document any) string {
	text, err := yaml.Marshal(document)
	require.NoError(t, err)
	return string(text)
}

// verdictOn finds the verdict on a path, or on the nearest key above it.
func verdictOn(result *Result, path string) (found Key, ok bool) {
	for _, key := range result.Keys {
		rest, above := strings.CutPrefix(path, key.Path)
		if above && (rest == "" || rest[0] == '.' || rest[0] == '[') && len(key.Path) >= len(found.Path) {
			found, ok = key, true
		}
	}
	return found, ok
}

func isScalar(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}

// A value that is said to be carried over must matter: another in its place gives another stack file, or another outcome.
func TestEveryValueHasAVerdictAndCarriedOnesMatter(t *testing.T) {
	for _, name := range samples {
		document := decode(t, sample(t, name))
		before, carried := convert(t, encode(t, document)), 0
		visit("", document, nil, func(path string, value any, replace func(any)) {
			if !isScalar(value) || path == "kind" || path == "apiVersion" {
				return
			}
			verdict, has := verdictOn(before, path)
			require.True(t, has, "%s has no verdict", path)
			if verdict.Outcome != Carried {
				assert.NotEmpty(t, verdict.Message, "%s is not carried over, and no reason is given", path)
				return
			}
			carried++
			switch value := value.(type) {
			case bool:
				replace(!value)
			case int:
				replace(value + 1)
			default:
				replace("other")
			}
			after := convert(t, encode(t, document))
			replace(value)
			second, _ := verdictOn(after, path)
			assert.True(t, after.StackFile != before.StackFile || second.Outcome != Carried, "%s makes no difference", path)
		})
		assert.Greater(t, carried, 40)
	}
}

// Whatever is put in any place, it reaches the stack file or is reported as not supported.
func TestNothingStrangeIsDroppedSilently(t *testing.T) {
	const marker = "strange-value"
	for _, name := range samples {
		document := decode(t, sample(t, name))
		try := func(path string) {
			result := convert(t, encode(t, document))
			verdict, _ := verdictOn(result, path)
			_, settings, _ := strings.Cut(result.StackFile, "\nconfig:\n")
			assert.True(t, verdict.Outcome == Unsupported && !result.Complete || strings.Contains(settings, marker), "%s was dropped: %+v", path, verdict)
		}
		visit("", document, nil, func(path string, value any, replace func(any)) {
			if object, isObject := value.(map[string]any); isObject {
				object["strange"] = marker
				try(joinPath(path, "strange"))
				delete(object, "strange")
			}
			if isScalar(value) && path != "kind" && path != "apiVersion" {
				replace(map[string]any{"strange": marker})
				try(path + ".strange")
				replace(value)
			}
		})
	}
}

func TestTargetsAreInTheStackFile(t *testing.T) {
	for _, name := range samples {
		result, paths := convert(t, sample(t, name)), map[string]bool{}
		visit("", decode(t, result.StackFile)["config"], nil, func(path string, _ any, _ func(any)) {
			paths[strings.TrimPrefix(path, "keelson:")] = true
		})
		for _, key := range result.Keys {
			assert.True(t, key.Target == "" || paths[key.Target], "%s goes to %s, which is not there", key.Path, key.Target)
		}
	}
}

func TestEveryRestoringLinePassesTheChecks(t *testing.T) {
	result := convert(t, named+"managedNodeGroups: [{name: a, ssh: {publicKeyName: ops}}]")
	require.Contains(t, result.Report(), "To restore: cluster.endpoint.publicCidrs: [0.0.0.0/0]")
	require.Contains(t, result.Report(), "To restore: nodeGroups.a.placement: public")
	for _, difference := range result.Defaults {
		document := decode(t, result.StackFile)
		for _, setting := range difference.Restore {
			object, keys := document["config"].(map[string]any), strings.Split(namespaced(setting.Path), ".")
			for _, key := range keys[:len(keys)-1] {
				if object[key] == nil {
					object[key] = map[string]any{}
				}
				object = object[key].(map[string]any)
			}
			object[keys[len(keys)-1]] = decode(t, "value: "+setting.Value)["value"]
		}
		findings := config.LoadText(outputName, []byte(encode(t, document))).Check(today)
		assert.False(t, findings.HasErrors(), "%s\n%s", difference.Message, findings)
	}
}

func FuzzConvert(f *testing.F) {
	for _, name := range samples {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, input string) {
		result, err := Convert([]byte(input), Options{Now: today})
		if err != nil {
			return
		}
		var parsed yaml.Node
		require.NoError(t, yaml.Unmarshal([]byte(result.StackFile), &parsed), strconv.Quote(result.StackFile))
		require.Len(t, parsed.Content[0].Content, 2, "the file has the one key, config")
	})
}
