// Package policy builds IAM policy documents.
package policy

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

const languageVersion = "2012-10-17"

// Statement is one statement of a policy. It allows, unless Deny is set.
type Statement struct {
	Sid       string
	Deny      bool
	Principal Principal
	Actions   []string
	Resources []string
	Condition Condition
}

// Principal is whom a trust or resource policy's statement is about.
type Principal struct {
	AWS       []string
	Service   []string
	Federated []string
}

// Condition maps an operator, such as StringEquals, to context keys and the values that they may have.
type Condition map[string]map[string][]string

// JSON renders a policy. Sets are sorted, so that their order in the config changes nothing.
func JSON(statements ...Statement) string {
	document := wireDocument{Version: languageVersion}
	for _, statement := range statements {
		document.Statement = append(document.Statement, statement.wire())
	}
	text, err := json.Marshal(document)
	if err != nil {
		panic(err) // it holds only strings
	}
	return string(text)
}

// FromDocument renders a user's policy, adding the language version if it has none. An empty one gives "".
func FromDocument(document map[string]any) (string, error) {
	if len(document) == 0 {
		return "", nil
	}
	if statements, isList := document["Statement"].([]any); isList && len(statements) == 0 {
		return "", nil // IAM refuses a policy without statements
	}
	// Without a version, IAM reads policy variables as plain text.
	complete := map[string]any{"Version": languageVersion}
	maps.Copy(complete, document)
	text, err := json.Marshal(complete)
	if err != nil {
		return "", fmt.Errorf("encode policy: %w", err)
	}
	return string(text), nil
}

// TrustService lets an AWS service assume a role.
func TrustService(principal string) Statement {
	return Statement{Principal: Principal{Service: []string{principal}}, Actions: []string{"sts:AssumeRole"}}
}

type wireDocument struct {
	Version   string
	Statement []wireStatement
}

type wireStatement struct {
	Sid       string `json:",omitempty"`
	Effect    string
	Principal map[string]set `json:",omitempty"`
	Action    set
	Resource  set                       `json:",omitempty"`
	Condition map[string]map[string]set `json:",omitempty"`
}

func (s Statement) wire() wireStatement {
	wire := wireStatement{
		Sid: s.Sid, Effect: "Allow", Action: s.Actions, Resource: s.Resources,
		Principal: map[string]set{"AWS": s.Principal.AWS, "Service": s.Principal.Service, "Federated": s.Principal.Federated},
		Condition: map[string]map[string]set{},
	}
	if s.Deny {
		wire.Effect = "Deny"
	}
	maps.DeleteFunc(wire.Principal, func(_ string, members set) bool { return len(members) == 0 })
	for operator, keys := range s.Condition {
		wire.Condition[operator] = map[string]set{}
		for key, values := range keys {
			wire.Condition[operator][key] = values
		}
	}
	return wire
}

// set is written as IAM returns it: one member alone, and several as a list.
type set []string

func (s set) MarshalJSON() ([]byte, error) {
	members := slices.Compact(slices.Sorted(slices.Values(s)))
	if len(members) == 1 {
		return json.Marshal(members[0])
	}
	return json.Marshal(members)
}
