package main

import (
	"encoding/json"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// A mapping translates one object between the plugin and the bridge. Its keys are the SDK's names.
type mapping map[string]field

type field struct {
	// Bridge is the bridge's name for the field, or empty where it has none of a fitting type.
	Bridge string `json:"bridge,omitempty"`
	// List and BridgeList say which sides hold a list. A single value stands for a list of one.
	List       bool `json:"list,omitempty"`
	BridgeList bool `json:"bridgeList,omitempty"`
	// Scalar is the SDK's type, and BridgeText is set where the bridge has a string.
	Scalar     string  `json:"scalar,omitempty"`
	BridgeText bool    `json:"bridgeText,omitempty"`
	Fields     mapping `json:"fields,omitempty"`
}

type object = map[string]any

// inputs translates a program's values for the bridge, and refuses one that would be lost.
func (m mapping) inputs(values object) (object, error) {
	return m.toBridge(values, true)
}

// state translates stored values, which also hold fields that only the bridge knows.
func (m mapping) state(values object) (object, error) {
	return m.toBridge(values, false)
}

func (m mapping) toBridge(values object, strict bool) (object, error) {
	result := make(object, len(values))
	for name, value := range values {
		field := m[name]
		switch {
		case name == defaultsKey || value == nil:
		case field.Bridge != "":
			converted, err := field.toBridge(value, strict)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			result[field.Bridge] = converted
		case strict:
			return nil, fmt.Errorf("%s: the sandbox cannot pass this input to the Terraform provider", name)
		default:
			result[name] = value
		}
	}
	return result, nil
}

func (f field) toBridge(value any, strict bool) (any, error) {
	items, isList := value.([]any)
	if !isList {
		if _, isText := value.(string); isText && (f.List || f.Fields != nil) {
			return value, nil // not known yet
		}
		items = []any{value}
	}
	converted := make([]any, len(items))
	for i, item := range items {
		var err error
		if converted[i], err = f.itemToBridge(item, strict); err != nil {
			return nil, err
		}
	}
	switch {
	case f.BridgeList:
		return converted, nil
	case len(converted) > 1:
		return nil, fmt.Errorf("got %d values where the Terraform provider takes one", len(converted))
	default:
		return first(converted), nil
	}
}

func (f field) itemToBridge(item any, strict bool) (any, error) {
	if nested, ok := item.(object); ok && f.Fields != nil {
		return f.Fields.toBridge(nested, strict)
	}
	if _, isText := item.(string); f.BridgeText && !isText && item != nil {
		text, err := json.Marshal(item)
		return string(text), err
	}
	return item, nil
}

// fromBridge translates the bridge's values for the engine. Two SDK fields may share a source, as
// certificateAuthority and certificateAuthorities do.
func (m mapping) fromBridge(values object) object {
	result := make(object, len(values))
	used := map[string]bool{
		// This describes the bridge's own shape of the values, and the bridge can do without it.
		"__pulumi_raw_state_delta": true,
	}
	for name, field := range m {
		used[field.Bridge] = true
		if value, ok := values[field.Bridge]; ok {
			result[name] = field.fromBridge(value)
		}
	}
	for name, value := range values {
		if _, taken := m[name]; !used[name] && !taken {
			result[name] = value
		}
	}
	return result
}

func (f field) fromBridge(value any) any {
	items, isList := value.([]any)
	if !isList {
		if value == nil || f.BridgeList {
			return value // absent, or not known yet
		}
		items = []any{value}
	}
	converted := make([]any, len(items))
	for i, item := range items {
		if nested, ok := item.(object); ok && f.Fields != nil {
			item = f.Fields.fromBridge(nested)
		}
		if text, ok := item.(string); ok && f.BridgeText && f.Scalar == "boolean" && text != unknown {
			item = text == "true"
		}
		converted[i] = item
	}
	if f.List {
		return converted
	}
	return first(converted)
}

func first(items []any) any {
	if len(items) == 0 {
		return nil
	}
	return items[0]
}

// paths translates property paths, such as those of ignoreChanges.
func (m mapping) paths(paths []string) ([]string, error) {
	result := make([]string, len(paths))
	for i, text := range paths {
		path, err := resource.ParsePropertyPath(text)
		if err != nil {
			return nil, err
		}
		result[i] = m.path(path).String()
	}
	return result, nil
}

func (m mapping) path(path resource.PropertyPath) resource.PropertyPath {
	if len(path) == 0 {
		return nil
	}
	name, _ := path[0].(string)
	field, rest := m[name], path[1:]
	if field.Bridge == "" {
		return path
	}
	head := resource.PropertyPath{field.Bridge}
	if len(rest) == 0 {
		return head
	}
	var index any = 0
	if field.List {
		index, rest = rest[0], rest[1:]
	}
	if field.BridgeList {
		head = append(head, index)
	}
	return append(head, field.Fields.path(rest)...)
}

// sdkNames translates the bridge's top-level names, dropping those that the plugin does not have.
func (m mapping) sdkNames(bridgeNames []string) []string {
	var names []string
	for _, bridgeName := range bridgeNames {
		for name, field := range m {
			if field.Bridge == bridgeName {
				names = append(names, name)
			}
		}
	}
	return names
}
