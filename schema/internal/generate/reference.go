package main

import (
	"fmt"
	"reflect"
	"strings"
)

// marker ends the written part of the page.
const marker = "<!-- The rest is generated from the types in config/ by `go generate ./schema`. -->\n"

func (t types) withReference(page string) (string, error) {
	written, _, found := strings.Cut(page, marker)
	if !found {
		return "", fmt.Errorf("%s lacks the line %q", referenceFile, marker)
	}
	var text strings.Builder
	text.WriteString(written + marker)
	for _, section := range t.keys(stackType) {
		fmt.Fprintf(&text, "\n### keelson:%s\n\n%s\n", section.name, section.comment)
		inner, suffix := contents(section.of)
		if !isSection(inner) {
			continue
		}
		text.WriteString("\n| Key | Value | Meaning |\n|---|---|---|\n")
		t.rows(&text, strings.TrimPrefix(suffix+".", "."), inner)
	}
	return text.String(), nil
}

// contents gives what a map or a list holds, and how a path goes into it.
func contents(of reflect.Type) (reflect.Type, string) {
	switch of.Kind() {
	case reflect.Map:
		return of.Elem(), ".NAME"
	case reflect.Slice:
		return of.Elem(), "[]"
	default:
		return of, ""
	}
}

func (t types) rows(text *strings.Builder, prefix string, section reflect.Type) {
	for _, key := range t.keys(section) {
		fmt.Fprintf(text, "| `%s%s` | %s | %s |\n", prefix, key.name, t.valueName(key.of), strings.ReplaceAll(key.comment, "|", `\|`))
		if inner, suffix := contents(key.of); isSection(inner) {
			t.rows(text, prefix+key.name+suffix+".", inner)
		}
	}
}

func (t types) valueName(of reflect.Type) string {
	switch {
	case of == zonesType:
		return "number or list"
	case of == amountType:
		return "number or percentage"
	case of == documentType:
		return "free-form mapping"
	case len(t.choices[of.Name()]) > 0:
		return "`" + strings.Join(t.choices[of.Name()], "`, `") + "`"
	case of.Kind() == reflect.Slice && len(t.choices[of.Elem().Name()]) > 0:
		return "list of " + t.valueName(of.Elem())
	case of.Kind() == reflect.Slice:
		return "list"
	case of.Kind() == reflect.Map || of.Kind() == reflect.Struct:
		return "mapping"
	case of.Kind() == reflect.Int:
		return "number"
	case of.Kind() == reflect.Bool:
		return "switch"
	default:
		return "text"
	}
}
