package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/spelling"
)

// Outcome is what became of a key.
type Outcome string

// The outcomes.
const (
	Carried     Outcome = "carried"
	Changed     Outcome = "changed"
	Unsupported Outcome = "unsupported"
)

// Key says what became of one key of the eksctl file, and of all under it that has no Key of its own.
type Key struct {
	Outcome Outcome `json:"outcome"`
	Path    string  `json:"path"`
	Line    int     `json:"line"`
	// Target is the path in the stack file, where something was written.
	Target  string `json:"target,omitempty"`
	Message string `json:"message,omitempty"`
}

const (
	unknownKey = "Keelson knows no such key in this place."
	// mostSuggestions keeps a file of unknown keys from costing time.
	mostSuggestions = 100
)

// account lists the verdicts under n, and gives one to each value that the converter passed over.
func (n *node) account(covered bool) []Key {
	if n.verdict == nil && !covered {
		switch {
		case !n.known:
			n.drop(unknownKey)
		case n.empty():
			n.same("it is empty.")
		case n.scalar():
			n.drop("it cannot apply together with the settings beside it. Remove it.")
		}
	}
	var keys []Key
	if n.verdict != nil {
		keys = append(keys, *n.verdict)
	}
	// Only a copy of the whole, or the loss of the whole, speaks for what is under a key.
	covered = covered || n.copied || n.dropped()
	for i, child := range n.children {
		if !child.known && child.verdict == nil && !covered && i < mostSuggestions {
			if nearest, likely := spelling.Nearest(child.key, n.asked); likely {
				child.drop(fmt.Sprintf("%s Did you mean %s, and is that given only once?", unknownKey, nearest))
			}
		}
		keys = append(keys, child.account(covered)...)
	}
	return keys
}

// settle records a verdict. A worse outcome replaces a better one, so that nothing hides a loss.
func (n *node) settle(outcome Outcome, target *slot, message string) {
	order := []Outcome{Carried, Changed, Unsupported}
	if n == nil || n.verdict != nil && slices.Index(order, n.verdict.Outcome) >= slices.Index(order, outcome) {
		return
	}
	n.verdict = &Key{Outcome: outcome, Path: n.path, Line: n.line, Message: message}
	if target != nil {
		n.verdict.Target = target.path
	}
}

func (n *node) dropped() bool {
	return n != nil && n.verdict != nil && n.verdict.Outcome == Unsupported
}

// drop marks n as not supported.
func (n *node) drop(advice string) { n.settle(Unsupported, nil, advice) }

// same marks n as something that holds in Keelson without a setting.
func (n *node) same(why string) { n.settle(Carried, nil, why) }

// differs marks n as something that Keelson does in another way, without a setting.
func (n *node) differs(why string) { n.settle(Changed, nil, why) }

// wrote gives the verdict on a write to the stack file. With a reason, it is a change.
func (n *node) wrote(to *slot, written bool, why string) {
	switch {
	case n == nil:
	case !written:
		n.drop(fmt.Sprintf("%s already has another value, and can hold only one. Choose which to keep.", to.path))
	case why == "":
		n.settle(Carried, to, "")
	default:
		to.comment = why
		n.settle(Changed, to, why)
	}
}

func (n *node) carry(to *slot) {
	if word := n.word(); word != "" {
		n.wrote(to, to.set(word), "")
	}
}

func (n *node) carryNumber(to *slot) {
	if number, ok := n.number(); ok {
		n.wrote(to, to.setNumber(number), "")
	}
}

func (n *node) carrySwitch(to *slot) {
	if value, ok := n.boolean(); ok {
		n.wrote(to, to.setSwitch(value), "")
	}
}

func (n *node) carryList(to *slot) {
	for _, item := range n.items() {
		if word := item.word(); word != "" {
			to.add(word)
			item.wrote(to, true, "")
		}
	}
}

// carryMap carries labels or tags, except those that already have a verdict.
func (n *node) carryMap(to *slot) {
	for _, entry := range n.entries() {
		text := entry.text()
		if entry.key == "secure" && len(n.children) == 1 {
			entry.drop(`Pulumi reads a lone key "secure" as an encrypted value. Rename it, or put another key beside it.`)
		}
		if entry.verdict == nil {
			entry.wrote(to.at(entry.key), to.at(entry.key).set(text), "")
		}
	}
}

func (n *node) carryDocument(to *slot) {
	if n.isObject() {
		n.copyTo(to)
	}
}

// copyTo carries a free-form value with all that is under it.
func (n *node) copyTo(to *slot) {
	n.copied = true
	n.wrote(to, to.merge(n.source), "")
}

// translate carries one of a fixed set of values, in Keelson's spelling.
func (n *node) translate(to *slot, values map[string]string) {
	if value := n.oneOf(slices.Sorted(maps.Keys(values))...); value != "" {
		n.wrote(to, to.set(values[value]), "")
	}
}

// oneOf returns the choice that n spells, or "".
func (n *node) oneOf(choices ...string) string {
	for _, choice := range choices {
		if spelling.Fold(choice) == spelling.Fold(n.word()) {
			return choice
		}
	}
	n.drop(fmt.Sprintf("Keelson has no match for %q. Use one of %s.", n.word(), strings.Join(choices, ", ")))
	return ""
}

// always settles a switch that Keelson keeps on. Off gets the given outcome.
func (n *node) always(off Outcome, why string) {
	switch value, ok := n.boolean(); {
	case ok && value:
		n.same("Keelson always does this.")
	case ok:
		n.settle(off, nil, why)
	}
}

// dropKeys marks those of n's keys that have no match in Keelson. A switch that is off asks for nothing.
func (n *node) dropKeys(advice map[string]string) {
	for key, text := range advice {
		if child := n.get(key); child.scalar() && slices.Contains([]string{"false", "no", "off"}, spelling.Fold(child.word())) {
			child.same("it is off.")
		} else {
			child.drop(text)
		}
	}
}
