package tree

import (
	"regexp"
	"strconv"
	"strings"
)

var linePrefix = regexp.MustCompile(`^line ([0-9]+): `)

// slips are the usual causes of a syntax error that the eye passes over, and that the parser does not name.
var slips = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`^ *\t[ \t]*[^ \t\r]`), "the line is indented with a tab"},
	{regexp.MustCompile(`^[^#]*\x{A0}`), "the line has a non-breaking space, as text copied from a web page may"},
	{regexp.MustCompile("^```"), "the line is a Markdown fence"},
	{regexp.MustCompile(`^(<{7}|={7}|>{7})`), "the line marks a merge conflict"},
}

func syntaxError(err error, text []byte) *Error {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if parts := linePrefix.FindStringSubmatch(message); parts != nil {
		line, _ = strconv.Atoi(parts[1])
		message = message[len(parts[0]):]
	}
	if strings.Contains(message, "exceeded max depth") {
		return tooDeep(line)
	}
	// The parser stops a little before or after the cause.
	const reach = 2
	lines := strings.Split(string(text), "\n")
	for i := max(0, line-1-reach); i < min(len(lines), line+reach); i++ {
		for _, slip := range slips {
			if slip.pattern.MatchString(lines[i]) {
				return &Error{Line: i + 1, Message: "the file is not valid YAML: " + slip.cause}
			}
		}
	}
	return &Error{Line: line, Message: "the file is not valid YAML: " + message}
}
