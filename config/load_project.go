package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/tree"
)

var stackExtensions = []string{".yaml", ".yml", ".json"}

// project is what matters here of a Pulumi.yaml.
type project struct {
	name string
	dir  string
	// stackDir holds the stack files, relative to dir.
	stackDir string
	config   *tree.Node
}

// findProject reads the nearest Pulumi.yaml at or above a folder.
func findProject(folder string) project {
	for dir := folder; ; dir = filepath.Join(dir, "..") {
		for _, extension := range stackExtensions {
			text, err := tree.ReadFile(filepath.Join(dir, "Pulumi"+extension))
			if err != nil {
				continue
			}
			if root, fault := tree.ParseYAML(text); fault == nil && root.Get("name").Text != "" {
				return project{root.Get("name").Text, dir, root.Get("stackConfigDir").Text, root.Get("config")}
			}
		}
		if absolute, err := filepath.Abs(dir); err != nil || absolute == filepath.Dir(absolute) {
			return project{name: namespace, dir: folder, config: &tree.Node{}}
		}
	}
}

// StackFiles lists the stack files in a folder, or in its project's `stackConfigDir`.
func StackFiles(folder string) ([]string, error) {
	if project := findProject(folder); project.stackDir != "" && project.dir == folder {
		folder = filepath.Join(folder, project.stackDir)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("listing the stack files: %w", err)
	}
	var files []string
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		base := strings.TrimSuffix(entry.Name(), extension)
		// Pulumi.STACK.deploy.yaml holds the settings of Pulumi Deployments.
		if !entry.IsDir() && strings.HasPrefix(base, "Pulumi.") && slices.Contains(stackExtensions, extension) &&
			!strings.HasSuffix(strings.TrimPrefix(base, "Pulumi."), ".deploy") {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files, nil
}

// settings gives a stack's config as Pulumi hands it over: every key has a namespace, every scalar is text,
// and the project's values stand in for keys that the stack does not set.
func (p project) settings(config *tree.Node) []tree.Field {
	var settings []tree.Field
	set := map[string]bool{}
	add := func(key string, value *tree.Node, line int) {
		if value.Kind == tree.Number || value.Kind == tree.Switch {
			value = tree.Setting(value.Text, line)
		}
		set[key] = true
		settings = append(settings, tree.Field{Key: key, Line: line, Value: value})
	}
	for _, field := range config.Fields {
		add(p.qualify(field.Key), field.Value, field.Line)
	}
	for _, field := range p.config.Fields {
		value := field.Value
		if value.Kind == tree.Object {
			if value = field.Value.Get("value"); value.Kind == tree.Null {
				value = field.Value.Get("default")
			}
		}
		if key := p.qualify(field.Key); !set[key] && value.Kind != tree.Null {
			add(key, value.WithoutLines(), 0)
		}
	}
	slices.SortStableFunc(settings, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
	return settings
}

func (p project) qualify(key string) string {
	if !strings.Contains(key, ":") {
		return p.name + ":" + key
	}
	return strings.Replace(key, ":config:", ":", 1) // Pulumi's older form of a key
}
