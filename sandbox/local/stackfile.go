package local

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Set writes a value into the stack file, at a path such as "keelson:nodeGroups.core.size.max". A dot
// inside a key is written as "\.". A nil value removes the key.
func (p *Project) Set(path string, value any) error {
	content, err := os.ReadFile(p.StackFile())
	if err != nil {
		return err
	}
	if content, err = setYAML(content, configPath(path), value); err != nil {
		return fmt.Errorf("set %s: %w", path, err)
	}
	return os.WriteFile(p.StackFile(), content, 0o644)
}

// Get returns the stack file's value at a path, or "" where there is none or it is not a scalar.
func (p *Project) Get(path string) (string, error) {
	content, err := os.ReadFile(p.StackFile())
	if err != nil {
		return "", err
	}
	return StackValue(content, path)
}

// StackValue is Get for a stack file that is not in a project yet.
func StackValue(content []byte, path string) (string, error) {
	document, err := parseYAML(content)
	if err != nil {
		return "", err
	}
	node := document.Content[0]
	for _, key := range configPath(path) {
		index := keyIndex(node, key)
		if index < 0 {
			return "", nil
		}
		node = node.Content[index+1]
	}
	return node.Value, nil
}

func (p *Project) setDefault(path string, value any) error {
	if given, err := p.Get(path); err != nil || given != "" {
		return err
	}
	return p.Set(path, value)
}

func configPath(path string) []string {
	keys := strings.Split("config."+strings.ReplaceAll(path, `\.`, "\x00"), ".")
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(key, "\x00", ".")
	}
	return keys
}

func parseYAML(content []byte) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return nil, errors.New("the file is empty")
	}
	return &document, nil
}

func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// setYAML changes one value of a document and keeps its comments.
func setYAML(content []byte, path []string, value any) ([]byte, error) {
	document, err := parseYAML(content)
	if err != nil {
		return nil, err
	}
	if err := setNode(document.Content[0], path, value); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(document), encoder.Close())
	return encoded.Bytes(), err
}

func setNode(node *yaml.Node, path []string, value any) error {
	if len(path) == 0 {
		return node.Encode(value)
	}
	if node.IsZero() || node.Tag == "!!null" {
		*node = yaml.Node{Kind: yaml.MappingNode}
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("the value that should hold %q is not a map", path[0])
	}
	index := keyIndex(node, path[0])
	switch {
	case value == nil && index < 0:
		return fmt.Errorf("there is no key %q", path[0])
	case value == nil && len(path) == 1:
		node.Content = slices.Delete(node.Content, index, index+2)
		return nil
	case index < 0:
		index = len(node.Content)
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: path[0]}, &yaml.Node{})
	}
	return setNode(node.Content[index+1], path[1:], value)
}
