package survey

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

// principal is an IAM or STS ARN, taken apart.
type principal struct {
	account string
	// kind is role, user, root or federated-user. A session counts as its role.
	kind string
	name string
}

func parsePrincipal(arn string) principal {
	parts := strings.SplitN(arn, ":", 6)
	if len(parts) < 6 {
		return principal{}
	}
	resource := strings.Split(parts[5], "/")
	if resource[0] == "assumed-role" && len(resource) > 1 {
		return principal{parts[4], "role", resource[1]}
	}
	return principal{parts[4], resource[0], path.Base(parts[5])}
}

func (s *survey) readPrincipal(who principal) (*lookup.Principal, error) {
	if who.kind == "user" {
		return s.aws.User(who.name)
	}
	return s.aws.Role(who.name)
}

// checkPrincipals looks for those in this account. IAM refuses a trust policy, and EKS an access entry,
// that names a principal which does not exist.
func (s *survey) checkPrincipals() {
	access := s.stack.Access
	named := items("access.admins", access.Admins)
	maps.Copy(named, items("access.viewers", access.Viewers))
	maps.Copy(named, items("access.deployers", access.Deployers))
	for key, wanted := range access.Entries {
		named[entry("access.entries", key)+".principalArn"] = wanted.PrincipalARN
	}
	forEach(named, func(at, written string) {
		arn := s.account.IAMARN(written)
		who := parsePrincipal(arn)
		if who.account != s.account.ID || (who.kind != "role" && who.kind != "user") || !s.sound(at) {
			return
		}
		switch found, err := s.readPrincipal(who); {
		case !s.checked(at, err):
		case found == nil:
			s.fail(rules.PrincipalNotFound, at, fmt.Sprintf("account %s has no %s %q.", who.account, who.kind, who.name),
				"name a "+who.kind+" that exists, or create it first.")
		case !strings.EqualFold(found.ARN, arn):
			s.fail(rules.PrincipalNotFound, at, fmt.Sprintf("the %s %q has another path, and AWS refuses an ARN with the wrong one.", who.kind, who.name),
				"write "+found.ARN[strings.LastIndex(found.ARN, ":")+1:]+".")
		}
	})
}

func (s *survey) checkPolicies() {
	named := map[string]string{}
	if boundary := s.stack.Access.PermissionsBoundary; boundary != "" {
		named["access.permissionsBoundary"] = boundary
	}
	for key, group := range s.stack.NodeGroups {
		maps.Copy(named, items(entry("nodeGroups", key)+".policyArns", group.PolicyARNs))
	}
	for key, identity := range s.stack.Identities {
		maps.Copy(named, items(entry("identities", key)+".policyArns", identity.PolicyARNs))
	}
	for name, addon := range s.stack.Addons {
		if config.On(addon.Enabled) {
			maps.Copy(named, items(entry("addons", name)+".policyArns", addon.PolicyARNs))
		}
	}
	forEach(named, func(at, arn string) {
		if !s.sound(at) {
			return
		}
		if owner := parsePrincipal(arn).account; owner != "aws" && owner != "" && owner != s.account.ID {
			s.fail(rules.PolicyNotFound, at, fmt.Sprintf("the policy belongs to account %s, and a role in %s cannot use it.", owner, s.account.ID),
				"copy it into this account.")
		} else if exists, err := s.aws.HasPolicy(s.account.IAMARN(arn)); s.checked(at, err) && !exists {
			s.fail(rules.PolicyNotFound, at, fmt.Sprintf("there is no policy %q.", arn),
				"check its name and path. Many of AWS's own are under service-role/.")
		}
	})
}

func (s *survey) checkSuppliedRoles() {
	together(func() { s.checkRole("cluster.roleArn", s.stack.Cluster.RoleARN, "eks") }, func() {
		forEach(s.stack.Identities, func(key string, identity config.Identity) {
			s.checkRole(entry("identities", key)+".roleArn", identity.RoleARN, "pods.eks", "sts:TagSession")
		})
	})
}

// nodeRole checks and gives the role that a group is supplied with, itself or through an instance profile.
func (s *survey) nodeRole(at string, group config.NodeGroup) string {
	var arn string
	if group.RoleARN != "" {
		arn = s.account.IAMARN(group.RoleARN)
	}
	if group.InstanceProfile == "" || !s.sound(at+".instanceProfile") {
		s.checkRole(at+".roleArn", arn, "ec2")
		return arn
	}
	at += ".instanceProfile"
	profile, err := s.aws.InstanceProfile(path.Base(group.InstanceProfile))
	if !s.answered(at, arn == "", err) {
		return arn
	}
	report := s.fail
	if arn == "" {
		report = s.stop
	}
	switch {
	case profile == nil:
		report(rules.RoleUnusable, at, fmt.Sprintf("there is no instance profile %q in this account.", group.InstanceProfile), "check the name, which need not be its role's.")
	case profile.RoleARN == "":
		report(rules.RoleUnusable, at, fmt.Sprintf("the instance profile %q holds no role.", group.InstanceProfile), "add one with `aws iam add-role-to-instance-profile`.")
	case arn != "" && parsePrincipal(arn) != parsePrincipal(profile.RoleARN):
		report(rules.RoleUnusable, at, "the instance profile holds "+profile.RoleARN+", not the role in `roleArn`.", "remove `roleArn`.")
	default:
		arn = profile.RoleARN
		s.checkRole(at, arn, "ec2")
	}
	return arn
}

// checkRole checks that a supplied role exists and trusts a service, also for more actions than sts:AssumeRole.
func (s *survey) checkRole(at, written, service string, more ...string) {
	if written == "" || !s.sound(at) {
		return
	}
	arn := s.account.IAMARN(written)
	who := parsePrincipal(arn)
	if who.account != s.account.ID {
		s.fail(rules.RoleUnusable, at, fmt.Sprintf("the role is in account %s, and a role cannot be passed to a service in %s.", who.account, s.account.ID),
			"use a role in this account.")
		return
	}
	role, err := s.aws.Role(who.name)
	if !s.checked(at, err) {
		return
	}
	if role == nil {
		s.fail(rules.RoleUnusable, at, fmt.Sprintf("account %s has no role %q.", who.account, who.name), "create it first, or remove this key to get a role of ours.")
		return
	}
	for _, action := range append([]string{"sts:AssumeRole"}, more...) {
		if !trusts(role.TrustPolicy, service, action) {
			s.fail(rules.RoleUnusable, at, fmt.Sprintf("the role %q does not let %s call %s.", who.name, s.account.ServicePrincipal(service), action),
				"add that to its trust policy.")
			return
		}
	}
}

// trusts reports whether a trust policy may allow a service an action. It errs toward yes.
func trusts(document, service, action string) bool {
	var policy struct {
		Statement oneOrMany[struct {
			Effect    string
			Principal struct{ Service oneOrMany[string] }
			Action    oneOrMany[string]
		}]
	}
	if json.Unmarshal([]byte(document), &policy) != nil {
		return true
	}
	for _, statement := range policy.Statement {
		namesService := slices.ContainsFunc(statement.Principal.Service, func(name string) bool { return strings.HasPrefix(name, service+".") })
		namesAction := len(statement.Action) == 0 || slices.ContainsFunc(statement.Action, func(pattern string) bool {
			stem, wild := strings.CutSuffix(strings.ToLower(pattern), "*")
			return strings.EqualFold(pattern, action) || (wild && strings.HasPrefix(strings.ToLower(action), stem))
		})
		if statement.Effect == "Allow" && namesService && namesAction {
			return true
		}
	}
	return false
}

// oneOrMany is a policy's list, which may be written as its only element.
type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '[' {
		return json.Unmarshal(data, (*[]T)(list))
	}
	*list = make([]T, 1)
	return json.Unmarshal(data, &(*list)[0])
}
