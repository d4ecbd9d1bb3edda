package convert

import (
	"fmt"
	"strings"
)

// Report renders the result for a terminal, with what needs the most attention last.
func (r *Result) Report() string {
	var out strings.Builder
	line := func(indent, text string) {
		out.WriteString(indent + strings.Join(words(text), " ") + "\n")
	}
	heading := func(title string, count int) {
		if count > 0 {
			fmt.Fprintf(&out, "%s (%d):\n", title, count)
		}
	}
	keys := func(title string, outcome Outcome) {
		heading(title, len(r.with(outcome)))
		for _, key := range r.with(outcome) {
			line("  ", key.describe())
		}
	}

	keys("Carried over", Carried)
	heading("Other documents, not converted", len(r.Skipped))
	for _, document := range r.Skipped {
		line("  ", fmt.Sprintf("line %d: kind %q, name %q", document.Line, document.Kind, document.Name))
	}
	heading("Defaults that differ", len(r.Defaults))
	for _, difference := range r.Defaults {
		line("  ", difference.Message)
		for _, setting := range difference.Restore {
			line("    ", "To restore: "+setting.Path+": "+setting.Value)
		}
	}
	keys("Changed", Changed)
	keys("Not supported", Unsupported)
	heading("Findings in the stack file", len(r.Findings))
	for _, finding := range r.Findings {
		out.WriteString("  " + strings.ReplaceAll(finding.String(), "\n", "\n  ") + "\n")
	}

	out.WriteString("\n")
	line("", newClusterNotice)
	switch {
	case r.Complete:
		line("", "Converted: nothing was left out, and the stack file passes `keelson check`.")
	case r.Findings.HasErrors():
		line("", "Incomplete: the stack file does not pass `keelson check` yet.")
	default:
		line("", "Incomplete: the stack file passes `keelson check`, but lacks what is not supported.")
	}
	return out.String()
}

func (k Key) describe() string {
	text := fmt.Sprintf("line %d: %s", k.Line, k.Path)
	if k.Target != "" {
		text += " -> " + k.Target
	}
	if k.Message != "" {
		text += ": " + k.Message
	}
	return text
}
