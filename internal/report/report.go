// Package report turns the output of `pulumi preview --json` into a pull request comment.
//
// It shows the names of resources and fields. Of their values it shows only versions and node counts.
package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keelson/keelson/config"
)

// Report is what a preview found and would do.
type Report struct {
	Stack string `json:"stack"`
	// Failed is true when the preview had an error or did not finish. Changes may then be incomplete.
	Failed   bool            `json:"failed"`
	Findings config.Findings `json:"findings"`
	// Messages are the errors and warnings of Pulumi and its providers.
	Messages []Message `json:"messages"`
	Changes  []Change  `json:"changes"`
}

// Message is an error or warning that is not one of Keelson's findings.
type Message struct {
	Severity config.Severity `json:"severity"`
	URN      string          `json:"urn,omitempty"`
	Text     string          `json:"text"`
}

// preview is the part of Pulumi's document that the report reads.
type preview struct {
	Steps         []step         `json:"steps"`
	Diagnostics   []diagnostic   `json:"diagnostics"`
	ChangeSummary map[string]int `json:"changeSummary"`
	Duration      *int64         `json:"duration"`
}

type diagnostic struct {
	URN      string          `json:"urn"`
	Message  string          `json:"message"`
	Severity config.Severity `json:"severity"`
}

// Read makes a report of a preview.
func Read(input []byte) (*Report, error) {
	document, err := decode(input)
	if err != nil {
		return nil, err
	}
	report := &Report{Findings: config.Findings{}, Messages: []Message{}}
	for _, said := range document.Diagnostics {
		report.addDiagnostic(said)
		report.noteStack(said.URN)
	}
	report.tidy()
	for _, step := range document.Steps {
		report.noteStack(step.URN)
	}
	report.Changes = changes(document.Steps, report.Findings)

	finished := document.ChangeSummary != nil || document.Duration != nil
	report.Failed = report.Failed || !finished || report.Findings.HasErrors()
	return report, nil
}

func decode(input []byte) (*preview, error) {
	input, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), input)
	if err != nil {
		return nil, fmt.Errorf("decoding the text: %w", err)
	}
	if len(bytes.TrimSpace(input)) == 0 {
		return nil, errors.New("it is empty: Pulumi stopped before the preview began, and says why on standard error")
	}
	// Where both streams were captured, Pulumi's notices stand around the document.
	if start := bytes.Index(input, []byte("\n{")); start >= 0 && !bytes.HasPrefix(bytes.TrimSpace(input), []byte("{")) {
		input = input[start:]
	}
	var document preview
	if err := json.NewDecoder(bytes.NewReader(input)).Decode(&document); err != nil {
		return nil, fmt.Errorf("it is not the output of `pulumi preview --json`: %w", err)
	}
	if document.Steps == nil && document.Diagnostics == nil && document.ChangeSummary == nil {
		return nil, errors.New("it is not the output of `pulumi preview --json`: it has no steps and no diagnostics " +
			"(if PULUMI_ENABLE_STREAMING_JSON_PREVIEW is set, unset it)")
	}
	return &document, nil
}

func (r *Report) noteStack(urn string) {
	if r.Stack == "" {
		r.Stack = parseURN(urn).stack
	}
}

type urn struct{ stack, kind, name string }

func parseURN(text string) urn {
	parts := strings.SplitN(strings.TrimPrefix(text, "urn:pulumi:"), "::", 4)
	if len(parts) < 4 {
		return urn{name: text}
	}
	// Every name starts with the platform's.
	return urn{stack: parts[0], kind: parts[2][strings.LastIndex(parts[2], "$")+1:], name: strings.TrimPrefix(parts[3], "keelson/")}
}

// tidy puts errors first, and drops what was said twice or only announces the findings.
func (r *Report) tidy() {
	r.Findings, r.Messages = distinct(r.Findings), distinct(r.Messages)
	slices.SortStableFunc(r.Findings, func(a, b config.Finding) int { return strings.Compare(string(a.Severity), string(b.Severity)) })
	slices.SortStableFunc(r.Messages, func(a, b Message) int { return strings.Compare(string(a.Severity), string(b.Severity)) })
	if r.Findings.HasErrors() {
		r.Messages = slices.DeleteFunc(r.Messages, func(message Message) bool {
			kind := parseURN(message.URN).kind
			return message.Severity == config.SeverityError && (kind == "" || kind == stackType)
		})
	}
}

func distinct[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(values, func(value T) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
