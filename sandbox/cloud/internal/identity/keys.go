// Package identity issues credentials, serves STS and checks EKS tokens.
package identity

import (
	"path"
	"strings"
	"sync"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

// Credentials are dummy keys that only the sandbox knows.
type Credentials struct {
	AccessKeyID, SecretAccessKey, SessionToken string
	// ARN is what GetCallerIdentity says: a user, or a session of a role.
	ARN string
}

// Caller is whoever holds a set of credentials.
type Caller struct {
	Credentials
	Account string
	// PrincipalARN and PrincipalID name the user or role.
	PrincipalARN, PrincipalID string
	// Session is empty for a user.
	Session string
	expires time.Time
}

// UserID is the caller's aws:userid.
func (c Caller) UserID() string {
	if c.Session == "" {
		return c.PrincipalID
	}
	return c.PrincipalID + ":" + c.Session
}

// Keys is the set of issued credentials. The zero value is ready for use.
type Keys struct {
	callers sync.Map
}

// Issue makes credentials for a user, or for a named session of a role. A zero expiry never comes.
func (k *Keys) Issue(scope awsapi.Scope, principal moto.Principal, session string, expires time.Time) Caller {
	caller := Caller{
		Credentials: Credentials{
			AccessKeyID:     "SANDBOX" + strings.ToUpper(awsapi.Hex(13)),
			SecretAccessKey: awsapi.Hex(40),
			ARN:             principal.ARN,
		},
		Account: scope.Account, PrincipalARN: principal.ARN, PrincipalID: principal.ID, Session: session, expires: expires,
	}
	if session != "" {
		caller.SessionToken = awsapi.Hex(64)
		caller.ARN = scope.ARN("sts", "assumed-role/"+path.Base(principal.ARN)+"/"+session)
	}
	k.callers.Store(caller.AccessKeyID, caller)
	return caller
}

// Find returns the holder of an access key, if it is current and the session token is its own.
func (k *Keys) Find(accessKeyID, sessionToken string) (Caller, bool) {
	stored, _ := k.callers.Load(accessKeyID)
	caller, ok := stored.(Caller)
	return caller, ok && caller.SessionToken == sessionToken && (caller.expires.IsZero() || time.Now().Before(caller.expires))
}
