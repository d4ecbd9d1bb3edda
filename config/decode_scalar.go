package config

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/tree"
)

func (d *decoder) scalar(node *tree.Node, at path, target reflect.Value) {
	if node.Kind == tree.List || node.Kind == tree.Object {
		d.mismatch(node, at, "a single value", `write one value, in quotes if it has ": " or brackets in it.`)
		return
	}
	d.texts[at.flat()] = node.Text
	choices, fixed := fixedValues[target.Type()]
	switch {
	case target.Kind() == reflect.Bool:
		if !d.boolean(node, at, target) {
			return // A switch that is off asks for nothing, so it applies anywhere.
		}
	case target.Kind() == reflect.Int:
		target.SetInt(int64(d.integer(node, at)))
	case target.Type() == reflect.TypeFor[Version]():
		target.SetString(d.version(node, at))
	case fixed:
		target.SetString(d.fixedValue(node, at, choices))
	default:
		// A price is the one text that means the same without its trailing zeros.
		if node.Written != "" && (node.Kind != tree.Number || !strings.HasSuffix(string(at), ".spotMaxPrice")) {
			d.askForQuotes(at, node.Written, node.Text)
		}
		target.SetString(node.Text)
	}
	d.given.addUpward(at)
}

// checkNotBlank warns of a single value that was left out, as by a template whose variable was not set.
func (d *decoder) checkNotBlank(node *tree.Node, at path, of reflect.Type) {
	if of.Kind() == reflect.Pointer {
		of = of.Elem()
	}
	if kind := of.Kind(); node.Kind == tree.Null && (kind == reflect.String || kind == reflect.Int || kind == reflect.Bool) {
		d.findings.warn(rules.EmptyValue, at, "this key has no value, so it counts as not set.", "give it a value, or remove it.")
	}
}

func (d *decoder) askForQuotes(at path, written, received string) {
	d.refuse(rules.NeedsQuotes, at, fmt.Sprintf("Pulumi turns %q into %q before the program sees it.", written, received),
		fmt.Sprintf("put it in quotes: %q.", written))
}

func (d *decoder) boolean(node *tree.Node, at path, target reflect.Value) bool {
	switch strings.ToLower(strings.TrimSpace(node.Text)) {
	case "true", "yes", "y", "on":
		target.SetBool(true)
	case "false", "no", "n", "off":
	default:
		d.mismatch(node, at, "a switch", "write true or false.")
	}
	return target.Bool()
}

var (
	wholeNumber  = regexp.MustCompile(`^[-+]?[0-9]+(\.0+)?$`)
	leadingZeros = regexp.MustCompile(`^0[0-9]+$`)
)

func (d *decoder) integer(node *tree.Node, at path) int {
	text := strings.TrimSpace(node.Text)
	number, _ := strconv.ParseFloat(text, 64)
	switch {
	case !wholeNumber.MatchString(text):
		d.mismatch(node, at, "a whole number", "write digits only, with no unit.")
	case math.Abs(number) > math.MaxInt32:
		d.refuse(rules.InvalidValue, at, fmt.Sprintf("the number %q is too large.", text), "write a smaller one.")
	case leadingZeros.MatchString(node.Written) && strings.TrimLeft(node.Written, "0") != strings.TrimLeft(text, "0"):
		d.refuse(rules.NeedsQuotes, at, fmt.Sprintf("YAML reads %q as octal, which makes it %q.", node.Written, text),
			"drop the leading zeros.")
	default:
		return int(number)
	}
	return 0
}

var versionPattern = regexp.MustCompile(`^[vV]?1\.([1-9][0-9]{0,2})(\.[0-9x].*)?$`)

func (d *decoder) version(node *tree.Node, at path) string {
	parts := versionPattern.FindStringSubmatch(strings.TrimSpace(node.Text))
	switch {
	case parts == nil:
		d.mismatch(node, at, "a Kubernetes version", `write it as in "1.36".`)
	case parts[2] != "":
		d.mismatch(node, at, "a minor version", fmt.Sprintf(`write "1.%s": EKS chooses the patch.`, parts[1]))
	case node.Kind == tree.Number && len(parts[1]) == 1:
		return "1." + parts[1] + "0" // Pulumi hands an unquoted 1.40 over as 1.4.
	default:
		return "1." + parts[1]
	}
	return ""
}

func (d *decoder) zones(node *tree.Node, at path, zones *Zones) {
	text := strings.TrimSpace(node.Text)
	if node.Kind == tree.Number || wholeNumber.MatchString(text) {
		d.decode(node, at, reflect.ValueOf(&zones.Count).Elem())
		return
	}
	d.decode(node, at, reflect.ValueOf(&zones.Names).Elem())
}

// MarshalYAML writes the names if there are any, else the count.
func (z Zones) MarshalYAML() (any, error) {
	if len(z.Names) > 0 {
		return z.Names, nil
	}
	return z.Count, nil
}

// IsZero lets `omitempty` see an unset value.
func (z Zones) IsZero() bool {
	return z.Count == 0 && len(z.Names) == 0
}

func (d *decoder) amount(node *tree.Node, at path, amount *Amount) {
	digits, share := strings.CutSuffix(strings.TrimSpace(node.Text), "%")
	switch {
	case !wholeNumber.MatchString(strings.TrimSpace(digits)):
		d.mismatch(node, at, "a count or a share", `write it as in 2 or "50%".`)
	case share:
		d.decode(&tree.Node{Kind: tree.Text, Text: digits}, at, reflect.ValueOf(&amount.Percent).Elem())
	default:
		d.decode(node, at, reflect.ValueOf(&amount.Count).Elem())
	}
}

// MarshalYAML writes the percentage if there is one, else the count.
func (a Amount) MarshalYAML() (any, error) {
	if a.Percent != 0 {
		return strconv.Itoa(a.Percent) + "%", nil
	}
	return a.Count, nil
}
