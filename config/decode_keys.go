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
		d.unknownKey(field, at, keys)
	}
}

func (d *decoder) unknownKey(field tree.Field, at path, keys []string) {
	place := at.key(field.Key)
	d.lines[place.flat()] = field.Line
	nearest, likely := spelling.Nearest(field.Key, keys)
	fix := fmt.Sprintf("write `%s`, the nearest known key.", nearest)
	if head, _, dotted := strings.Cut(field.Key, "."); dotted && spelling.Index(keys, head) >= 0 {
		nearest, likely = keys[spelling.Index(keys, head)], true
		fix = fmt.Sprintf("indent the rest under `%s`: a dot does not nest keys.", nearest)
	}
	if !likely {
		fix = fmt.Sprintf("remove it or check its indentation. The nearest known key is `%s`; the keys here are %s.",
			nearest, strings.Join(keys, ", "))
	} else if meant := at.key(nearest); !d.given[meant.flat()] {
		d.markUnread(meant)
	}
	d.findings.fail(rules.UnknownKey, place, fmt.Sprintf("there is no key %q.", field.Key), fix)
}
