// Package tree reads YAML and JSON into the values that Pulumi would hand to a program, and remembers their lines.
package tree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Limits that keep a bad file from costing time or memory.
const (
	MaxBytes = 1 << 20
	MaxDepth = 32
)

// Kind is the type of a value.
type Kind int

// The kinds.
const (
	Null Kind = iota
	Text
	Number
	Switch
	List
	Object
)

// Node is one value.
type Node struct {
	Kind Kind
	// Text is a scalar as the program gets it.
	Text string
	// Written is the scalar in the file, where Pulumi changes it: 007, 1.10 or a date.
	Written string
	// Bare is true for text that has no quotes in the file.
	Bare  bool
	Items []*Node
	// Fields are sorted by key.
	Fields []Field
	// Line is 0 when it is not known.
	Line  int
	depth int
}

// Field is one entry of an object.
type Field struct {
	Key string
	// Written is the key in the file, where Pulumi changes it.
	Written string
	Line    int
	Value   *Node
}

// Error says why a document cannot be read.
type Error struct {
	Line    int
	Message string
	// Limit is true when the document is too large or too deep, and false when it is malformed.
	Limit bool
}

func (e *Error) Error() string { return e.Message }

func tooLarge(line int, what string) *Error {
	return &Error{Line: line, Limit: true, Message: what + " the limit of 1 MiB"}
}

func tooDeep(line int) *Error {
	return &Error{Line: line, Limit: true, Message: fmt.Sprintf("values are nested past the limit of %d levels", MaxDepth)}
}

// Setting is a config key's value as Pulumi hands it over: text, which may hold JSON.
func Setting(text string, line int) *Node {
	const underConfig = 2 // The same depth as in a stack file, so that the limit falls in the same place.
	return &Node{Kind: Text, Text: text, Line: line, depth: underConfig}
}

// Get finds an object's field. A missing one is a null node.
func (n *Node) Get(key string) *Node {
	for _, field := range n.Fields {
		if field.Key == key {
			return field.Value
		}
	}
	return &Node{}
}

// Secure reports whether the node is a Pulumi secret: an object with the one key `secure`.
func (n *Node) Secure() bool {
	return len(n.Fields) == 1 && n.Get("secure").Kind == Text
}

// Scalar is the value of a node that is neither a list nor an object: a string, int, float64, bool or nil.
func (n *Node) Scalar() any {
	switch n.Kind {
	case Text:
		return n.Text
	case Switch:
		return n.Text == "true"
	case Number:
		if whole, err := strconv.Atoi(n.Text); err == nil {
			return whole
		}
		fraction, _ := strconv.ParseFloat(n.Text, 64) // Both parsers have checked it.
		return fraction
	default:
		return nil
	}
}

// OldSwitch reads bare text that YAML 1.1, and so Helm, takes for a switch.
func (n *Node) OldSwitch() (value, ok bool) {
	switch strings.ToLower(n.Text) {
	case "yes", "y", "on":
		return true, n.Bare
	case "no", "n", "off":
		return false, n.Bare
	}
	return false, false
}

// HelmValue is the node as maps, slices and scalars, the way Helm reads a values file.
func (n *Node) HelmValue() any {
	switch n.Kind {
	case Object:
		object := make(map[string]any, len(n.Fields))
		for _, field := range n.Fields {
			object[field.Key] = field.Value.HelmValue()
		}
		return object
	case List:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = item.HelmValue()
		}
		return list
	}
	if value, ok := n.OldSwitch(); ok {
		return value
	}
	if n.Kind == Text && n.Written != "" {
		return n.Written
	}
	return n.Scalar()
}

func (n *Node) sortFields() {
	slices.SortStableFunc(n.Fields, func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
}

// WithoutLines copies the node for use in another file, where its lines would mislead.
func (n *Node) WithoutLines() *Node {
	copied := *n
	copied.Line, copied.Items, copied.Fields = 0, nil, nil
	for _, item := range n.Items {
		copied.Items = append(copied.Items, item.WithoutLines())
	}
	for _, field := range n.Fields {
		copied.Fields = append(copied.Fields, Field{Key: field.Key, Written: field.Written, Value: field.Value.WithoutLines()})
	}
	return &copied
}
