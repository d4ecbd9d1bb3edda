package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/spelling"
)

// Severity says whether a finding stops the run.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Finding is one thing that a check has to say.
type Finding struct {
	Severity Severity `json:"severity"`
	// Rule is the check's stable name.
	Rule string `json:"rule"`
	// Path is the place in the config, such as nodeGroups.core.taints[0].key. It is empty for the whole file.
	Path string `json:"path"`
	File string `json:"file"`
	// Line is that of the path, or of its nearest parent in the file. It is 0 when there is no file.
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// String renders the finding for a terminal, on two lines.
func (f Finding) String() string {
	place := f.File
	if place != "" && f.Line > 0 {
		place = fmt.Sprintf("%s:%d", place, f.Line)
	}
	parts := slices.DeleteFunc([]string{place, string(f.Severity), f.Path, f.Message},
		func(part string) bool { return part == "" })
	text := spelling.Printable(strings.Join(parts, ": ")) + " [" + f.Rule + "]"
	if f.Fix != "" {
		text += "\n  Fix: " + spelling.Printable(f.Fix)
	}
	return text
}

// Findings are the findings of one run.
type Findings []Finding

// HasErrors reports whether the run must stop.
func (fs Findings) HasErrors() bool {
	return slices.ContainsFunc(fs, func(f Finding) bool { return f.Severity == SeverityError })
}

// String renders the findings one after another.
func (fs Findings) String() string {
	lines := make([]string, len(fs))
	for i, finding := range fs {
		lines[i] = finding.String()
	}
	return strings.Join(lines, "\n")
}

// fail adds an error. Users' text goes into messages with %q only, which is how secrets are found and hidden.
func (fs *Findings) fail(rule string, at path, message, fix string) {
	*fs = append(*fs, Finding{Severity: SeverityError, Rule: rule, Path: string(at), Message: message, Fix: fix})
}

// warn adds a warning.
func (fs *Findings) warn(rule string, at path, message, fix string) {
	*fs = append(*fs, Finding{Severity: SeverityWarning, Rule: rule, Path: string(at), Message: message, Fix: fix})
}
