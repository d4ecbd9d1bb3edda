package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

var today = time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC)

const smallStack = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.36"}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 2, max: 4}}
`

// edited applies edits such as "cluster.version = 1.35; core.size.min = 0" to smallStack.
// `core` is short for nodeGroups.core, `pool` for karpenter.pools.general, and the value `-` removes a key.
func edited(t testing.TB, edits string) string {
	t.Helper()
	var document yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte(smallStack), &document))
	for edit := range strings.SplitSeq(edits, "; ") {
		at, text, found := strings.Cut(edit, " = ")
		if !found {
			require.Empty(t, edit, "an edit needs ` = `")
			continue
		}
		if at = expand(at); !strings.Contains(at, ":") {
			at = "keelson:" + at
		}
		keys := strings.Split(at, ".")
		parent := document.Content[0].Content[1]
		for _, key := range keys[:len(keys)-1] {
			parent = parent.Content[entryIndex(parent, key)+1]
		}
		i := entryIndex(parent, keys[len(keys)-1])
		if text == "-" {
			parent.Content = append(parent.Content[:i], parent.Content[i+2:]...)
			continue
		}
		var value yaml.Node
		require.NoError(t, yaml.Unmarshal([]byte(text), &value), text)
		parent.Content[i+1] = value.Content[0]
	}
	return render(t, &document)
}

func expand(at string) string {
	head, _, _ := strings.Cut(at, ".")
	switch head {
	case "core":
		return "nodeGroups." + at
	case "pool":
		return "karpenter.pools.general" + strings.TrimPrefix(at, head)
	}
	return at
}

func entryIndex(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{Kind: yaml.MappingNode})
	return len(mapping.Content) - 2
}

func render(t testing.TB, document *yaml.Node) string {
	t.Helper()
	text, err := yaml.Marshal(document)
	require.NoError(t, err)
	return string(text)
}

// load reads text as a stack file of the project in testdata/project.
func load(text string) *Loaded {
	return LoadText("testdata/project/Pulumi.test.yaml", []byte(text))
}

// projectWith makes a project folder that holds the given files.
func projectWith(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		writeFile(t, filepath.Join(dir, name), text)
	}
	return dir
}

func writeFile(t testing.TB, file, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
	require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
}

// handedOver does to a stack file what Pulumi does: YAML to plain values, then each key's value to JSON or text.
func handedOver(t testing.TB, text string) map[string]string {
	t.Helper()
	var file struct{ Config map[string]any }
	require.NoError(t, yaml.Unmarshal([]byte(text), &file))
	values := map[string]string{}
	for key, value := range file.Config {
		value = jsonReady(value)
		if text, isText := value.(string); isText || value == nil {
			values[key] = text
			continue
		}
		encoded, err := json.Marshal(value)
		require.NoError(t, err)
		values[key] = string(encoded)
	}
	return values
}

func jsonReady(value any) any {
	switch value := value.(type) {
	case time.Time:
		return value.String()
	case []any:
		for i, item := range value {
			value[i] = jsonReady(item)
		}
	case map[string]any:
		for key, entry := range value {
			value[key] = jsonReady(entry)
		}
	case map[any]any:
		object := map[string]any{}
		for key, entry := range value {
			object[fmt.Sprint(key)] = jsonReady(entry)
		}
		return object
	}
	return value
}

// summary gives "severity rule path" for each finding.
func summary(findings Findings) []string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, fmt.Sprintf("%s %s %s", finding.Severity, finding.Rule, finding.Path))
	}
	return lines
}

// times joins n copies of an item, in which # stands for the copy's number.
func times(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i+1))
	}
	return strings.Join(items, ", ")
}

func letters(n int) string {
	return strings.Repeat("a", n)
}

func exampleFiles(t testing.TB) []string {
	t.Helper()
	files, err := StackFiles("../examples")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return append(files, "../Pulumi.dev.yaml", "../Pulumi.prod.yaml")
}

func readText(t testing.TB, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(text)
}
