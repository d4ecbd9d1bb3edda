package cloud

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/identity"
	"github.com/keelson/keelson/sandbox/cloud/internal/images"
)

// serve finds a call's account by its access key. Signatures are checked only on EKS tokens.
func (c *Cloud) serve(w http.ResponseWriter, r *http.Request) {
	in, err := readRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	caller, known := c.keys.Find(in.accessKey, in.sessionToken)
	account, open := c.accounts.Load(caller.Account)
	if !known || !open {
		awsapi.WriteError(w, in.call.Service,
			awsapi.Errorf(http.StatusForbidden, "InvalidClientTokenId", "The security token included in the request is invalid."))
		return
	}
	in.caller, in.call.Caller = caller, caller.ARN
	account.(*Account).serve(w, in)
}

// serve holds the answer back until the call is recorded and its effects on nodes have been applied.
func (a *Account) serve(w http.ResponseWriter, in *request) {
	record := in.call
	faults, handler := a.begin(&record)
	answer := httptest.NewRecorder()
	err := disturb(in.Context(), in.call, faults)
	if err == nil && handler != nil {
		handler.ServeHTTP(answer, in.Request)
	} else if err == nil {
		err = a.dispatch(answer, in)
	}
	if err != nil {
		answer = httptest.NewRecorder()
		awsapi.WriteError(answer, in.call.Service, err)
	}
	a.end(&record, answer.Code)
	for name, values := range answer.Header() {
		w.Header()[name] = values
	}
	w.Header().Set("X-Amzn-Requestid", cmp.Or(w.Header().Get("X-Amzn-Requestid"), awsapi.UUID()))
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w)
}

func (a *Account) dispatch(w http.ResponseWriter, in *request) error {
	call, service := in.call, a.eks(in.region)
	var result any
	var err error
	switch action := call.Service + ":" + call.Action; {
	case call.Service == "eks":
		result, err = service.Serve(in.route, in.URL.Query(), in.body, in.caller)
	case action == "sts:GetCallerIdentity":
		result = identity.GetCallerIdentity(in.caller)
	case action == "sts:AssumeRole":
		result, err = a.cloud.keys.AssumeRole(a.home, in.caller, call.Params)
	case action == "iam:SimulatePrincipalPolicy":
		result, err = identity.SimulatePrincipalPolicy(a.home, call.Params)
	case strings.HasPrefix(action, "ssm:GetParameter") && strings.Contains(string(in.body), `"`+images.PublicPrefix):
		result, err = a.images.Serve(service.Account, call.Action, in.body)
	default:
		return a.forward(w, in)
	}
	switch {
	case err != nil:
	case awsapi.SpeaksXML(call.Service):
		awsapi.WriteXML(w, call.Action, result)
	default:
		awsapi.WriteJSON(w, result)
	}
	return err
}

func (a *Account) forward(w http.ResponseWriter, in *request) error {
	call := in.call
	if call.Service == "logs" && call.Params["kmsKeyId"] != "" {
		if err := identity.CheckLogKey(a.eks(in.region).Account, call.Params["kmsKeyId"], call.Params["logGroupName"]); err != nil {
			return err
		}
	}
	if err := a.cloud.moto.Forward(w, in.Request, a.ID, in.body); err != nil || !call.Mutating {
		return err
	}
	instancesChanged := call.Action == "TerminateInstances" || call.Service == "autoscaling" && !strings.HasSuffix(call.Action, "Tags")
	return a.eks(a.Region).Notice(instancesChanged)
}
