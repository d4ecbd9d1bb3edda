package eks

import (
	"cmp"
	"path"
	"regexp"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
)

var (
	namespaceName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`)
	accountName   = regexp.MustCompile(`^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$`)
)

type podIdentitySummary struct {
	Cluster        string `json:"clusterName"`
	Namespace      string `json:"namespace"`
	ServiceAccount string `json:"serviceAccount"`
	ID             string `json:"associationId"`
	ARN            string `json:"associationArn"`
	// Owner is the ARN of the add-on that made the association, if one did.
	Owner string `json:"ownerArn,omitempty"`
}

type podIdentity struct {
	tagged
	podIdentitySummary
	Role       string `json:"roleArn"`
	CreatedAt  int64  `json:"createdAt"`
	ModifiedAt int64  `json:"modifiedAt"`
}

func (c *cluster) podIdentityOf(namespace, serviceAccount string) *podIdentity {
	for _, p := range c.podIdentities {
		if p.Namespace == namespace && p.ServiceAccount == serviceAccount {
			return p
		}
	}
	return nil
}

func (s *Service) checkPodIdentity(c *cluster, p *podIdentity) error {
	if !namespaceName.MatchString(p.Namespace) || !accountName.MatchString(p.ServiceAccount) {
		return invalid("The namespace %q or the service account %q is not a valid name.", p.Namespace, p.ServiceAccount)
	}
	if other := c.podIdentityOf(p.Namespace, p.ServiceAccount); other != nil && (p.Owner == "" || other.Owner != p.Owner) {
		return inUse("Association already exists: %s", other.ID)
	}
	return first(p.checkTags(), s.checkPodRole(c, p, p.Role))
}

// checkPodRole judges a trust policy with the session tags that the pods would bring.
func (s *Service) checkPodRole(c *cluster, p *podIdentity, role string) error {
	return s.checkRole(role, "pods.eks.amazonaws.com", map[string]string{
		"aws:sourcearn": c.ARN, "aws:sourceaccount": s.Account.Account,
		"aws:requesttag/eks-cluster-arn": c.ARN, "aws:requesttag/eks-cluster-name": c.Name,
		"aws:requesttag/kubernetes-namespace": p.Namespace, "aws:requesttag/kubernetes-service-account": p.ServiceAccount,
	}, "sts:TagSession")
}

func (s *Service) addPodIdentity(c *cluster, p *podIdentity) {
	p.Cluster, p.ID, p.CreatedAt, p.ModifiedAt = c.Name, "a-"+awsapi.Hex(17), now(), now()
	p.ARN = s.Account.ARN("eks", path.Join("podidentityassociation", c.Name, p.ID))
	c.podIdentities[p.ID] = p
}

func (s *Service) createPodIdentity(c *cluster, r *request) (reply, error) {
	p := &podIdentity{}
	if err := first(r.decode(p), s.checkPodIdentity(c, p)); err != nil {
		return nil, err
	}
	s.addPodIdentity(c, p)
	return reply{"association": p}, s.reconcile()
}

func (s *Service) listPodIdentities(c *cluster, r *request) (reply, error) {
	var found []podIdentitySummary
	for _, id := range names(c.podIdentities) {
		p := c.podIdentities[id]
		if cmp.Or(r.query.Get("namespace"), p.Namespace) == p.Namespace && cmp.Or(r.query.Get("serviceAccount"), p.ServiceAccount) == p.ServiceAccount {
			found = append(found, p.podIdentitySummary)
		}
	}
	return page(s, r.query, "associations", found)
}

func (s *Service) describePodIdentity(_ *cluster, p *podIdentity, _ *request) (reply, error) {
	return reply{"association": p}, nil
}

func (s *Service) updatePodIdentity(c *cluster, p *podIdentity, r *request) (reply, error) {
	in := struct{ RoleARN string }{p.Role}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	if err := s.checkPodRole(c, p, in.RoleARN); err != nil {
		return nil, err
	}
	p.Role, p.ModifiedAt = in.RoleARN, now()
	return reply{"association": p}, nil
}

func (s *Service) deletePodIdentity(c *cluster, p *podIdentity, _ *request) (reply, error) {
	delete(c.podIdentities, p.ID)
	return reply{"association": p}, nil
}
