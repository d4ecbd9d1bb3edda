package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/tree"
)

// namespace is that of Keelson's keys, whatever the Pulumi project is called.
const namespace = "keelson"

var sections, _ = keysOf(reflect.TypeFor[Stack]())

// sectionOf gives "nodeGroups" for the key keelson:nodeGroups.
func sectionOf(key string) (section string, ours bool) {
	name, ours := strings.CutPrefix(key, namespace+":")
	return usual(name, sections...), ours
}

// settings decodes a stack's keys. It is the one way in, for files and for the program alike.
func (d *decoder) settings(settings []tree.Field, stack *Stack) {
	var ours []tree.Field
	for _, setting := range settings {
		space, name, _ := strings.Cut(setting.Key, ":")
		switch space {
		case namespace:
			setting.Key = name
			ours = append(ours, setting)
		case "aws":
			d.provider(setting, &stack.AWS)
		default:
			_, misspelt := spelling.Nearest(space, []string{namespace})
			if section := usual(name, sections...); (misspelt || space == stack.Project) && spelling.Index(sections, name) >= 0 {
				d.lines[setting.Key] = setting.Line
				d.findings.warn(rules.OtherNamespace, path(setting.Key), "Keelson does not read this namespace.",
					"write `keelson:"+section+"` if it is meant for Keelson.")
			}
		}
	}
	d.fields(ours, "", reflect.ValueOf(stack).Elem())
	stack.respell()
}

// provider picks out what Keelson needs of the AWS provider's keys. The rest is the provider's to check.
func (d *decoder) provider(setting tree.Field, provider *Provider) {
	at := path(setting.Key)
	d.lines[at.flat()] = setting.Line
	nested := func(key string, target any) {
		if d.hidden(setting.Value, at) || isEmpty(setting.Value) {
			return
		}
		if node, ok := d.object(setting.Value, at, nil); ok {
			d.decode(node.Get(key), at.key(key), reflect.ValueOf(target).Elem())
		}
	}
	text := func(target *string) {
		// The program gets a list or a mapping as JSON text, which must not pass for a name.
		if node, ok := d.unpack(setting.Value, at); ok {
			d.decode(node, at, reflect.ValueOf(target).Elem())
		}
	}
	switch setting.Key {
	case "aws:region":
		text(&provider.Region)
	case "aws:profile":
		text(&provider.Profile)
	case "aws:assumeRole":
		nested("roleArn", &provider.AssumeRoleARN)
	case "aws:defaultTags":
		nested("tags", &provider.DefaultTags)
	}
}

// misplacedKeys finds settings beside `config` rather than under it, which Pulumi drops without a word.
func (d *decoder) misplacedKeys(root *tree.Node) {
	for _, field := range root.Fields {
		section, ours := sectionOf(field.Key)
		_, likeConfig := spelling.Nearest(field.Key, []string{"config"})
		switch {
		case field.Key == "environment":
			d.lines[field.Key] = field.Line
		case field.Key == "config":
			d.lines[""] = field.Line
		case ours || strings.HasPrefix(field.Key, "aws:") || spelling.Index(sections, field.Key) >= 0:
			d.lines[path("").key(section).flat()] = field.Line
			d.refuse(rules.MisplacedKey, path("").key(section), fmt.Sprintf("Pulumi ignores %q, as it is not under `config`.", field.Key),
				"indent it under `config:`, with its namespace, as in `keelson:cluster`.")
		case likeConfig && root.Get("config").Kind == tree.Null:
			d.lines[path("").key(field.Key).flat()] = field.Line
			d.findings.fail(rules.MisplacedKey, path("").key(field.Key), fmt.Sprintf("Pulumi ignores %q.", field.Key), "write `config`.")
			for _, section := range append([]string{"aws:region"}, sections...) {
				d.markUnread(path(section))
			}
		}
	}
}
