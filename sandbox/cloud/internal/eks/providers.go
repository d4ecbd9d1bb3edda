package eks

import (
	"net/url"
	"path"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
)

// provider is an external OIDC provider. It is only a record: the API server never contacts the issuer.
type provider struct {
	tagged
	Name           string            `json:"identityProviderConfigName"`
	ARN            string            `json:"identityProviderConfigArn"`
	Cluster        string            `json:"clusterName"`
	Issuer         string            `json:"issuerUrl"`
	ClientID       string            `json:"clientId"`
	UsernameClaim  string            `json:"usernameClaim,omitempty"`
	UsernamePrefix string            `json:"usernamePrefix,omitempty"`
	GroupsClaim    string            `json:"groupsClaim,omitempty"`
	GroupsPrefix   string            `json:"groupsPrefix,omitempty"`
	RequiredClaims map[string]string `json:"requiredClaims,omitempty"`
	Status         string            `json:"status"`
}

func (s *Service) associateProvider(c *cluster, r *request) (reply, error) {
	var in struct {
		tagged
		OIDC provider
	}
	if err := first(r.decode(&in), in.checkTags()); err != nil {
		return nil, err
	}
	p := &in.OIDC
	issuer, err := url.Parse(p.Issuer)
	switch {
	case c.provider != nil:
		return nil, inUse("Cluster %s already has an OIDC identity provider config.", c.Name)
	case err != nil || issuer.Scheme != "https" || issuer.Host == "" || issuer.RawQuery != "":
		return nil, invalid("The issuerUrl must begin with https:// and have no query parameters.")
	case p.Name == "" || p.ClientID == "":
		return nil, invalid("identityProviderConfigName and clientId are required.")
	case strings.Contains(p.UsernamePrefix, "system:") || strings.Contains(p.GroupsPrefix, "system:"):
		return nil, invalid("The prefixes cannot contain system:")
	}
	p.tagged, p.Cluster, p.Status = in.tagged, c.Name, active
	p.ARN = s.Account.ARN("eks", path.Join("identityproviderconfig", c.Name, "oidc", p.Name, awsapi.UUID()))
	c.provider = p
	return c.finished("AssociateIdentityProviderConfig", ""), nil
}

func (c *cluster) checkProviderNamed(r *request) error {
	var in struct{ IdentityProviderConfig struct{ Name string } }
	if err := r.decode(&in); err != nil {
		return err
	}
	if c.provider == nil || c.provider.Name != in.IdentityProviderConfig.Name {
		return notFound("No identity provider config found for name: %s", in.IdentityProviderConfig.Name)
	}
	return nil
}

func (s *Service) listProviders(c *cluster, r *request) (reply, error) {
	var all []reply
	if c.provider != nil {
		all = append(all, reply{"type": "oidc", "name": c.provider.Name})
	}
	return page(s, r.query, "identityProviderConfigs", all)
}

func (s *Service) describeProvider(c *cluster, r *request) (reply, error) {
	return reply{"identityProviderConfig": reply{"oidc": c.provider}}, c.checkProviderNamed(r)
}

func (s *Service) disassociateProvider(c *cluster, r *request) (reply, error) {
	if err := c.checkProviderNamed(r); err != nil {
		return nil, err
	}
	c.provider = nil
	return c.finished("DisassociateIdentityProviderConfig", ""), nil
}
