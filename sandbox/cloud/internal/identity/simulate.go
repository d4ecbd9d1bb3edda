package identity

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
	"github.com/keelson/keelson/sandbox/cloud/internal/policy"
)

type evaluation struct {
	EvalActionName, EvalResourceName string
	EvalDecision                     policy.Decision
}

// SimulatePrincipalPolicy answers IAM's action of that name from the principal's own policies.
func SimulatePrincipalPolicy(account moto.Account, params map[string]string) (any, error) {
	principal, err := account.Principal(params["PolicySourceArn"])
	if err != nil {
		return nil, err
	}
	if principal == nil {
		return nil, awsapi.Errorf(http.StatusNotFound, "NoSuchEntity", "%s cannot be found.", params["PolicySourceArn"])
	}
	context := map[string]string{"aws:principalarn": principal.ARN}
	for i, key := range members(params, "ContextEntries.member.%d.ContextKeyName") {
		context[strings.ToLower(key)] = params[fmt.Sprintf("ContextEntries.member.%d.ContextKeyValues.member.1", i+1)]
	}
	resources := members(params, "ResourceArns.member.%d")
	if resources == nil {
		resources = []string{"*"}
	}
	var result struct {
		Evaluations []evaluation `xml:"EvaluationResults>member"`
		IsTruncated bool
	}
	for _, action := range members(params, "ActionNames.member.%d") {
		for _, resource := range resources {
			decision := policy.Evaluate(policy.Request{Action: action, Resource: resource, Context: context}, principal.Policies...)
			result.Evaluations = append(result.Evaluations, evaluation{action, resource, decision})
		}
	}
	return result, nil
}

func members(params map[string]string, format string) []string {
	var values []string
	for i := 1; params[fmt.Sprintf(format, i)] != ""; i++ {
		values = append(values, params[fmt.Sprintf(format, i)])
	}
	return values
}
