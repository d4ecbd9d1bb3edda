package eks

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
)

type addon struct {
	tagged
	Name          string   `json:"addonName"`
	ARN           string   `json:"addonArn"`
	Cluster       string   `json:"clusterName"`
	Version       string   `json:"addonVersion"`
	Status        string   `json:"status"`
	Health        health   `json:"health"`
	CreatedAt     int64    `json:"createdAt"`
	ModifiedAt    int64    `json:"modifiedAt"`
	Role          string   `json:"serviceAccountRoleArn,omitempty"`
	Values        string   `json:"configurationValues,omitempty"`
	PodIdentities []string `json:"podIdentityAssociations,omitempty"`
}

// addonInput is the input of both create and update. What is nil stays as it is.
type addonInput struct {
	tagged
	AddonName, AddonVersion                    string
	ServiceAccountRoleARN, ConfigurationValues *string
	PodIdentityAssociations                    []*podIdentity
}

func (s *Service) createAddon(c *cluster, r *request) (reply, error) {
	var in addonInput
	if err := first(r.decode(&in), in.checkTags()); err != nil {
		return nil, err
	}
	kind, known := addonKinds[in.AddonName]
	if !known {
		return nil, invalid("Addon %s specified is not supported in %s kubernetes version", in.AddonName, c.Version)
	}
	if c.addons[in.AddonName] != nil {
		return nil, inUse("Addon already exists.")
	}
	a := &addon{
		tagged: in.tagged, Name: in.AddonName, Cluster: c.Name, Version: kind.defaultVersion(c.Version), CreatedAt: now(), Status: "CREATING",
		ARN: s.Account.ARN("eks", path.Join("addon", c.Name, in.AddonName, awsapi.UUID())),
	}
	if err := s.configureAddon(c, a, in, r); err != nil {
		return nil, err
	}
	c.addons[a.Name] = a
	return reply{"addon": a}, s.reconcile()
}

func (s *Service) updateAddon(c *cluster, a *addon, r *request) (reply, error) {
	var in addonInput
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	if err := s.configureAddon(c, a, in, r); err != nil {
		return nil, err
	}
	return c.finished("AddonUpdate", a.Name), s.reconcile()
}

// configureAddon checks the input, then applies it to the add-on and to the cluster.
func (s *Service) configureAddon(c *cluster, a *addon, in addonInput, r *request) error {
	kind, next := addonKinds[a.Name], *a
	next.Version, next.ModifiedAt = cmp.Or(in.AddonVersion, a.Version), now()
	next.Role, next.Values = *cmp.Or(in.ServiceAccountRoleARN, &a.Role), *cmp.Or(in.ConfigurationValues, &a.Values)
	if in.AddonVersion != "" && !slices.Contains(kind.offered(c.Version), in.AddonVersion) {
		return invalid("Addon version specified is not supported")
	}
	values, err := kind.readValues(next.Values)
	if err != nil {
		return err
	}
	for _, p := range in.PodIdentityAssociations {
		if !slices.Contains(kind.serviceAccounts, p.ServiceAccount) {
			return invalid("Service account %s in pod identity configuration is not supported for addon %s", p.ServiceAccount, a.Name)
		}
		p.Namespace, p.Owner = kind.namespace, a.ARN
		if err := s.checkPodIdentity(c, p); err != nil {
			return err
		}
	}
	if err := s.deployAddon(r.ctx, c, &next, values); err != nil {
		return err
	}
	if in.PodIdentityAssociations != nil {
		c.dropPodIdentitiesOf(a)
		next.PodIdentities = nil
		for _, p := range in.PodIdentityAssociations {
			s.addPodIdentity(c, p)
			next.PodIdentities = append(next.PodIdentities, p.ARN)
		}
	}
	*a = next
	return nil
}

func (c *cluster) dropPodIdentitiesOf(a *addon) {
	maps.DeleteFunc(c.podIdentities, func(_ string, p *podIdentity) bool { return p.Owner == a.ARN })
}

func (s *Service) listAddons(c *cluster, r *request) (reply, error) {
	return page(s, r.query, "addons", names(c.addons))
}

func (s *Service) describeAddon(c *cluster, a *addon, r *request) (reply, error) {
	placed, err := c.addonPlaced(r.ctx, a)
	a.Status, a.Health = active, health{}
	if !placed {
		a.Status = "DEGRADED"
		a.Health.Issues = []issue{{
			Code: "InsufficientNumberOfReplicas", Message: "The add-on is unhealthy because it doesn't have the desired number of replicas.",
		}}
	}
	return reply{"addon": a}, err
}

func (s *Service) deleteAddon(c *cluster, a *addon, r *request) (reply, error) {
	a.Status = "DELETING"
	delete(c.addons, a.Name)
	c.dropPodIdentitiesOf(a)
	if r.query.Get("preserve") == "true" {
		c.selfManagedAddons = c.selfManagedAddons || a.Name == "vpc-cni"
		return reply{"addon": a}, nil
	}
	return reply{"addon": a}, c.undeployAddon(r.ctx, a)
}
