package eks

import (
	"fmt"
	"path"
	"slices"
)

var accessPolicies = []string{
	"AmazonEKSAdminPolicy", "AmazonEKSAdminViewPolicy", "AmazonEKSAutoNodePolicy", "AmazonEKSClusterAdminPolicy",
	"AmazonEKSEditPolicy", "AmazonEKSHybridPolicy", "AmazonEKSSecretReaderPolicy", "AmazonEKSViewPolicy", "AmazonEMRJobPolicy",
}

type accessScope struct {
	Type       string   `json:"type"`
	Namespaces []string `json:"namespaces"`
}

type associatedPolicy struct {
	ARN          string      `json:"policyArn"`
	Scope        accessScope `json:"accessScope"`
	AssociatedAt int64       `json:"associatedAt"`
	ModifiedAt   int64       `json:"modifiedAt"`
}

func (s *Service) policyARN(name string) string {
	return fmt.Sprintf("arn:%s:eks::aws:cluster-access-policy/%s", s.Account.Partition(), name)
}

// associate replaces the scope of a policy that the entry has already.
func (e *entry) associate(arn string, scope accessScope) {
	e.policies[arn] = associatedPolicy{arn, scope, now(), now()}
}

func (s *Service) associatePolicy(c *cluster, e *entry, r *request) (reply, error) {
	var in associatedPolicy
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	switch name := path.Base(in.ARN); {
	case in.ARN != s.policyARN(name) || !slices.Contains(accessPolicies, name):
		return nil, notFound("The specified policyArn could not be found.")
	case e.Type != standardEntry && e.Type != "EC2":
		return nil, invalid("This operation can only be performed on Access Entries with a type of \"STANDARD\".")
	case in.Scope.Type != "cluster" && in.Scope.Type != "namespace", (in.Scope.Type == "namespace") != (len(in.Scope.Namespaces) > 0):
		return nil, invalid("The access scope must be cluster, with no namespaces, or namespace, with at least one.")
	}
	e.associate(in.ARN, in.Scope)
	return reply{"clusterName": c.Name, "principalArn": e.Principal, "associatedAccessPolicy": e.policies[in.ARN]}, nil
}

func (s *Service) listAssociatedPolicies(_ *cluster, e *entry, r *request) (reply, error) {
	var all []associatedPolicy
	for _, arn := range names(e.policies) {
		all = append(all, e.policies[arn])
	}
	return page(s, r.query, "associatedAccessPolicies", all)
}

func (s *Service) disassociatePolicy(_ *cluster, e *entry, r *request) (reply, error) {
	if _, associated := e.policies[r.path["policyArn"]]; !associated {
		return nil, notFound("The specified policyArn is not associated with the access entry.")
	}
	delete(e.policies, r.path["policyArn"])
	return reply{}, nil
}

func (s *Service) listAccessPolicies(r *request) (reply, error) {
	var all []reply
	for _, name := range accessPolicies {
		all = append(all, reply{"name": name, "arn": s.policyARN(name)})
	}
	return page(s, r.query, "accessPolicies", all)
}
