package harness

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// A Result is what one Pulumi operation did.
type Result struct {
	Output
	// Steps are in the order in which they began.
	Steps       []Step
	Diagnostics []Diagnostic
	Duration    time.Duration
}

// A Step is what the engine did, or would do, to one resource.
type Step struct {
	// Op is same, create, update, delete, read, refresh or replace. A replacement is also listed as its
	// two halves, create-replacement and delete-replaced.
	Op              string
	URN, Type, Name string
	// Diffs names the inputs that changed.
	Diffs  []string
	Inputs map[string]any
	// Began and Ended order the steps of one operation. Ended is 0 for a step that did not finish.
	Began, Ended int
}

func (s Step) String() string {
	return s.Op + " " + s.Type + " " + s.Name
}

// A Diagnostic is a message from the program, a provider or the engine.
type Diagnostic struct {
	Severity, URN, Message string
}

// Changes returns the steps that change something.
func (r Result) Changes() []Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(step Step) bool {
		return step.Op == "same" || step.Op == "read" || step.Op == "refresh"
	})
}

// Summary returns the changes as sorted lines.
func (r Result) Summary() []string {
	var lines []string
	for _, step := range r.Changes() {
		lines = append(lines, step.String())
	}
	slices.Sort(lines)
	return lines
}

// Errors returns the text of all error diagnostics.
func (r Result) Errors() string { return r.messages("error") }

// Warnings returns the text of all warnings.
func (r Result) Warnings() string { return r.messages("warning") }

func (r Result) messages(severity string) string {
	var messages []string
	for _, diagnostic := range r.Diagnostics {
		if diagnostic.Severity == severity {
			messages = append(messages, strings.TrimSpace(diagnostic.Message))
		}
	}
	return strings.Join(messages, "\n")
}

type stepEvent struct {
	Metadata struct {
		Op, URN, Type string
		Diffs         []string
		New           struct{ Inputs map[string]any }
	}
}

func (r *Result) readEvents(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	decoder := json.NewDecoder(file)
	for sequence := 1; ; sequence++ {
		var event struct {
			ResourcePreEvent, ResOutputsEvent *stepEvent
			DiagnosticEvent                   *Diagnostic
		}
		// A killed run leaves half an event.
		if err := decoder.Decode(&event); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch {
		case event.DiagnosticEvent != nil:
			r.Diagnostics = append(r.Diagnostics, *event.DiagnosticEvent)
		case event.ResourcePreEvent != nil:
			began := event.ResourcePreEvent.Metadata
			r.Steps = append(r.Steps, Step{
				Op: began.Op, URN: began.URN, Type: began.Type, Name: strings.SplitN(began.URN, "::", 4)[3],
				Diffs: began.Diffs, Inputs: began.New.Inputs, Began: sequence,
			})
		case event.ResOutputsEvent != nil:
			ended := event.ResOutputsEvent.Metadata
			for i, step := range r.Steps {
				if step.URN == ended.URN && step.Ended == 0 && (step.Op == ended.Op || step.Op == "refresh") {
					r.Steps[i].Ended = sequence
				}
			}
		}
	}
}
