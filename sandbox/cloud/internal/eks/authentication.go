package eks

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
)

// access answers an API server's webhooks from its cluster's access entries.
type access struct {
	service *Service
	cluster *cluster
	name    string
}

func (a access) Authenticate(token string) (kube.User, error) {
	caller, err := a.service.Keys.CheckToken(token, a.name, time.Now())
	if err != nil {
		return kube.User{}, err
	}
	a.service.mu.Lock()
	defer a.service.mu.Unlock()
	e := a.cluster.entries[caller.PrincipalARN]
	if e == nil || e.principalID != "" && e.principalID != caller.PrincipalID {
		return kube.User{}, fmt.Errorf("%s has no access entry", caller.PrincipalARN)
	}
	expand := strings.NewReplacer("{{SessionName}}", strings.ReplaceAll(caller.Session, "@", "-"), "{{SessionNameRaw}}", caller.Session)
	return kube.User{
		Name: expand.Replace(e.Username), UID: "aws-iam-authenticator:" + caller.Account + ":" + caller.PrincipalID,
		Groups: e.Groups, ARN: caller.ARN, Principal: caller.PrincipalARN,
	}, nil
}

func (a access) Grants(principal string) []kube.Grant {
	a.service.mu.Lock()
	defer a.service.mu.Unlock()
	var grants []kube.Grant
	if e := a.cluster.entries[principal]; e != nil {
		for arn, associated := range e.policies {
			grants = append(grants, kube.Grant{Policy: path.Base(arn), Namespaces: associated.Scope.Namespaces})
		}
	}
	return grants
}
