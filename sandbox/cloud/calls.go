package cloud

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
)

// Call is one request to AWS.
type Call struct {
	// Service is the signing name, such as "eks", "ec2" or "logs".
	Service, Action string
	Mutating        bool
	// Caller is the ARN of the user or session.
	Caller string
	// Params is the input, flattened as in "scalingConfig.minSize" or "SubnetId.1".
	Params     map[string]string
	Start, End time.Time
	// Status is the HTTP status of the answer, or zero while there is none.
	Status int
}

// Calls returns the account's calls in the order that they arrived.
func (a *Account) Calls() []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	calls := make([]Call, len(a.calls))
	for i, call := range a.calls {
		calls[i] = *call
	}
	return calls
}

// ResetCalls forgets the calls so far.
func (a *Account) ResetCalls() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls = nil
}

// Effect is the error that a fault answers with, in place of serving the call.
type Effect int

// The effects. Clients retry the first two.
const (
	// Throttle is the service's error for too many requests.
	Throttle Effect = iota + 1
	// Fail is an internal error.
	Fail
	// Deny is the service's error for a missing permission.
	Deny
	// Refuse is a validation error.
	Refuse
)

// Fault disturbs the calls that it matches.
type Fault struct {
	// Service and Action match any call when empty.
	Service, Action string
	// Match narrows further. It must not call the Account.
	Match func(Call) bool
	// Skip lets that many matching calls pass first. Times then limits how many are disturbed; zero is all.
	Skip, Times int
	// Before runs first, then Delay passes, then Effect, if any, is the answer.
	Before func(Call)
	Delay  time.Duration
	Effect Effect
}

type activeFault struct {
	Fault
	seen int
}

// Inject adds a fault, until remove is called.
func (a *Account) Inject(fault Fault) (remove func()) {
	added := &activeFault{Fault: fault}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.faults = append(a.faults, added)
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.faults = slices.DeleteFunc(a.faults, func(f *activeFault) bool { return f == added })
	}
}

// Handle serves an action with a handler of the test's own. Calls are still recorded and open to faults.
func (a *Account) Handle(service, action string, handler http.Handler) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.handlers[service+":"+action] = handler
}

// begin records a call, and returns the faults and the handler that apply to it.
func (a *Account) begin(call *Call) ([]Fault, http.Handler) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls = append(a.calls, call)
	var due []Fault
	for _, f := range a.faults {
		if f.Service != "" && f.Service != call.Service || f.Action != "" && f.Action != call.Action || f.Match != nil && !f.Match(*call) {
			continue
		}
		if f.seen++; f.seen > f.Skip && (f.Times == 0 || f.seen <= f.Skip+f.Times) {
			due = append(due, f.Fault)
		}
	}
	return due, a.handlers[call.Service+":"+call.Action]
}

func (a *Account) end(call *Call, status int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	call.End, call.Status = time.Now(), status
}

// disturb applies faults to a call, and returns the error to answer with, if any.
func disturb(ctx context.Context, call Call, faults []Fault) error {
	for _, fault := range faults {
		if fault.Before != nil {
			fault.Before(call)
		}
		select {
		case <-time.After(fault.Delay):
		case <-ctx.Done():
		}
		if fault.Effect != 0 {
			return fault.Effect.errorFor(call)
		}
	}
	return nil
}

func (e Effect) errorFor(call Call) error {
	pick := func(ec2, query, json string) string {
		switch {
		case call.Service == "ec2":
			return ec2
		case awsapi.SpeaksXML(call.Service):
			return query
		}
		return json
	}
	switch e {
	case Throttle:
		return awsapi.Errorf(http.StatusBadRequest, pick("RequestLimitExceeded", "Throttling", "ThrottlingException"), "Rate exceeded")
	case Fail:
		return awsapi.Errorf(http.StatusInternalServerError, pick("InternalError", "InternalFailure", "InternalFailure"), "An internal error has occurred")
	case Deny:
		return awsapi.Errorf(http.StatusForbidden, pick("UnauthorizedOperation", "AccessDenied", "AccessDeniedException"),
			"User: %s is not authorized to perform: %s:%s", call.Caller, call.Service, call.Action)
	default:
		return awsapi.Errorf(http.StatusBadRequest, pick("InvalidRequest", "ValidationError", "ValidationException"), "The sandbox was told to refuse this call")
	}
}
