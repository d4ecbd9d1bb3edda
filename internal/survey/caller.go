package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

const (
	deployersPath = "access.deployers"
	// tunnelVariable is set by `keelson tunnel`, to the cluster's name.
	tunnelVariable = "KEELSON_TUNNEL"
)

// checkCaller makes sure that whoever runs Pulumi can get the token that charts are installed with.
func (s *survey) checkCaller() {
	if !s.stack.UsesKubernetes() || !s.sound("access") || !s.checkTokenCredentials() {
		return
	}
	caller, _ := s.aws.Caller()
	who := parsePrincipal(caller.ARN)
	reason, certain := s.whyNotAdmin(who)
	if reason == "" {
		return
	}
	message := fmt.Sprintf("charts are installed as the admin role, which %s cannot assume: %s.", caller.ARN, reason)
	fix := "run as an IAM role or user."
	if who.kind == "role" || who.kind == "user" {
		resource := who.kind + "/" + who.name
		if found, _ := s.readPrincipal(who); found != nil {
			resource = found.ARN[strings.LastIndex(found.ARN, ":")+1:]
		}
		fix = "add " + resource + " to `access.deployers`, or run `pulumi up` as one of them."
	}
	if s.preview {
		// Advice to add the caller would make an admin of a role that only previews pull requests.
		message += " A preview does not need it."
		fix = "nothing, if this identity only previews. Whoever runs `pulumi up` must be in `access.deployers`."
	}
	s.failIf(certain && !s.preview, rules.CallerNotAdmin, deployersPath, message, fix)
}

// whyNotAdmin says why the caller cannot assume the admin role. It is "" if it can, or if there is no telling.
func (s *survey) whyNotAdmin(who principal) (reason string, certain bool) {
	if who.kind != "role" && who.kind != "user" {
		return "only a role or user can assume a role", true
	}
	trustsAccount := len(s.stack.Access.Admins) == 0
	for _, written := range slices.Concat(s.stack.Access.Admins, s.stack.Access.Deployers) {
		trusted := parsePrincipal(s.account.IAMARN(written))
		if trusted.account == who.account && trusted.kind == who.kind && strings.EqualFold(trusted.name, who.name) {
			// In one account, a trust policy that names a principal needs no policy on the other side.
			return "", true
		}
		trustsAccount = trustsAccount || (trusted.account == who.account && trusted.kind == "root")
	}
	if !trustsAccount {
		return "it is in neither `admins` nor `deployers`", true
	}
	if s.policiesAllowAdmin(who) {
		return "", true
	}
	if !s.simulatorReliable(who) {
		return "IAM's simulator says so, though it also denies a call that has just succeeded, and may be wrong", false
	}
	return "its policies do not allow sts:AssumeRole on that role", true
}

// simulatorReliable tries the simulator on a call that the caller has made. Under a service control policy
// with conditions, it denies everything.
func (s *survey) simulatorReliable(who principal) bool {
	if _, err := s.aws.ClusterNames(); err != nil {
		return false
	}
	self, _ := s.readPrincipal(who)
	decision, err := s.aws.Simulate(self.ARN, "eks:ListClusters")
	return s.checked(deployersPath, err) && decision == lookup.Allowed
}

func (s *survey) policiesAllowAdmin(who principal) bool {
	var (
		self  *lookup.Principal
		roles []string
		errs  [2]error
	)
	prefix := names.Prefix(names.RolePrefixLimit, s.stack.Cluster.Name, "admin")
	together(func() { self, errs[0] = s.readPrincipal(who) }, func() {
		if s.cluster != nil {
			roles, errs[1] = s.aws.RoleARNs(prefix)
		}
	})
	if !s.checked(deployersPath, errs[0]) || !s.checked(deployersPath, errs[1]) || self == nil {
		return true
	}
	if len(roles) == 0 {
		// The role is yet to be made, so only a policy with a wildcard can cover it.
		roles = []string{s.account.IAMARN("role/" + prefix + strings.Repeat("0", 26))}
	}
	return slices.ContainsFunc(roles, func(role string) bool {
		decision, err := s.aws.Simulate(self.ARN, "sts:AssumeRole", role)
		return !s.checked(deployersPath, err) || decision == lookup.Allowed || decision == lookup.Undecided
	})
}

// checkTokenCredentials reports whether the token command runs as the provider does. It sees only the environment.
func (s *survey) checkTokenCredentials() bool {
	provider := s.stack.AWS
	switch {
	case provider.AssumeRoleARN != "":
		s.warn(rules.TokenCredentials, "aws:assumeRole",
			"the command that gets the charts' token does not see `aws:assumeRole`. It assumes the admin role with the shell's own credentials.",
			"add that identity to `access.deployers`, or put the role in an AWS profile and export AWS_PROFILE.")
	case provider.Profile != "" && s.Getenv("AWS_PROFILE") != provider.Profile:
		s.warn(rules.TokenCredentials, "aws:profile",
			"the command that gets the charts' token does not see `aws:profile`, so it may run as someone else.",
			fmt.Sprintf("run `export AWS_PROFILE=%q` before `pulumi up`.", provider.Profile))
	default:
		return true
	}
	return false
}

// checkReach warns before a long build whose charts could then not be installed.
func (s *survey) checkReach() {
	endpoint := s.stack.Cluster.Endpoint
	open := len(endpoint.PublicCIDRs)+len(endpoint.AllowFrom) > 0 || endpoint.ProxyURL != "" || s.Getenv(tunnelVariable) != ""
	// An existing cluster's rules are its owner's.
	if open || s.stack.Cluster.Existing || !s.stack.UsesKubernetes() {
		return
	}
	s.warn(rules.EndpointUnreachable, "cluster.endpoint",
		"charts are on, but nothing outside the VPC can reach the Kubernetes API, so `pulumi up` can install them only from inside it.",
		"run it through `keelson tunnel`, or set `allowFrom`, `publicCidrs` or `proxyUrl`.")
}
