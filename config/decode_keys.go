package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/tree"
)

// keysOf lists a struct's config keys, with the index of each one's field.
func keysOf(structType reflect.Type) (keys []string, fields []int) {
	for i := range structType.NumField() {
		if key, _, _ := strings.Cut(structType.Field(i).Tag.Get("yaml"), ","); key != "-" {
			keys, fields = append(keys, key), append(fields, i)
		}
	}
	return keys, fields
}

func (d *decoder) fields(fields []tree.Field, at path, target reflect.Value) {
	keys, indexes := keysOf(target.Type())
	spelt := map[int]string{}
	var unknown []tree.Field
	for _, field := range fields {
		i := spelling.Index(keys, field.Key)
		if i < 0 {
			unknown = append(unknown, field)
			continue
		}
		place := at.key(keys[i])
		d.lines[place.flat()] = field.Line
		if other, twice := spelt[i]; twice {
			d.refuse(rules.DuplicateKey, place, fmt.Sprintf("%q and %q are the same key.", other, field.Key), "keep one of them.")
			continue
		}
		spelt[i] = field.Key
		d.checkNotBlank(field.Value, place, target.Field(indexes[i]).Type())
		d.decode(field.Value, place, target.Field(indexes[i]))
	}
	for _, field := range unknown {
		d.unknownKey(field, at, target.Type())
	}
}

func (d *decoder) unknownKey(field tree.Field, at path, section reflect.Type) {
	place := at.key(field.Key)
	d.lines[place.flat()] = field.Line
	meant, fix := meantKey(field.Key, section)
	if meant != "" && !d.given[at.key(meant).flat()] {
		d.markUnread(at.key(meant))
	}
	d.findings.fail(rules.UnknownKey, place, fmt.Sprintf("there is no key %q.", field.Key), fix)
}

// meantKey guesses which of a section's keys an unknown one stands for, or belongs under. It gives "" if none is likely.
func meantKey(unknown string, section reflect.Type) (meant, fix string) {
	keys, indexes := keysOf(section)
	if head, _, dotted := strings.Cut(unknown, "."); dotted && spelling.Index(keys, head) >= 0 {
		meant = usual(head, keys...)
		return meant, fmt.Sprintf("indent the rest under `%s`: a dot does not nest keys.", meant)
	}
	if _, slip := spelling.Slip(unknown, keys); !slip {
		for i, key := range keys {
			if inner := keyInside(unknown, key, section.Field(indexes[i]).Type); inner != "" {
				return key, fmt.Sprintf("write `%s` under `%s`.", inner, key)
			}
		}
	}
	nearest, likely := spelling.Nearest(unknown, keys)
	if likely {
		return nearest, fmt.Sprintf("write `%s`, the nearest known key.", nearest)
	}
	return "", fmt.Sprintf("remove it or check its indentation. The nearest known key is `%s`; the keys here are %s.", nearest, joined(keys))
}

// keyInside finds an unknown key one level down: `min`, `minSize` and `sizeMin` are all `min` under `size`.
func keyInside(unknown, key string, of reflect.Type) string {
	if of.Kind() == reflect.Pointer {
		of = of.Elem()
	}
	if of.Kind() != reflect.Struct {
		return ""
	}
	innerKeys, _ := keysOf(of)
	for _, inner := range innerKeys {
		if inner != "" && spelling.Index([]string{inner, inner + key, key + inner, inner + "Capacity"}, unknown) >= 0 {
			return inner
		}
	}
	return ""
}
