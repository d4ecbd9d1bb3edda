package mockaws

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// object is a function's arguments or result, or a resource's inputs or outputs.
type object = map[string]any

// function answers one of the provider's functions. A nil result means that its subject does not exist.
type function func(a *Account, args object) object

// Call answers one of the AWS provider's functions, as pulumi.MockResourceMonitor asks.
func (a *Account) Call(call pulumi.MockCallArgs) (resource.PropertyMap, error) {
	parts := strings.Split(call.Token, ":")
	name, args := parts[min(1, len(parts)-1)], call.Args.Mappable()
	a.mutex.Lock()
	a.calls = append(a.calls, fmt.Sprint(name, " ", args))
	a.mutex.Unlock()
	if a.Intercept != nil {
		if err := a.Intercept(name); err != nil {
			return nil, err
		}
	}
	for _, functions := range []map[string]function{networkFunctions, computeFunctions, clusterFunctions, identityFunctions} {
		if answer := functions[name]; answer != nil {
			result := answer(a, args)
			if result == nil {
				return nil, errors.New("couldn't find resource")
			}
			return resource.NewPropertyMapFromMap(result), nil
		}
	}
	return nil, fmt.Errorf("the made-up account has no function %s", call.Token)
}

// APIError is an error of AWS's, such as AccessDenied, as the provider words it.
func APIError(code string) error {
	return fmt.Errorf("operation error Service: Action, https response error StatusCode: 400, RequestID: 0, api error %s: made up", code)
}

// Dig follows a dotted path, in which a number indexes a list. It gives nil where there is nothing.
func Dig(value any, dotted string) any {
	for step := range strings.SplitSeq(dotted, ".") {
		switch container := value.(type) {
		case object:
			value = container[step]
		case []any:
			var index int
			if _, err := fmt.Sscan(step, &index); err != nil || index < 0 || index >= len(container) {
				return nil
			}
			value = container[index]
		default:
			return nil
		}
	}
	return value
}

func text(value any, dotted string) string {
	found, _ := Dig(value, dotted).(string)
	return found
}

func number(value any, dotted string) int {
	found, _ := Dig(value, dotted).(float64)
	return int(found)
}

func list(value any, dotted string) []any {
	found, _ := Dig(value, dotted).([]any)
	return found
}

func texts(value any, dotted string) []string {
	var found []string
	for _, one := range list(value, dotted) {
		found = append(found, fmt.Sprint(one))
	}
	return found
}

func tagsAt(value any, dotted string) map[string]string {
	found := map[string]string{}
	entries, _ := Dig(value, dotted).(object)
	for key, one := range entries {
		found[key] = fmt.Sprint(one)
	}
	return found
}

// filterValues gives the values of one of a function's filters.
func filterValues(args object, name string) []string {
	for _, filter := range list(args, "filters") {
		if text(filter, "name") == name {
			return texts(filter, "values")
		}
	}
	return nil
}

// passes applies a function's filters to something with these tags and, by filter name, these attributes.
func passes(args object, tags, attributes map[string]string) bool {
	for _, filter := range list(args, "filters") {
		value, has := attributes[text(filter, "name")]
		if key, isTag := strings.CutPrefix(text(filter, "name"), "tag:"); isTag {
			value, has = tags[key]
		}
		if !has || !slices.ContainsFunc(texts(filter, "values"), func(pattern string) bool {
			stem, wild := strings.CutSuffix(pattern, "*")
			return pattern == value || (wild && strings.HasPrefix(value, stem))
		}) {
			return false
		}
	}
	return true
}

// matching gives the keys of the entries that keep accepts, sorted.
func matching[V any](entries map[string]V, keep func(key string, entry V) bool) []string {
	return slices.DeleteFunc(keys(entries), func(key string) bool { return !keep(key, entries[key]) })
}

// describe gives the result for an entry, or nil if there is none.
func describe[V any](entry *V, result func(*V) object) object {
	if entry == nil {
		return nil
	}
	return result(entry)
}
