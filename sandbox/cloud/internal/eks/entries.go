package eks

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
)

const standardEntry = "STANDARD"

var (
	principalARN     = regexp.MustCompile(`^arn:([a-z-]+):iam::(\d{12}):(root|(?:role|user)/.+)$`)
	reservedPrefixes = []string{"system:", "eks:", "aws:", "amazon:", "iam:"}
	// nodeUsers are the user names of the entry types for nodes.
	nodeUsers = map[string]string{
		"EC2_LINUX": "system:node:{{EC2PrivateDNSName}}", "EC2_WINDOWS": "system:node:{{EC2PrivateDNSName}}",
		"FARGATE_LINUX": "system:node:{{SessionName}}", "HYBRID_LINUX": "system:node:{{SessionName}}", "EC2": "system:node:{{SessionName}}",
	}
)

type entry struct {
	tagged
	Cluster    string   `json:"clusterName"`
	Principal  string   `json:"principalArn"`
	Type       string   `json:"type"`
	Username   string   `json:"username"`
	Groups     []string `json:"kubernetesGroups"`
	ARN        string   `json:"accessEntryArn"`
	CreatedAt  int64    `json:"createdAt"`
	ModifiedAt int64    `json:"modifiedAt"`

	// principalID ties the entry to one incarnation of its principal, when that is known.
	principalID string
	policies    map[string]associatedPolicy
}

func (s *Service) addEntry(c *cluster, e *entry) {
	parts := principalARN.FindStringSubmatch(e.Principal)
	kind, _, _ := strings.Cut(parts[3], "/")
	e.Cluster, e.CreatedAt, e.ModifiedAt, e.policies = c.Name, now(), now(), map[string]associatedPolicy{}
	e.ARN = s.Account.ARN("eks", path.Join("access-entry", c.Name, kind, parts[2], path.Base(parts[3]), awsapi.UUID()))
	_ = e.checkTags()
	switch {
	case e.Type != standardEntry:
		e.Username, e.Groups = nodeUsers[e.Type], []string{"system:nodes"}
	case e.Username == "" && kind == "role":
		e.Username = fmt.Sprintf("arn:%s:sts::%s:assumed-role/%s/{{SessionName}}", parts[1], parts[2], path.Base(parts[3]))
	case e.Username == "":
		e.Username = e.Principal
	}
	c.entries[e.Principal] = e
}

// addAutomaticEntry makes the entry that EKS gives a role of its own compute, unless the role has one.
func (s *Service) addAutomaticEntry(c *cluster, role, entryType string) {
	if c.entries[role] == nil {
		s.addEntry(c, &entry{Principal: role, Type: entryType})
	}
}

// dropAutomaticEntry removes a role's entry along with the last group or profile that uses the role.
func (c *cluster) dropAutomaticEntry(role string) {
	for _, g := range c.groups {
		if g.Role == role {
			return
		}
	}
	for _, p := range c.profiles {
		if p.Role == role {
			return
		}
	}
	delete(c.entries, role)
}

func (s *Service) addFirstEntries(c *cluster, r *request) {
	s.addAutomaticEntry(c, s.Account.ARN("iam", "role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"), standardEntry)
	s.addAutoModeEntry(c)
	if c.Access.CreatorAdmin == nil || *c.Access.CreatorAdmin {
		s.addAutomaticEntry(c, r.caller.PrincipalARN, standardEntry)
		c.entries[r.caller.PrincipalARN].associate(s.policyARN("AmazonEKSClusterAdminPolicy"), accessScope{Type: "cluster"})
	}
	// EKS never reports the flag back.
	c.Access.CreatorAdmin = nil
}

func (c *cluster) checkHasEntries() error {
	if c.Access.Mode == "CONFIG_MAP" {
		return invalidRequest("The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.")
	}
	return nil
}

func (s *Service) createEntry(c *cluster, r *request) (reply, error) {
	e := &entry{}
	if err := first(c.checkHasEntries(), r.decode(e), e.checkTags()); err != nil {
		return nil, err
	}
	e.Type = cmp.Or(e.Type, standardEntry)
	if err := first(s.checkPrincipal(e), checkIdentity(e.Type, e.Username, e.Groups)); err != nil {
		return nil, err
	}
	if c.entries[e.Principal] != nil {
		return nil, inUse("The specified access entry resource is already in use on this cluster.")
	}
	s.addEntry(c, e)
	return reply{"accessEntry": e}, s.reconcile()
}

func (s *Service) checkPrincipal(e *entry) error {
	parts := principalARN.FindStringSubmatch(e.Principal)
	if parts == nil || parts[1] != s.Account.Partition() {
		return invalid("The principalArn parameter format is not valid")
	}
	if strings.HasPrefix(parts[3], "role/aws-service-role/") {
		return invalid("The caller is not allowed to modify access entries with a principalArn value of a Service Linked Role")
	}
	ours := parts[2] == s.Account.Account
	if e.Type != standardEntry && (nodeUsers[e.Type] == "" || !ours || !strings.HasPrefix(parts[3], "role/")) {
		return invalid("An access entry of type %s needs a known type and an IAM role in the cluster's account.", e.Type)
	}
	if !ours || parts[3] == "root" {
		return nil
	}
	principal, err := s.Account.Principal(e.Principal)
	if err != nil {
		return err
	}
	if principal == nil {
		return invalid("The specified principalArn is invalid: invalid principal.")
	}
	e.principalID = principal.ID
	return nil
}

func checkIdentity(entryType, username string, groups []string) error {
	if entryType != standardEntry && (username != "" || len(groups) > 0) {
		return invalid("The username and kubernetesGroups can only be set on access entries of type STANDARD.")
	}
	if slices.ContainsFunc(reservedPrefixes, func(prefix string) bool { return strings.HasPrefix(username, prefix) }) {
		return invalid("The username must not begin with any of %v", reservedPrefixes)
	}
	if before, _, found := strings.Cut(username, "{{SessionName"); found && !strings.Contains(before, ":") {
		return invalid("The username must have a colon before {{SessionName}}.")
	}
	for _, name := range groups {
		if strings.HasPrefix(name, "system:") {
			return invalid("The kubernetes group name %s is invalid, it cannot start with system:", name)
		}
	}
	return nil
}

func (s *Service) listEntries(c *cluster, r *request) (reply, error) {
	if err := c.checkHasEntries(); err != nil {
		return nil, err
	}
	wanted := r.query.Get("associatedPolicyArn")
	return page(s, r.query, "accessEntries", slices.DeleteFunc(names(c.entries), func(principal string) bool {
		_, associated := c.entries[principal].policies[wanted]
		return wanted != "" && !associated
	}))
}

func (s *Service) describeEntry(c *cluster, e *entry, _ *request) (reply, error) {
	return reply{"accessEntry": e}, c.checkHasEntries()
}

func (s *Service) updateEntry(_ *cluster, e *entry, r *request) (reply, error) {
	var in entry
	if err := first(r.decode(&in), checkIdentity(e.Type, in.Username, in.Groups)); err != nil {
		return nil, err
	}
	e.Username, e.ModifiedAt = cmp.Or(in.Username, e.Username), now()
	if e.Type == standardEntry {
		e.Groups = in.Groups
	}
	return reply{"accessEntry": e}, nil
}

func (s *Service) deleteEntry(c *cluster, e *entry, _ *request) (reply, error) {
	delete(c.entries, e.Principal)
	return reply{}, s.reconcile()
}
