package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
)

// Each part has its own share of the 65,536 characters in a GitHub comment, so that none crowds another out.
const (
	findingsBytes   = 24000
	messagesBytes   = 8000
	disruptiveBytes = 16000
	restBytes       = 12000
	// foldAfter is how many lines of harmless changes are shown unfolded.
	foldAfter = 8
)

// Markdown renders the comment: findings, then what is replaced or deleted, then the rest.
func (r *Report) Markdown() string {
	title := "Preview"
	if r.Stack != "" {
		title += " of " + code(r.Stack)
	}
	parts := []string{"### " + title + ": " + r.headline()}
	section := func(heading string, blocks []string, separator string, limit int) {
		if len(blocks) > 0 {
			parts = append(parts, "#### "+heading, within(blocks, separator, limit))
		}
	}

	var findings, messages, disruptive []string
	for _, finding := range r.Findings {
		findings = append(findings, codeBlock(finding.String()))
	}
	for _, message := range r.Messages {
		messages = append(messages, codeBlock(message.String()))
	}
	var harmless []Change
	for _, change := range r.Changes {
		if change.disruptive() {
			disruptive = append(disruptive, "- "+change.describe())
		} else {
			harmless = append(harmless, change)
		}
	}
	section("Findings", findings, "\n\n", findingsBytes)
	section("From Pulumi", messages, "\n\n", messagesBytes)
	if r.Failed && len(r.Changes) > 0 {
		parts = append(parts, "The preview stopped early, so these may not be all the changes.")
	}
	section("Replacements and deletions", disruptive, "\n", disruptiveBytes)

	if rest := summarize(harmless); len(rest) > foldAfter {
		parts = append(parts, fmt.Sprintf("<details><summary>Other changes (%d)</summary>", len(harmless)),
			within(rest, "\n", restBytes), "</details>")
	} else {
		section("Other changes", rest, "\n", restBytes)
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func (r *Report) headline() string {
	var counts []string
	count := func(number int, one, many string) {
		if number == 1 {
			counts = append(counts, "1 "+one)
		} else if number > 1 {
			counts = append(counts, fmt.Sprintf("%d %s", number, many))
		}
	}
	errors := len(slices.DeleteFunc(slices.Clone(r.Findings), func(f config.Finding) bool { return f.Severity != config.SeverityError }))
	switch {
	case errors > 0:
		counts = append(counts, "refused")
	case r.Failed:
		counts = append(counts, "failed")
	case len(r.Changes) == 0:
		counts = append(counts, "no changes")
	}
	count(errors, "error", "errors")
	count(len(r.Findings)-errors, "warning", "warnings")
	tags, others := 0, map[Action]int{}
	for _, change := range r.Changes {
		if change.isTag() {
			tags++
		} else {
			others[change.Action]++
		}
	}
	for _, action := range actions {
		count(others[action], "to "+string(action), "to "+string(action))
	}
	count(tags, "tag to change", "tags to change")
	return strings.Join(counts, ", ")
}

// within joins as many blocks as fit, and says how many did not.
func within(blocks []string, separator string, limit int) string {
	for i, block := range blocks {
		if limit -= len(block) + len(separator); limit < 0 {
			return strings.Join(blocks[:i], separator) + fmt.Sprintf("\n\nAnd %d more, which `keelson report --format json` lists.", len(blocks)-i)
		}
	}
	return strings.Join(blocks, separator)
}

// String renders the message as Pulumi would.
func (m Message) String() string {
	if resource := parseURN(m.URN); resource.kind != "" && resource.kind != stackType {
		return fmt.Sprintf("%s: %s %s: %s", m.Severity, kindOf(resource.kind), resource.name, m.Text)
	}
	return fmt.Sprintf("%s: %s", m.Severity, m.Text)
}

func (a Action) verb() string {
	switch a {
	case Unprotect:
		return "lifts the protection of"
	case Forget:
		return "keeps, but stops managing,"
	}
	return string(a) + "s"
}

func (c Change) describe() string {
	text := fmt.Sprintf("%s %s %s", c.Action.verb(), c.Kind, name(c.Name))
	switch {
	case c.Nodes == nil:
	case *c.Nodes == 1:
		text += ", 1 node"
	default:
		text += fmt.Sprintf(", %d nodes", *c.Nodes)
	}
	if c.From != "" {
		text += fmt.Sprintf(", from %s to %s", code(c.From), code(c.To))
	}
	if len(c.Fields) > 0 {
		text += " (" + some(c.Fields, code) + ")"
	}
	return text
}

// summarize gives an update a line of its own, and other changes one for each action and kind.
func summarize(changes []Change) []string {
	var lines []string
	for len(changes) > 0 {
		first, alike := changes[0], []string{changes[0].Name}
		for changes = changes[1:]; first.Action != Update && len(changes) > 0 &&
			changes[0].Action == first.Action && changes[0].Kind == first.Kind; changes = changes[1:] {
			alike = append(alike, changes[0].Name)
		}
		if len(alike) == 1 {
			lines = append(lines, "- "+first.describe())
		} else {
			lines = append(lines, fmt.Sprintf("- %s %d %s: %s", first.Action.verb(), len(alike), plural(first.Kind), some(alike, name)))
		}
	}
	return lines
}

func some(items []string, render func(string) string) string {
	const most = 6
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, render(item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(items)-most)
	}
	return strings.Join(shown, ", ")
}
