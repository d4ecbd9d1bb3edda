// Package policy evaluates IAM policy documents.
package policy

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Request is an action to judge.
type Request struct {
	Action, Resource string
	// Principals are the caller's names, for a trust or key policy; nil for an identity policy.
	Principals []string
	// Context holds condition keys, in lower case. Nil takes every condition as met.
	Context map[string]string
}

// Decision is what a set of policies says of a request, in the words of IAM's simulator.
type Decision string

// The decisions.
const (
	Allowed      Decision = "allowed"
	ExplicitDeny Decision = "explicitDeny"
	ImplicitDeny Decision = "implicitDeny"
)

// oneOrMore reads a JSON value that may or may not be in a list.
type oneOrMore[T any] []T

func (l *oneOrMore[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]T)(l))
}

type statement struct {
	Effect                                   string
	Principal                                json.RawMessage
	Action, NotAction, Resource, NotResource oneOrMore[string]
	Condition                                map[string]map[string]oneOrMore[any]
}

// Evaluate judges a request against documents. One that cannot be read says nothing.
func Evaluate(request Request, documents ...string) Decision {
	decision := ImplicitDeny
	for _, document := range documents {
		var parsed struct{ Statement oneOrMore[statement] }
		if json.Unmarshal([]byte(document), &parsed) != nil {
			continue
		}
		for _, s := range parsed.Statement {
			if !s.applies(request) {
				continue
			}
			if s.Effect == "Deny" {
				return ExplicitDeny
			}
			decision = Allowed
		}
	}
	return decision
}

func (s statement) applies(r Request) bool {
	action := func(pattern string) bool { return Match(strings.ToLower(pattern), strings.ToLower(r.Action)) }
	resource := func(pattern string) bool { return Match(pattern, r.Resource) }
	return (s.Action == nil || slices.ContainsFunc(s.Action, action)) && !slices.ContainsFunc(s.NotAction, action) &&
		(s.Resource == nil || slices.ContainsFunc(s.Resource, resource)) && !slices.ContainsFunc(s.NotResource, resource) &&
		(r.Principals == nil || s.names(r.Principals)) && (r.Context == nil || s.conditionsHold(r.Context))
}

func (s statement) names(principals []string) bool {
	var byKind map[string]oneOrMore[string]
	if json.Unmarshal(s.Principal, &byKind) != nil {
		return string(s.Principal) == `"*"`
	}
	for _, named := range byKind {
		if slices.ContainsFunc(named, func(name string) bool { return name == "*" || slices.Contains(principals, name) }) {
			return true
		}
	}
	return false
}

func (s statement) conditionsHold(context map[string]string) bool {
	for operator, keys := range s.Condition {
		for key, wanted := range keys {
			value, present := context[strings.ToLower(key)]
			if !holds(operator, wanted, value, present) {
				return false
			}
		}
	}
	return true
}

func holds(operator string, wanted []any, value string, present bool) bool {
	negated := strings.Contains(operator, "Not")
	if operator == "Null" {
		value, present = fmt.Sprint(!present), true
	}
	if !present {
		return negated || strings.HasSuffix(operator, "IfExists") || strings.HasPrefix(operator, "ForAllValues:")
	}
	return negated != slices.ContainsFunc(wanted, func(want any) bool {
		switch text := fmt.Sprint(want); {
		case strings.Contains(operator, "Like"), strings.Contains(operator, "Arn"):
			return Match(text, value)
		case strings.Contains(operator, "IgnoreCase"):
			return strings.EqualFold(text, value)
		default:
			return text == value
		}
	})
}

// Match reports whether text fits a pattern in which * is any run of characters and ? any one.
func Match(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return pattern == text
	}
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	return regexp.MustCompile("^" + expression + "$").MatchString(text)
}
