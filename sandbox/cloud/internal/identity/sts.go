package identity

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
	"github.com/keelson/keelson/sandbox/cloud/internal/policy"
)

var sessionName = regexp.MustCompile(`^[\w+=,.@-]{2,64}$`)

const (
	shortestSession = 900
	// A role's session may assume another role for an hour at most.
	longestChainedSession = 3600
)

// GetCallerIdentity answers STS's action of that name.
func GetCallerIdentity(caller Caller) any {
	return struct {
		Account string
		ARN     string `xml:"Arn"`
		UserID  string `xml:"UserId"`
	}{caller.Account, caller.ARN, caller.UserID()}
}

type assumedRole struct {
	AccessKeyID     string `xml:"Credentials>AccessKeyId"`
	SecretAccessKey string `xml:"Credentials>SecretAccessKey"`
	SessionToken    string `xml:"Credentials>SessionToken"`
	Expiration      string `xml:"Credentials>Expiration"`
	ARN             string `xml:"AssumedRoleUser>Arn"`
	ID              string `xml:"AssumedRoleUser>AssumedRoleId"`
}

// AssumeRole answers STS's action of that name, for roles in the caller's account.
func (k *Keys) AssumeRole(account moto.Account, caller Caller, params map[string]string) (any, error) {
	session := params["RoleSessionName"]
	if !sessionName.MatchString(session) {
		return nil, invalid("Value '%s' at 'roleSessionName' failed to satisfy constraint: %s", session, sessionName)
	}
	role, err := account.Principal(params["RoleArn"])
	if err != nil {
		return nil, err
	}
	self, err := account.Principal(caller.PrincipalARN)
	if err != nil {
		return nil, err
	}
	for action, param := range map[string]string{
		"sts:AssumeRole": "RoleSessionName", "sts:TagSession": "Tags.member.1.Key", "sts:SetSourceIdentity": "SourceIdentity",
	} {
		if params[param] != "" && (role == nil || self == nil || !mayAssume(account.Scope, caller, *self, *role, action, params)) {
			return nil, awsapi.Errorf(http.StatusForbidden, "AccessDenied",
				"User: %s is not authorized to perform: %s on resource: %s", caller.ARN, action, params["RoleArn"])
		}
	}
	seconds, _ := strconv.Atoi(cmp.Or(params["DurationSeconds"], "3600"))
	if seconds < shortestSession || seconds > role.MaxSession || caller.Session != "" && seconds > longestChainedSession {
		return nil, invalid("The requested DurationSeconds is outside the limits for this role and caller.")
	}
	expires := time.Now().Add(time.Duration(seconds) * time.Second)
	issued := k.Issue(account.Scope, *role, session, expires)
	return assumedRole{
		issued.AccessKeyID, issued.SecretAccessKey, issued.SessionToken, expires.UTC().Format(time.RFC3339),
		issued.ARN, issued.UserID(),
	}, nil
}

// mayAssume applies IAM's rule: a trust policy that names the caller is enough, while one that
// names the account leaves the decision to the caller's own policies.
func mayAssume(scope awsapi.Scope, caller Caller, self, role moto.Principal, action string, params map[string]string) bool {
	request := policy.Request{Action: action, Resource: role.ARN, Context: map[string]string{
		"aws:principalarn": caller.PrincipalARN, "aws:principalaccount": caller.Account, "aws:userid": caller.UserID(),
	}}
	for _, key := range []string{"RoleSessionName", "ExternalId", "SourceIdentity"} {
		if params[key] != "" {
			request.Context["sts:"+strings.ToLower(key)] = params[key]
		}
	}
	own := policy.Evaluate(request, self.Policies...)
	request.Principals = []string{caller.PrincipalARN, caller.ARN}
	named := policy.Evaluate(request, role.Trust)
	request.Principals = append(request.Principals, caller.Account, scope.ARN("iam", "root"))
	return policy.Evaluate(request, role.Trust) == policy.Allowed &&
		(own == policy.Allowed || own == policy.ImplicitDeny && named == policy.Allowed)
}

func invalid(format string, args ...any) error {
	return awsapi.Errorf(http.StatusBadRequest, "ValidationError", format, args...)
}
