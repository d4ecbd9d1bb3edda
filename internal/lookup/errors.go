package lookup

import (
	"errors"
	"regexp"
	"strings"
)

var errUnknown = errors.New("the provider's config is not known yet")

// Error is a look-up that gave no answer.
type Error struct {
	// What is the subject, such as "the cluster shop".
	What string
	// Action is the IAM action that the look-up needs.
	Action string
	// Denied is true when AWS knew the caller and refused. Anything else is a fault.
	Denied bool
	cause  error
}

func newError(action, what string, cause error) *Error {
	err := &Error{What: what, Action: action, Denied: classify(cause) == denied, cause: cause}
	// One function can make several calls, so believe AWS about which was refused.
	if match := refusedAction.FindStringSubmatch(cause.Error()); err.Denied && match != nil {
		err.Action = match[1]
	}
	return err
}

func (e *Error) Error() string { return "reading " + e.What + ": " + e.Reason() }

func (e *Error) Unwrap() error { return e.cause }

// Reason is the provider's message on one line, without the layers that carried it.
func (e *Error) Reason() string {
	text := strings.Join(strings.Fields(e.cause.Error()), " ")
	return strings.TrimRight(wrapping.ReplaceAllString(text, ""), ". ")
}

type failure int

const (
	broken failure = iota
	denied
	missing
	ambiguous
)

var (
	// errorCode finds AWS's code by its place in the SDK's message, so that a name in the message cannot pass for one.
	errorCode     = regexp.MustCompile(`RequestID: [^,]*, (?:api error )?([A-Za-z][A-Za-z0-9.]*): `)
	deniedCode    = regexp.MustCompile(`^(Client\.)?(AccessDenied|AccessDeniedException|UnauthorizedOperation)$`)
	missingCode   = regexp.MustCompile(`^(NoSuchEntity|InvalidInstanceType|InvalidServiceName|InvalidAMIID\.Unavailable|.*NotFound(Exception)?)$`)
	missingPhrase = regexp.MustCompile(`couldn't find resource|empty result|no matching [A-Z][\w ]+ found|query returned no results`)
	manyPhrase    = regexp.MustCompile(`multiple [A-Z][\w ]+ matched`)
	refusedAction = regexp.MustCompile(`not authorized to perform:? ([a-z0-9-]+:[A-Za-z]+)`)
	wrapping      = regexp.MustCompile(`rpc error: code = \w+ desc = |invocation of \S+ returned an error: |invoking \S+: |\d+ errors? occurred: \* `)
)

// classify sorts a provider's error, which reaches the program only as text. What it does not know is broken,
// because taking a live resource for a missing one would replace it.
func classify(err error) failure {
	text := strings.Join(strings.Fields(err.Error()), " ")
	if match := errorCode.FindStringSubmatch(text); match != nil {
		switch {
		case deniedCode.MatchString(match[1]):
			return denied
		case missingCode.MatchString(match[1]):
			return missing
		default:
			return broken
		}
	}
	switch {
	case strings.Contains(text, "operation error "):
		return broken
	case missingPhrase.MatchString(text):
		return missing
	case manyPhrase.MatchString(text):
		return ambiguous
	default:
		return broken
	}
}
