package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// ReadFile reads no more of a file than ParseYAML needs to see that it is too large.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// ParseYAML reads one document, with its aliases and merge keys expanded.
func ParseYAML(text []byte) (*Node, *Error) {
	if len(text) > MaxBytes {
		return nil, tooLarge(1, "the file is larger than")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF"))))
	var document yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return &Node{}, nil
	} else if err != nil {
		return nil, syntaxError(err, text)
	}
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, syntaxError(err, text)
		}
		if next.Content[0].ShortTag() != "!!null" {
			return nil, &Error{Line: next.Line, Message: "a second YAML document starts here, which would be ignored"}
		}
	}
	return new(yamlReader).value(document.Content[0], 0)
}

type yamlReader struct {
	// size is about how many bytes the document would take with no aliases.
	size int
	// merging counts the merge keys being followed, which add no depth and may form a loop.
	merging int
}

func (r *yamlReader) value(source *yaml.Node, depth int) (*Node, *Error) {
	line := source.Line
	if source.Kind == yaml.AliasNode {
		source = source.Alias
	}
	if r.size += 1 + len(source.Value); r.size > MaxBytes {
		return nil, tooLarge(line, "aliases expand the file past")
	}
	node := &Node{Line: line, depth: depth}
	if source.Kind == yaml.ScalarNode {
		return node, readScalar(source, node)
	}
	if depth >= MaxDepth || r.merging >= MaxDepth {
		return nil, tooDeep(line)
	}
	if source.Kind == yaml.MappingNode {
		return node, r.object(source, node)
	}
	node.Kind = List
	for _, child := range source.Content {
		item, fault := r.value(child, depth+1)
		if fault != nil {
			return nil, fault
		}
		node.Items = append(node.Items, item)
	}
	return node, nil
}

func (r *yamlReader) object(source *yaml.Node, node *Node) *Error {
	node.Kind = Object
	var merge *yaml.Node
	seen := map[string]int{}
	for i := 0; i+1 < len(source.Content); i += 2 {
		key, fault := r.value(source.Content[i], node.depth+1)
		if fault != nil {
			return fault
		}
		if key.Kind == Null || key.Kind == List || key.Kind == Object {
			return &Error{Line: key.Line, Message: "a key must be text"}
		}
		if first, twice := seen[key.Text]; twice {
			return &Error{Line: key.Line, Message: fmt.Sprintf("the key %q is given twice, first on line %d", key.Text, first)}
		}
		seen[key.Text] = key.Line
		if key.Text == "<<" && source.Content[i].ShortTag() == "!!merge" {
			merge = source.Content[i+1]
			continue
		}
		value, fault := r.value(source.Content[i+1], node.depth+1)
		if fault != nil {
			return fault
		}
		node.Fields = append(node.Fields, Field{Key: key.Text, Written: key.Written, Line: key.Line, Value: value})
	}
	if merge != nil {
		if fault := r.merge(merge, node, seen); fault != nil {
			return fault
		}
	}
	node.sortFields()
	return nil
}

// merge adds the fields that the object lacks. Of several sources, the first wins.
func (r *yamlReader) merge(merge *yaml.Node, node *Node, seen map[string]int) *Error {
	r.merging++
	defer func() { r.merging-- }()
	sources := []*yaml.Node{merge}
	if merge.Kind == yaml.SequenceNode {
		sources = merge.Content
	}
	for _, source := range sources {
		merged, fault := r.value(source, node.depth)
		if fault != nil {
			return fault
		}
		if merged.Kind != Object {
			return &Error{Line: source.Line, Message: "`<<` needs a mapping, or a list of mappings"}
		}
		for _, field := range merged.Fields {
			if _, has := seen[field.Key]; !has {
				seen[field.Key] = field.Line
				node.Fields = append(node.Fields, field)
			}
		}
	}
	return nil
}

// readScalar does to a scalar what Pulumi does: it lets YAML choose the type, then writes the value out again.
func readScalar(source *yaml.Node, node *Node) *Error {
	if tag := source.ShortTag(); tag == "!!str" || tag == "!!merge" {
		node.Kind, node.Text, node.Bare = Text, source.Value, source.Style == 0
		return nil
	}
	var value any
	if err := source.Decode(&value); err != nil {
		return &Error{Line: node.Line, Message: "the value does not suit its tag " + source.ShortTag()}
	}
	switch value := value.(type) {
	case nil:
		return nil
	case string:
		node.Kind, node.Text = Text, strings.ToValidUTF8(value, "\uFFFD")
		return nil
	case time.Time:
		node.Kind, node.Text = Text, value.String()
	case bool:
		node.Kind, node.Text = Switch, strconv.FormatBool(value)
	default:
		encoded, err := json.Marshal(value)
		if err != nil {
			return &Error{Line: node.Line, Message: source.Value + " is read as a number that JSON cannot hold, so it needs quotes"}
		}
		node.Kind, node.Text = Number, string(encoded)
	}
	if node.Text != source.Value {
		node.Written = source.Value
	}
	return nil
}
