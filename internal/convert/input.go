package convert

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/tree"
)

// node is one value of the eksctl file. Reading it settles nothing: only a verdict does, and account reports
// whatever has none. Every method accepts nil, which stands for a key that is missing or empty.
type node struct {
	key      string
	folded   string
	path     string
	line     int
	source   *tree.Node
	children []*node
	// known is set once the converter has asked for this key.
	known bool
	// asked lists the keys that were looked for in this node.
	asked   []string
	verdict *Key
	// copied is set when the whole value went into the stack file.
	copied bool
}

func newNode(key, path string, line int, source *tree.Node) *node {
	n := &node{key: key, folded: spelling.Fold(key), path: path, line: line, source: source}
	for _, field := range source.Fields {
		name := cmp.Or(field.Written, field.Key)
		n.children = append(n.children, newNode(name, joinPath(path, name), field.Line, field.Value))
	}
	slices.SortStableFunc(n.children, func(a, b *node) int { return a.line - b.line })
	for i, item := range source.Items {
		n.children = append(n.children, newNode("", fmt.Sprintf("%s[%d]", path, i), item.Line, item))
	}
	return n
}

var plainKey = regexp.MustCompile(`^[\w:-]+$`)

func joinPath(path, key string) string {
	switch {
	case !plainKey.MatchString(key):
		return fmt.Sprintf("%s[%q]", path, key)
	case path == "":
		return key
	}
	return path + "." + key
}

func (n *node) is(kind tree.Kind) bool {
	return n != nil && n.source.Kind == kind
}

func (n *node) scalar() bool {
	return n != nil && !n.is(tree.Object) && !n.is(tree.List)
}

func (n *node) empty() bool {
	return len(n.children) == 0 && strings.TrimSpace(n.source.Text) == ""
}

// find returns a key's value even if it is empty. Like eksctl, it ignores case.
func (n *node) find(key string) *node {
	entries := n.entries()
	if len(entries) > 0 && !slices.Contains(n.asked, key) {
		n.asked = append(n.asked, key)
	}
	folded := spelling.Fold(key)
	for _, child := range entries {
		if child.folded == folded {
			child.known = true
			return child
		}
	}
	return nil
}

// get returns a key's value, unless it is missing or empty.
func (n *node) get(key string) *node {
	if child := n.find(key); child != nil && !child.empty() {
		return child
	}
	return nil
}

func (n *node) entries() []*node {
	if !n.isObject() {
		return nil
	}
	return n.children
}

// items returns a list's items. One value where a list is due counts as a list of one.
func (n *node) items() []*node {
	if n == nil || n.empty() {
		return nil
	}
	if !n.is(tree.List) {
		return []*node{n}
	}
	// One short item can become a whole node group, so a file within the size limit could still cost gigabytes.
	const mostItems = 3000
	if len(n.children) > mostItems {
		n.drop(fmt.Sprintf("this list has more than %d items, which no cluster can use. Shorten it.", mostItems))
		return nil
	}
	var items []*node
	for _, item := range n.children {
		item.known = true
		if !item.empty() {
			items = append(items, item)
		}
	}
	return items
}

// expect reports whether n is there and has the form that it must.
func (n *node) expect(has bool, form string) bool {
	if n != nil && !has && !n.empty() {
		n.drop("this must be " + form + ".")
	}
	return has
}

func (n *node) isObject() bool { return n.expect(n.is(tree.Object), "keys with values") }

// text is a value as it is written, so that 1.30 and 007 keep their zeros.
func (n *node) text() string {
	if !n.expect(n.scalar(), "a single value") {
		return ""
	}
	return cmp.Or(n.source.Written, n.source.Text)
}

// word is a name, an ID or a fixed value, in which surrounding spaces mean nothing.
func (n *node) word() string {
	return strings.TrimSpace(n.text())
}

func (n *node) words() []string {
	var words []string
	for _, item := range n.items() {
		words = append(words, item.word())
	}
	return words
}

func (n *node) number() (int, bool) {
	if !n.expect(n.scalar(), "a whole number") {
		return 0, false
	}
	number, err := strconv.Atoi(strings.TrimSpace(n.source.Text))
	if err != nil || number < 0 {
		n.drop(fmt.Sprintf("this must be a whole number, not %q.", n.text()))
		return 0, false
	}
	return number, true
}

func (n *node) boolean() (value, ok bool) {
	if !n.expect(n.scalar(), "true or false") {
		return false, false
	}
	switch spelling.Fold(n.word()) {
	case "true", "yes", "y", "on":
		return true, true
	case "false", "no", "n", "off":
		return false, true
	}
	n.drop(fmt.Sprintf("this must be true or false, not %q.", n.text()))
	return false, false
}

// on reads a switch that does nothing when it is off. The caller gives the verdict on one that is on.
func (n *node) on() bool {
	value, ok := n.boolean()
	if ok && !value {
		n.same("it is off.")
	}
	return value
}
