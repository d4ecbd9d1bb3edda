package config

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/tree"
)

// SecretPlaceholder stands for encrypted text in a stack file, which only Pulumi can read.
const SecretPlaceholder = "[secret]"

// decoder fills the config's types from a tree, and notes what checks and findings need to know about each path.
type decoder struct {
	findings Findings
	// encrypted is true for a stack file, whose secrets Pulumi has not opened.
	encrypted bool
	lines     map[string]int
	// texts has every scalar, as the program gets it.
	texts map[string]string
	// given has the paths that hold something other than an empty value.
	given pathSet
	// unread has the paths whose value is not known, as it is faulty or encrypted; doubtful has their parents too.
	unread, doubtful pathSet
	secrets          []path
}

func newDecoder(encrypted bool) *decoder {
	return &decoder{
		encrypted: encrypted,
		lines:     map[string]int{},
		texts:     map[string]string{},
		given:     pathSet{},
		unread:    pathSet{},
		doubtful:  pathSet{},
	}
}

func (d *decoder) markUnread(at path) {
	d.unread[at.flat()] = true
	d.doubtful.addUpward(at)
}

// refuse reports a value that cannot be read, and keeps the checks from drawing conclusions from its absence.
func (d *decoder) refuse(rule string, at path, message, fix string) {
	d.findings.fail(rule, at, message, fix)
	d.markUnread(at)
}

func (d *decoder) mismatch(node *tree.Node, at path, want, fix string) {
	d.texts[at.flat()] = node.Text
	found := fmt.Sprintf("%q", node.Text)
	switch node.Kind {
	case tree.Null:
		found = "nothing"
	case tree.List:
		found = "a list"
	case tree.Object:
		found = "a mapping"
	}
	d.refuse(rules.InvalidValue, at, fmt.Sprintf("%s is due here, not %s.", want, found), fix)
}

// hidden notes an encrypted value.
func (d *decoder) hidden(node *tree.Node, at path) bool {
	if !d.encrypted || !node.Secure() {
		return false
	}
	d.markUnread(at)
	d.given.addUpward(at)
	d.secrets = append(d.secrets, at)
	return true
}

func (d *decoder) decode(node *tree.Node, at path, target reflect.Value) {
	if d.hidden(node, at) {
		if target.Type() == reflect.TypeFor[string]() {
			target.SetString(SecretPlaceholder)
		}
		return
	}
	if isEmpty(node) {
		return
	}
	switch value := target.Addr().Interface().(type) {
	case *Zones:
		d.zones(node, at, value)
	case *Amount:
		d.amount(node, at, value)
	case *Document:
		if node, ok := d.object(node, at, nil); ok && len(node.Fields) > 0 {
			*value = d.document(node, at)
		}
	default:
		d.decodeKind(node, at, target)
	}
}

func isEmpty(node *tree.Node) bool {
	return node.Kind == tree.Null || (node.Kind == tree.Text && node.Text == "")
}

func (d *decoder) decodeKind(node *tree.Node, at path, target reflect.Value) {
	switch target.Kind() {
	case reflect.Pointer:
		value := reflect.New(target.Type().Elem())
		d.decode(node, at, value.Elem())
		// An empty section is the same as none, but false and 0 are values.
		if value.Elem().Kind() != reflect.Struct || !value.Elem().IsZero() || d.doubtful[at.flat()] {
			target.Set(value)
			d.given.addUpward(at)
		}
	case reflect.Struct:
		keys, _ := keysOf(target.Type())
		if node, ok := d.object(node, at, keys); ok {
			d.fields(node.Fields, at, target)
		}
	case reflect.Map:
		if node, ok := d.object(node, at, nil); ok && len(node.Fields) > 0 {
			d.entries(node, at, target)
		}
	case reflect.Slice:
		d.list(node, at, target)
	default:
		d.scalar(node, at, target)
	}
}

// unpack reads JSON text as the value that it holds.
func (d *decoder) unpack(node *tree.Node, at path) (*tree.Node, bool) {
	node, fault := node.Unpack()
	if fault != nil {
		finding := unreadable(fault)
		d.refuse(finding.Rule, at, finding.Message, finding.Fix)
	}
	return node, fault == nil
}

// object gives a node as a mapping. It has the given keys, or any if there are none.
func (d *decoder) object(node *tree.Node, at path, keys []string) (*tree.Node, bool) {
	node, ok := d.unpack(node, at)
	switch {
	case !ok:
		return nil, false
	case node.Kind == tree.Object:
		return node, true
	case node.Kind == tree.List && len(node.Items) == 0, node.Kind == tree.Text && node.Text == "null":
		return &tree.Node{Kind: tree.Object}, true
	case node.Kind == tree.Switch && slices.Contains(keys, "enabled"):
		d.mismatch(node, at, "a mapping", "write {enabled: "+node.Text+"}.")
	case len(keys) > 0:
		d.mismatch(node, at, "a mapping", "write `key: value` lines, with the keys "+joined(keys)+".")
	default:
		d.mismatch(node, at, "a mapping", "write it as `name: value` lines, with no dashes.")
	}
	return nil, false
}

func (d *decoder) entries(node *tree.Node, at path, target reflect.Value) {
	target.Set(reflect.MakeMapWithSize(target.Type(), len(node.Fields)))
	for _, field := range node.Fields {
		place := d.enter(field, at)
		value := reflect.New(target.Type().Elem()).Elem()
		d.decode(field.Value, place, value)
		target.SetMapIndex(reflect.ValueOf(field.Key), value)
	}
}

// enter notes a key that the user chose.
func (d *decoder) enter(field tree.Field, at path) path {
	place := at.key(field.Key)
	d.lines[place.flat()] = field.Line
	d.given.addUpward(place)
	if field.Written != "" {
		d.askForQuotes(place, field.Written, field.Key)
	}
	return place
}

func (d *decoder) list(node *tree.Node, at path, target reflect.Value) {
	node, ok := d.unpack(node, at)
	if !ok {
		return
	}
	items := node.Items
	if node.Kind != tree.List && (node.Kind != tree.Object || len(node.Fields) > 0) && node.Text != "null" {
		items = []*tree.Node{node}
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		place := at.index(i)
		d.lines[place.flat()] = item.Line
		d.given.addUpward(place)
		if isEmpty(item) {
			d.refuse(rules.InvalidValue, place, "the list has an empty entry.", "fill it in or remove it.")
		}
		d.decode(item, place, target.Index(i))
	}
}
