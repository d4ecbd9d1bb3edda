package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/arn"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
)

func (c *checker) checkAccess() {
	access := c.Access
	c.checkTrust("access.admins", access.Admins, access.Deployers)
	c.checkTrust("access.viewers", access.Viewers, nil)
	c.checkTrust("access.deployers", access.Deployers, nil)
	c.checkARN("access.permissionsBoundary", access.PermissionsBoundary, policyARN)
	if c.Cluster.Existing && len(access.Viewers) == 0 && c.known("access.viewers") {
		c.inapplicable("access", "an existing cluster gets a viewer role only if viewers are named", "list `viewers`, or remove it.", "viewersReadSecrets")
	}
	c.quota("access.entries", len(access.Entries), 3000, "access entries")

	// EKS or the stack makes an entry for each node role, and a principal can have only one.
	holders := map[string]path{}
	for key, group := range sorted(c.NodeGroups) {
		if at := path("nodeGroups").key(key); (group.Kind == Managed || On(group.AccessEntry)) && c.known(at+".kind", at+".roleArn") {
			holders[group.RoleARN] = at
		}
	}
	for key, entry := range sorted(access.Entries) {
		at := path("access.entries").key(key)
		c.checkEntry(at, entry)
		if holder, taken := holders[entry.PrincipalARN]; taken && entry.PrincipalARN != "" {
			c.fail(rules.DuplicatePrincipal, at+".principalArn", fmt.Sprintf("%q has an access entry already, through %s.", entry.PrincipalARN, holder),
				"keep one entry for each principal. An entry can have several policies.")
		}
		if c.known(at + ".principalArn") {
			holders[entry.PrincipalARN] = at
		}
	}
	if access.OIDC != nil && !c.Cluster.Existing {
		c.checkOIDC(*access.OIDC)
	}
}

func (c *checker) checkTrust(at path, principals, more []string) {
	c.each(at, principals, func(at path, principal string) { c.checkPrincipal(at, principal, false) })
	const limit, frame = 2048, 150
	size := frame
	for _, principal := range slices.Concat(principals, more) {
		if size += len(`"",`) + len(principal); !strings.HasPrefix(principal, "arn:") {
			size += len("arn:aws:iam::111122223333:")
		}
	}
	if size > limit && len(principals) > 0 {
		c.warn(rules.PolicySize, at, fmt.Sprintf("the role's trust policy would have about %d characters, and IAM's default quota is %d.", size, limit),
			"name fewer principals, or name none and hand out the exported assume-role policy.")
	}
}

var iamPrincipal = regexp.MustCompile(`^(role|user)/([!-~]+/)?[\w+=,.@-]{1,64}$`)

// checkPrincipal checks a principal of a trust policy or, more strictly, of an access entry.
func (c *checker) checkPrincipal(at path, principal string, forEntry bool) {
	resource := principal
	parsed, isARN := arn.Parse(principal)
	if isARN && len(parsed.Account) == 12 && parsed.Region == "" && (parsed.Service == "iam" || parsed.Service == "sts") {
		resource = parsed.Resource
		c.checkHome(at, parsed)
	}
	session := parsed.Service == "sts"
	switch {
	case strings.Contains(principal, "*"):
		c.fail(rules.Principal, at, fmt.Sprintf("a principal cannot have a wildcard, as %q does.", principal), "name each role or user.")
	case !forEntry && (resource == "root" || (session && strings.HasPrefix(resource, "assumed-role/") && strings.Count(resource, "/") == 2)):
	case session:
		c.fail(rules.Principal, at, fmt.Sprintf("%q is a session, not a role or a user.", principal),
			"use the role's own ARN, arn:PARTITION:iam::ACCOUNT:role/NAME, with its path if it has one.")
	case !iamPrincipal.MatchString(resource):
		c.fail(rules.Principal, at, fmt.Sprintf("%q is not a role or a user.", principal),
			"write role/NAME or user/NAME for this account, or a full IAM ARN. An IAM group cannot be a principal.")
	case strings.HasPrefix(resource, "role/AWSReservedSSO_"):
		c.fail(rules.Principal, at, fmt.Sprintf("the Identity Center role %q lacks its path.", principal),
			"copy its ARN from `aws iam get-role`; it has role/aws-reserved/sso.amazonaws.com/ in it.")
	case forEntry && strings.HasPrefix(resource, "role/aws-service-role/"):
		c.fail(rules.Principal, at, "a service-linked role cannot have an access entry.", "use a role of your own.")
	}
}

var reservedSubjects = []string{"system:", "eks:", "aws:", "amazon:", "iam:"}

func reservedPrefix(name string) string {
	for _, prefix := range reservedSubjects {
		if strings.HasPrefix(name, prefix) {
			return prefix
		}
	}
	return ""
}

func (c *checker) checkEntry(at path, entry AccessEntry) {
	if c.require(entry.PrincipalARN != "", at+".principalArn", "name the role or user.") {
		c.checkPrincipal(at+".principalArn", entry.PrincipalARN, true)
	}
	if entry.Type.ForNodes() {
		c.inapplicable(at, "EKS decides what a node's entry may do", "remove it, or remove `type`.", "policies", "groups", "username")
		if strings.HasPrefix(entry.PrincipalARN, "user/") || strings.Contains(entry.PrincipalARN, ":user/") {
			c.fail(rules.Principal, at+".principalArn", "a node's entry is for a role, not a user.", "name the nodes' role.")
		}
		return
	}
	c.checkAccessPolicies(at+".policies", entry.Policies)
	c.each(at+".groups", entry.Groups, func(at path, group string) {
		if prefix := reservedPrefix(group); prefix == "system:" {
			c.fail(rules.ReservedSubject, at, fmt.Sprintf("EKS refuses the group %q, as it starts with system:.", group),
				"use a policy such as {name: cluster-admin}, or a group of your own.")
		} else if prefix != "" {
			c.warn(rules.ReservedSubject, at, "EKS reserves the prefix "+prefix+" and may refuse this group.", "use a group of your own.")
		}
	})
	before, _, templated := strings.Cut(entry.Username, "{{SessionName")
	if prefix := reservedPrefix(entry.Username); prefix != "" {
		c.fail(rules.ReservedSubject, at+".username", "EKS refuses a user name that starts with "+prefix+".", "use another, or let EKS choose.")
	} else if templated && !strings.Contains(before, ":") {
		c.fail(rules.ReservedSubject, at+".username", "EKS wants a colon somewhere before the session's name.", "write it as in team:{{SessionName}}.")
	}
}

func (c *checker) checkAccessPolicies(list path, policies []AccessPolicy) {
	seen := map[string]bool{}
	for i, policy := range policies {
		at := list.index(i)
		c.each(at+".namespaces", policy.Namespaces, func(at path, namespace string) { c.checkNamespace(at, namespace, "*") })
		if !c.require(policy.Name != "", at+".name", "name the policy, as in {name: view}.") || !c.known(at+".name") {
			continue
		}
		parsed, ok := arn.Parse(policy.ARN("aws"))
		switch {
		case !ok || parsed.Service != "eks" || parsed.Account != "aws" || !strings.HasPrefix(parsed.Resource, "cluster-access-policy/"):
			choices := slices.Sorted(maps.Keys(accessPolicyNames))
			nearest, _ := spelling.Nearest(policy.Name, choices)
			c.fail(rules.AccessPolicy, at+".name", fmt.Sprintf("%q is not an EKS access policy.", policy.Name),
				fmt.Sprintf("use one of %s (the nearest is %s), or arn:PARTITION:eks::aws:cluster-access-policy/NAME.", joined(choices), nearest))
		case seen[parsed.Resource]:
			c.fail(rules.AccessPolicy, at+".name", fmt.Sprintf("an entry can have the policy %q only once.", policy.Name), "list all its namespaces in one item.")
		case strings.HasPrefix(policy.Name, "arn:"):
			c.checkHome(at+".name", parsed)
		}
		seen[parsed.Resource] = true
	}
}

func (c *checker) checkOIDC(oidc OIDC) {
	const at path = "access.oidc"
	c.require(oidc.IssuerURL != "", at+".issuerUrl", "add the provider's https URL.")
	c.require(oidc.ClientID != "", at+".clientId", "add the audience of its tokens.")
	if issuer, ok := c.parseURL(at+".issuerUrl", oidc.IssuerURL, "https"); ok &&
		(issuer.RawQuery != "" || issuer.Fragment != "" || issuer.User != nil || strings.Contains(issuer.Path, "/.well-known")) {
		c.fail(rules.InvalidFormat, at+".issuerUrl", "an issuer's URL has no login or query, and stops before /.well-known.",
			"copy the `iss` claim of one of its tokens.")
	}
	for key, prefix := range sorted(map[string]string{"usernamePrefix": oidc.UsernamePrefix, "groupsPrefix": oidc.GroupsPrefix}) {
		if prefix != "" && (strings.HasPrefix(prefix, "system:") || strings.HasPrefix("system:", prefix)) {
			c.fail(rules.ReservedSubject, at.key(key), "EKS refuses a prefix that could spell system:.", "use one such as oidc:.")
		}
	}
	if oidc.GroupsClaim == "" && c.known(at+".groupsClaim") {
		c.inapplicable(at, "no groups are read without groupsClaim", "set `groupsClaim`, or remove it.", "groupsPrefix")
	}
	for claim, value := range sorted(oidc.RequiredClaims) {
		if claim == "" || len(claim) > 63 || value == "" || len(value) > 253 {
			c.fail(rules.OutOfRange, (at + ".requiredClaims").key(claim), "EKS refuses a claim of this length.",
				"use a name of 1 to 63 characters and a value of 1 to 253.")
		}
	}
}
