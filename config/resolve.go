package config

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keelson/keelson/internal/rules"
)

// ReadFindings says what could not be read. It is for commands that need the config but build nothing.
func (l *Loaded) ReadFindings() Findings {
	return l.Resolve(l.read.findings...)
}

// Resolve makes findings ready to show: it adds the file and line, applies the waivers, hides secrets,
// sorts them and drops repeats. Resolving a finding twice does no harm.
func (l *Loaded) Resolve(findings ...Finding) Findings {
	resolved := make(Findings, 0, len(findings))
	secrets := l.secretTexts()
	for _, finding := range findings {
		if finding.File == "" {
			finding.File = l.File
		}
		if finding.Line == 0 {
			finding.Line = l.line(path(finding.Path))
		}
		if i := slices.IndexFunc(l.Stack.Waivers, finding.waivedBy); i >= 0 && finding.Severity == SeverityError {
			finding.Severity = SeverityWarning
			finding.Message += " Waived: " + strconv.Quote(l.Stack.Waivers[i].Reason) + "."
		}
		inSecret := l.Stack.IsSecret(path(finding.Path).section())
		finding.Message, finding.Fix = hide(finding.Message, secrets, inSecret), hide(finding.Fix, secrets, inSecret)
		resolved = append(resolved, finding)
	}
	slices.SortStableFunc(resolved, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(resolved)
}

func (l *Loaded) line(at path) int {
	if l.File == "" {
		return 0
	}
	for flat := range at.upward() {
		if line := l.read.lines[flat]; line > 0 {
			return line
		}
	}
	return max(1, l.read.lines[""])
}

func (f Finding) waivedBy(waiver Waiver) bool {
	return waiver.Rule == f.Rule && waiver.Reason != "" && rules.Waivable(f.Rule) && path(f.Path).within(waiver.place())
}

func (w Waiver) place() path {
	return path(strings.TrimPrefix(w.Path, namespace+":"))
}

// secretTexts lists the values of the secret sections. Pulumi does not say which of them is the secret.
func (l *Loaded) secretTexts() []string {
	var texts []string
	if len(l.Stack.SecretSections) > 0 {
		for flat, text := range sorted(l.read.texts) {
			if text != "" && l.Stack.IsSecret(path(flat).section()) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

var quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// hide removes secret values from a message. In a finding about a secret section it removes parts of them too.
func hide(message string, secrets []string, partsToo bool) string {
	if len(secrets) == 0 {
		return message
	}
	message = quotedText.ReplaceAllStringFunc(message, func(quoted string) string {
		text, err := strconv.Unquote(quoted)
		if err == nil && text != "" && slices.ContainsFunc(secrets, func(secret string) bool {
			return strings.EqualFold(secret, text) || (partsToo && strings.Contains(secret, text))
		}) {
			return SecretPlaceholder
		}
		return quoted
	})
	// Other checks may show a value with no quotes. Shorter ones cannot be told from the words around them.
	const distinctive = 16
	for _, secret := range secrets {
		if len(secret) >= distinctive {
			message = strings.ReplaceAll(message, secret, SecretPlaceholder)
		}
	}
	return message
}
