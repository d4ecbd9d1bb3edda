package config

import (
	"fmt"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/tree"
)

// midnight is what Pulumi adds to an unquoted date.
const midnight = " 00:00:00 +0000 UTC"

func (d *decoder) document(node *tree.Node, at path) map[string]any {
	object := make(map[string]any, len(node.Fields))
	for _, field := range node.Fields {
		object[field.Key] = d.freeValue(field.Value, d.enter(field, at))
	}
	return object
}

func (d *decoder) freeValue(node *tree.Node, at path) any {
	switch {
	case d.hidden(node, at):
		return SecretPlaceholder
	case node.Kind == tree.Object:
		return d.document(node, at)
	case node.Kind == tree.List:
		list := make([]any, len(node.Items))
		for i, item := range node.Items {
			d.lines[at.index(i).flat()] = item.Line
			list[i] = d.freeValue(item, at.index(i))
		}
		return list
	case strings.HasSuffix(string(at), ".policy.Version") && node.Kind == tree.Text:
		// Nearly every IAM policy has this date, and it can mean nothing else.
		return strings.TrimSuffix(node.Text, midnight)
	}
	d.texts[at.flat()] = node.Text
	d.checkFreeScalar(node, at)
	return node.Scalar()
}

// checkFreeScalar looks for values that will not arrive as meant. A free-form document has no types to go by.
func (d *decoder) checkFreeScalar(node *tree.Node, at path) {
	name := strings.ToLower(string(at))
	names := strings.HasSuffix(name, "tag") || strings.HasSuffix(name, "version")
	meant, oldSwitch := node.OldSwitch()
	switch {
	case node.Written != "" && (node.Kind == tree.Text || names):
		d.askForQuotes(at, node.Written, node.Text)
	case leadingZeros.MatchString(node.Written) && !strings.HasSuffix(name, "mode"):
		d.findings.warn(rules.NeedsQuotes, at, fmt.Sprintf("Pulumi turns %q into the number %q.", node.Written, node.Text),
			"put it in quotes if it is text, or else drop the leading zeros.")
	case oldSwitch:
		d.findings.warn(rules.NeedsQuotes, at, fmt.Sprintf("Pulumi hands %q over as text, not as a switch.", node.Text),
			fmt.Sprintf("write %t, or put it in quotes if it is text.", meant))
	}
}
