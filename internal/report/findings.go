package report

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/keelson/keelson/config"
)

// findingText matches config.Finding's text form, after what Pulumi puts before it. Lines that go on are indented.
var findingText = regexp.MustCompile(`(?m)^[ \t*]*(?:(?:error|warning): )*` +
	`(?:(?P<file>[^\s:][^\n:]*?\.(?:ya?ml|json))(?::(?P<line>\d+))?: )?(?P<severity>error|warning): ` +
	`(?:(?P<path>(?:[^\s"]|"(?:[^"\\\n]|\\.)*")+): )?` +
	`(?P<message>[^\n]*?(?:\n  [^\n]*?)*?) \[(?P<rule>[a-z][a-z0-9-]*)\][ \t]*$` +
	`(?:\n[ \t]+Fix: (?P<fix>[^\n]*))?`)

func (r *Report) addDiagnostic(said diagnostic) {
	text := strings.ReplaceAll(said.Message, "\r\n", "\n")
	for _, match := range findingText.FindAllStringSubmatch(text, -1) {
		part := func(name string) string { return match[findingText.SubexpIndex(name)] }
		line, _ := strconv.Atoi(cmp.Or(part("line"), "0"))
		r.Findings = append(r.Findings, config.Finding{
			Severity: config.Severity(part("severity")), Rule: part("rule"), Path: part("path"), File: part("file"), Line: line,
			Message: strings.ReplaceAll(part("message"), "\n  ", " "), Fix: strings.TrimSpace(part("fix")),
		})
	}

	// Other severities are the program's own output, which could hold anything.
	if said.Severity != config.SeverityError && said.Severity != config.SeverityWarning {
		return
	}
	r.Failed = r.Failed || said.Severity == config.SeverityError
	rest := strings.TrimPrefix(strings.TrimSpace(findingText.ReplaceAllString(text, "")), string(said.Severity)+": ")
	if rest != "" {
		r.Messages = append(r.Messages, Message{Severity: said.Severity, URN: said.URN, Text: rest})
	}
}

var runningNodes = regexp.MustCompile(`(\d+) running node`)

// running gives the number of nodes in each group that a finding says will be replaced, rolled or removed.
func running(findings config.Findings) map[string]int {
	counts := map[string]int{}
	for _, finding := range findings {
		group, ofGroup := strings.CutPrefix(finding.Path, "nodeGroups.")
		if match := runningNodes.FindStringSubmatch(finding.Message); ofGroup && match != nil {
			group, _, _ = strings.Cut(group, ".")
			counts[group], _ = strconv.Atoi(match[1]) // Too large a number reads as the largest.
		}
	}
	return counts
}
