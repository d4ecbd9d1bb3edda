package tree

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Unpack reads a text node that holds a JSON object or list. Any other node is returned as it is.
func (n *Node) Unpack() (*Node, *Error) {
	text := strings.TrimSpace(n.Text)
	if n.Kind != Text || (!strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[")) {
		return n, nil
	}
	// The parser's own message is left out, as it quotes the text, which may be a secret.
	malformed := &Error{Line: n.Line, Message: "the text is not valid JSON"}
	if !json.Valid([]byte(text)) {
		return nil, malformed
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return jsonReader{decoder, n.Line, malformed}.value(n.depth)
}

type jsonReader struct {
	*json.Decoder
	line      int
	malformed *Error
}

func (r jsonReader) value(depth int) (*Node, *Error) {
	token, err := r.Token()
	if err != nil {
		return nil, r.malformed
	}
	node := &Node{Line: r.line, depth: depth}
	switch token := token.(type) {
	case string:
		node.Kind, node.Text = Text, token
	case bool:
		node.Kind, node.Text = Switch, strconv.FormatBool(token)
	case json.Number:
		if _, err := token.Float64(); err != nil {
			return nil, r.malformed
		}
		node.Kind, node.Text = Number, token.String()
	case json.Delim:
		if node.Kind = List; token == '{' {
			node.Kind = Object
		}
		return node, r.children(node)
	}
	return node, nil
}

func (r jsonReader) children(node *Node) *Error {
	if node.depth >= MaxDepth {
		return tooDeep(r.line)
	}
	for r.More() {
		child, fault := r.value(node.depth + 1)
		if fault != nil {
			return fault
		}
		if node.Kind == List {
			node.Items = append(node.Items, child)
			continue
		}
		value, fault := r.value(node.depth + 1)
		if fault != nil {
			return fault
		}
		node.Fields = append(node.Fields, Field{Key: child.Text, Line: r.line, Value: value})
	}
	if _, err := r.Token(); err != nil {
		return r.malformed
	}
	node.sortFields()
	for i := 1; i < len(node.Fields); i++ {
		if key := node.Fields[i].Key; key == node.Fields[i-1].Key {
			return &Error{Line: r.line, Message: "the key " + strconv.Quote(key) + " is given twice"}
		}
	}
	return nil
}
