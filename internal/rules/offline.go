// Package rules names every check. The names appear in findings, waivers and the docs, so they never change.
package rules

import "slices"

// Rules of reading.
const (
	Syntax         = "syntax"
	FileLimit      = "file-limit"
	UnknownKey     = "unknown-key"
	DuplicateKey   = "duplicate-key"
	MisplacedKey   = "misplaced-key"
	OtherNamespace = "other-namespace"
	InvalidValue   = "invalid-value"
	NeedsQuotes    = "needs-quotes"
	ValuesFile     = "values-file"
	NotChecked     = "not-checked"
)

// Offline lists the rules that need only the config.
var Offline = []string{Syntax}

// All lists every rule.
func All() []string {
	return slices.Concat(Offline, Account)
}

// Waivable is false for the rules whose errors leave nothing that could be built.
func Waivable(rule string) bool {
	return !slices.Contains([]string{Syntax, FileLimit, DuplicateKey, InvalidValue}, rule)
}
