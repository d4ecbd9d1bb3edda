package kubefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"gopkg.in/yaml.v3"
)

// merge works on YAML nodes, so comments, order and fields that it has never heard of all survive.
func merge(existing, addition []byte, keepContext bool) ([]byte, error) {
	document, err := parse(existing)
	if err != nil {
		return nil, err
	}
	added, err := parse(addition)
	if err != nil {
		return nil, err
	}
	into, from := document.Content[0], added.Content[0]
	for _, key := range []string{"apiVersion", "kind"} {
		if isEmpty(field(into, key)) {
			set(into, key, field(from, key))
		}
	}
	if kind := field(into, "kind").Value; kind != "Config" {
		return nil, fmt.Errorf("it holds a %q, not a kubeconfig", kind)
	}
	for _, key := range []string{"clusters", "contexts", "users"} {
		if err := mergeList(into, key, field(from, key).Content); err != nil {
			return nil, err
		}
	}
	if !keepContext || isEmpty(field(into, "current-context")) {
		set(into, "current-context", field(from, "current-context"))
	}

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(document), encoder.Close()); err != nil {
		return nil, err
	}
	if _, err := parse(out.Bytes()); err != nil {
		return nil, fmt.Errorf("other entries depend on the one to replace: %w", err)
	}
	return out.Bytes(), nil
}

// parse returns a document whose root is a mapping.
func parse(text []byte) (*yaml.Node, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF):
		document = yaml.Node{Kind: yaml.DocumentNode, HeadComment: string(bytes.TrimSpace(text))}
	case err != nil:
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isEmpty(second.Content[0])) {
		return nil, errors.New("it holds more than one YAML document")
	}
	if len(document.Content) == 0 || isEmpty(document.Content[0]) {
		document.Content = []*yaml.Node{{Kind: yaml.MappingNode}}
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it is not a kubeconfig")
	}
	return &document, nil
}

func mergeList(root *yaml.Node, key string, entries []*yaml.Node) error {
	list := field(root, key)
	if isEmpty(list) {
		list = &yaml.Node{Kind: yaml.SequenceNode}
		set(root, key, list)
	}
	if list.Kind != yaml.SequenceNode {
		return fmt.Errorf("line %d: %s is not a list", list.Line, key)
	}
	if len(list.Content) == 0 {
		list.Style = 0
	}
	for _, entry := range entries {
		at := slices.IndexFunc(list.Content, func(old *yaml.Node) bool {
			name := field(old, "name")
			return name != nil && name.Value == field(entry, "name").Value
		})
		if at < 0 {
			list.Content = append(list.Content, entry)
			continue
		}
		// The namespace is the user's choice, made with "kubectl config set-context".
		if namespace := field(field(list.Content[at], "context"), "namespace"); namespace != nil {
			set(field(entry, "context"), "namespace", namespace)
		}
		entry.HeadComment = list.Content[at].HeadComment
		list.Content[at] = entry
	}
	return nil
}

func field(mapping *yaml.Node, key string) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

func set(mapping *yaml.Node, key string, value *yaml.Node) {
	if old := field(mapping, key); old != nil {
		value.LineComment = old.LineComment
		mapping.Content[slices.Index(mapping.Content, old)] = value
		return
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
}

func isEmpty(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && (node.Value == "" || node.Tag == "!!null")
}
