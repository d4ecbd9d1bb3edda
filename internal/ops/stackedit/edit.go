// Package stackedit changes values in a stack file and leaves every other byte as it was.
package stackedit

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/tree"
)

var (
	byteOrderMark = []byte("\uFEFF")
	errShared     = errors.New("a value to change is shared, through a YAML anchor, with one that must stay")
)

// Edit replaces a value that the file already has.
type Edit struct {
	// Path is as in a finding, such as nodeGroups.core.image.release.
	Path string `json:"path"`
	From string `json:"from"`
	To   string `json:"to"`
	// Keys is the path in parts, since a user's own names may hold dots.
	Keys []string `json:"-"`
}

// NewEdit changes the value under the keys, the first of which is a section such as "cluster".
func NewEdit(from, to string, keys ...string) Edit {
	return Edit{Path: strings.Join(keys, "."), From: from, To: to, Keys: keys}
}

func (e Edit) fileKeys() []string {
	return append([]string{"config", "keelson:" + e.Keys[0]}, e.Keys[1:]...)
}

// Apply makes the edits. It gives an error rather than change any value but theirs, as a shared anchor would.
func Apply(text []byte, edits []Edit) ([]byte, error) {
	body := bytes.TrimPrefix(text, byteOrderMark)
	// This reader refuses looping and oversized aliases, which find would follow for ever.
	before, fault := tree.ParseYAML(body)
	if fault != nil {
		return nil, fault
	}
	var document yaml.Node
	if err := yaml.Unmarshal(body, &document); err != nil {
		return nil, err
	}
	replacements := map[int]replacement{}
	for _, edit := range edits {
		found, ok := locate(body, find(&document, edit.fileKeys()), edit.To)
		if !ok {
			return nil, fmt.Errorf("%s is not written in this file as a plain value", edit.Path)
		}
		replacements[found.start] = found
	}
	edited := slices.Clone(body)
	for _, start := range slices.Backward(slices.Sorted(maps.Keys(replacements))) {
		edited = slices.Replace(edited, start, replacements[start].end, []byte(replacements[start].text)...)
	}
	if !changesOnly(before, edited, edits) {
		return nil, errShared
	}
	return slices.Concat(text[:len(text)-len(body)], edited), nil
}

// find follows aliases and merge keys to the node that holds the value.
func find(node *yaml.Node, keys []string) *yaml.Node {
	switch node.Kind {
	case yaml.DocumentNode:
		node = node.Content[0]
	case yaml.AliasNode:
		node = node.Alias
	}
	if len(keys) == 0 {
		return node
	}
	var written []string
	values := map[string]*yaml.Node{}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		written = append(written, node.Content[i].Value)
		values[node.Content[i].Value] = node.Content[i+1]
	}
	if key, ok := spelt(keys[0], written); ok {
		return find(values[key], keys[1:])
	}
	merged := values["<<"]
	if merged == nil {
		return nil
	}
	sources := []*yaml.Node{merged}
	if merged.Kind == yaml.SequenceNode {
		sources = merged.Content
	}
	for _, source := range sources {
		if found := find(source, keys); found != nil {
			return found
		}
	}
	return nil
}

// spelt finds key among those written: as it is, or else in another case or with other separators.
func spelt(key string, written []string) (string, bool) {
	if slices.Contains(written, key) {
		return key, true
	}
	at := slices.IndexFunc(written, func(other string) bool { return spelling.Fold(other) == spelling.Fold(key) })
	if at < 0 {
		return "", false
	}
	return written[at], true
}

type replacement struct {
	start, end int
	text       string
}

// locate finds a one-line scalar's bytes.
func locate(body []byte, node *yaml.Node, value string) (replacement, bool) {
	if node == nil || node.Kind != yaml.ScalarNode || node.Value == "" {
		return replacement{}, false
	}
	start := 0
	for range node.Line - 1 {
		start += bytes.IndexByte(body[start:], '\n') + 1
	}
	for range node.Column - 1 {
		_, width := utf8.DecodeRune(body[start:])
		start += width
	}
	if node.Anchor != "" && bytes.HasPrefix(body[start:], []byte("&"+node.Anchor)) {
		start += len(node.Anchor) + 1
	}
	line, _, _ := bytes.Cut(body[start:], []byte("\n"))
	offset := bytes.Index(line, []byte(node.Value))
	if offset < 0 {
		return replacement{}, false
	}
	// Unquoted, 1.40 would be read as the number 1.4.
	if _, err := strconv.ParseFloat(value, 64); err == nil && node.Style == 0 {
		value = `"` + value + `"`
	}
	return replacement{start: start + offset, end: start + offset + len(node.Value), text: value}, true
}

// changesOnly makes the edits in want, the config as Pulumi read it before, and compares that with the new text.
func changesOnly(want *tree.Node, after []byte, edits []Edit) bool {
	got, fault := tree.ParseYAML(after)
	if fault != nil {
		return false
	}
	for _, edit := range edits {
		node := want
		for _, key := range edit.fileKeys() {
			var written []string
			for _, field := range node.Fields {
				written = append(written, field.Key)
			}
			key, _ = spelt(key, written)
			node = node.Get(key)
		}
		node.Kind, node.Text = tree.Text, edit.To
	}
	return same(want.Get("config"), got.Get("config"))
}

func same(a, b *tree.Node) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, same) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y tree.Field) bool { return x.Key == y.Key && same(x.Value, y.Value) })
}
