// Package values lays a user's values over the ones that Keelson computes for a chart or an add-on.
package values

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/config"
)

// Map is a free-form document. A leaf may be a Pulumi input.
type Map = map[string]any

// Merge lays each layer over the ones before it, as Helm does: maps merge, and anything else is replaced.
// A null is kept. No layer is changed.
func Merge(layers ...Map) Map {
	merged := Map{}
	for _, layer := range layers {
		for key, value := range layer {
			if over, isMap := asMap(value); isMap {
				under, _ := asMap(merged[key])
				value = Merge(under, over)
			}
			merged[key] = value
		}
	}
	return merged
}

// SplitNulls parts a document into its nulls, under their paths, and the rest.
func SplitNulls(document Map) (nulls, rest Map) {
	nulls, rest = Map{}, Map{}
	for key, value := range document {
		child, isMap := asMap(value)
		switch {
		case value == nil:
			nulls[key] = nil
		case isMap:
			childNulls, childRest := SplitNulls(child)
			rest[key] = childRest
			if len(childNulls) > 0 {
				nulls[key] = childNulls
			}
		default:
			rest[key] = value
		}
	}
	return nulls, rest
}

// Get returns the value at a path, or nil.
func Get(document Map, path ...string) any {
	var value any = document
	for _, key := range path {
		parent, _ := asMap(value)
		value = parent[key]
	}
	return value
}

// At returns a document that holds only value, at a path.
func At(value any, path ...string) Map {
	if len(path) > 1 {
		value = At(value, path[1:]...)
	}
	return Map{path[0]: value}
}

// Inputs converts leaf by leaf, so that one value that is unknown at preview does not hide those around it.
func Inputs(document Map) pulumi.Map {
	inputs := pulumi.Map{}
	for key, value := range document {
		inputs[key] = toInput(value)
	}
	return inputs
}

func toInput(value any) pulumi.Input {
	if child, isMap := asMap(value); isMap {
		return Inputs(child)
	}
	switch value := value.(type) {
	case nil:
		return nil
	case pulumi.Input:
		return value
	case []any:
		items := pulumi.Array{}
		for _, item := range value {
			items = append(items, toInput(item))
		}
		return items
	default:
		return pulumi.Any(value)
	}
}

func asMap(value any) (Map, bool) {
	switch value := value.(type) {
	case Map:
		return value, true
	case config.Document:
		return value, true
	case map[string]string:
		document := Map{}
		for key, text := range value {
			document[key] = text
		}
		return document, true
	default:
		return nil, false
	}
}
