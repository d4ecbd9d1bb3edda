package main

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

type schema = jsonschema.Schema

func ref(name string) *schema {
	return &schema{Ref: "#/definitions/" + name}
}

func anyOf(choices ...*schema) *schema {
	return &schema{AnyOf: choices}
}

func matching(pattern string) *schema {
	return &schema{Type: "string", Pattern: pattern}
}

// schemaText describes a stack file. It takes the common loose forms too, but only the usual spelling of a key.
func (t types) schemaText() (string, error) {
	definitions := map[string]*schema{
		"secret": {
			Type: "object", Required: []string{"secure"}, AdditionalProperties: &schema{Not: &schema{}},
			Properties: map[string]*schema{"secure": {Type: "string", Description: "Set by `pulumi config set --secret`."}},
		},
		// What may stand for any value.
		"unseen":  anyOf(&schema{Type: "null"}, ref("secret")),
		"json":    matching(`^\s*\{`),
		"text":    anyOf(&schema{Types: []string{"string", "number", "boolean"}}, ref("unseen")),
		"integer": anyOf(&schema{Type: "integer"}, matching(`^[0-9]+$`), ref("unseen")),
		"switch":  anyOf(&schema{Type: "boolean"}, matching(`^([Tt]rue|[Ff]alse|[Yy]es|[Nn]o|[Oo]n|[Oo]ff)$`), ref("unseen")), //nolint:misspell // a pattern
	}
	settings := &schema{
		Types:         []string{"object", "null"},
		Properties:    map[string]*schema{"aws:region": {Type: "string", Description: "The region, such as eu-west-1. Required."}},
		PropertyOrder: []string{"aws:region"},
	}
	var known []any
	for _, key := range t.keys(stackType) {
		name := "keelson:" + key.name
		settings.Properties[name], settings.PropertyOrder = t.described(key, definitions), append(settings.PropertyOrder, name)
		known = append(known, name)
	}
	// Other namespaces are not ours to judge.
	settings.PropertyNames = anyOf(&schema{Enum: known}, &schema{Not: &schema{Pattern: "^keelson:"}})
	text, err := json.MarshalIndent(&schema{
		Schema: "http://json-schema.org/draft-07/schema#", Title: "Keelson stack file", Type: "object",
		Properties: map[string]*schema{"config": settings}, Definitions: definitions,
	}, "", "  ")
	return string(text) + "\n", err
}

func (t types) described(key key, definitions map[string]*schema) *schema {
	value := t.value(key.of, definitions)
	if value.Ref != "" {
		value = &schema{AllOf: []*schema{value}} // This draft ignores whatever stands beside $ref.
	}
	value.Description = key.comment
	return value
}

func (t types) value(of reflect.Type, definitions map[string]*schema) *schema {
	switch {
	case of == zonesType:
		return anyOf(ref("integer"), &schema{Type: "array", Items: ref("text")})
	case of == amountType:
		return anyOf(ref("integer"), matching(`^[0-9]+ ?%$`))
	case of == documentType:
		return mapping(&schema{})
	case isSection(of):
		definitions[of.Name()] = t.section(of, definitions)
		return ref(of.Name())
	case len(t.choices[of.Name()]) > 0:
		definitions[of.Name()] = enumeration(t.choices[of.Name()])
		return ref(of.Name())
	case of.Kind() == reflect.Map:
		return mapping(&schema{AdditionalProperties: t.value(of.Elem(), definitions)})
	case of.Kind() == reflect.Slice:
		return anyOf(&schema{Type: "array", Items: t.value(of.Elem(), definitions)}, t.value(of.Elem(), definitions))
	case of.Kind() == reflect.Int:
		return ref("integer")
	case of.Kind() == reflect.Bool:
		return ref("switch")
	default:
		return ref("text")
	}
}

func mapping(object *schema) *schema {
	object.Type = "object"
	return anyOf(object, ref("json"), ref("unseen"))
}

func (t types) section(of reflect.Type, definitions map[string]*schema) *schema {
	object := &schema{Properties: map[string]*schema{}, AdditionalProperties: &schema{Not: &schema{}}}
	for _, key := range t.keys(of) {
		object.Properties[key.name], object.PropertyOrder = t.described(key, definitions), append(object.PropertyOrder, key.name)
		if strings.HasSuffix(key.comment, "Required.") {
			object.Required = append(object.Required, key.name)
		}
	}
	return mapping(object)
}

var wordBreak = regexp.MustCompile(`([a-z])-?([A-Z])|-`)

// enumeration offers the usual spellings, and accepts AWS's too, such as NO_SCHEDULE.
func enumeration(choices []string) *schema {
	usual := &schema{}
	var loud []string
	for _, choice := range choices {
		usual.Enum = append(usual.Enum, choice)
		loud = append(loud, strings.ToUpper(wordBreak.ReplaceAllString(choice, "${1}_$2")))
	}
	return anyOf(usual, matching("^("+strings.Join(loud, "|")+")$"), ref("unseen"))
}
