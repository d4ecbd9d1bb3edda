package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

// joinExisting completes the config from a cluster that the stack does not own, and checks it again.
func (s *survey) joinExisting(live *lookup.Cluster) bool {
	name := s.stack.Cluster.Name
	if live == nil {
		fix := "check the name and `aws:region`, or remove `existing` to build the cluster."
		if others, _ := s.aws.ClusterNames(); len(others) > 0 {
			fix += " The region has " + words(others) + "."
		}
		s.stop(rules.ClusterNotFound, "cluster.name", fmt.Sprintf("there is no cluster named %q in %s.", name, s.account.Region), fix)
		return false
	}
	if live.Status != "ACTIVE" && live.Status != "UPDATING" {
		s.stop(rules.ClusterUnsuited, "cluster.name", fmt.Sprintf("the cluster %q is %s.", name, live.Status), "run again when it is ACTIVE.")
		return false
	}
	if s.ours(live.Tags) {
		s.fail(rules.ClusterDisowned, "cluster.existing",
			"this stack made the cluster, so with `existing` it would delete it.",
			"remove `existing`. To add to the cluster from elsewhere, use a second stack.")
	}
	written := &s.loaded.Stack.Cluster
	if written.Version != "" && string(written.Version) != live.Version {
		s.fail(rules.ClusterUnsuited, "cluster.version",
			fmt.Sprintf("the cluster is at %s, and this stack cannot upgrade a cluster that it does not own.", live.Version),
			"remove `version`, and the stack follows the cluster.")
	}
	s.cluster = live
	written.Version, written.IPFamily = config.Version(live.Version), config.IPFamily(live.IPFamily)
	s.checkOffline()
	return true
}

// describeExisting checks that an existing cluster can take what the stack adds. It is nil for the stack's own.
func (s *survey) describeExisting() *facts.ExistingCluster {
	var providerARN string
	together(func() { providerARN = s.foreignOIDCProvider() }, s.checkIdentityAgent)
	if !s.stack.Cluster.Existing {
		return nil
	}
	live := s.cluster
	if live.AuthenticationMode == "CONFIG_MAP" && s.makesAccessEntries() {
		s.fail(rules.ClusterUnsuited, "cluster.existing", "the cluster reads only the aws-auth ConfigMap, and this stack needs access entries.",
			"run `aws eks update-cluster-config --name "+live.Name+" --access-config authenticationMode=API_AND_CONFIG_MAP`. The ConfigMap goes on working.")
	}
	return &facts.ExistingCluster{
		ARN: live.ARN, Endpoint: live.Endpoint, CertificateAuthority: live.CertificateAuthority, Version: live.Version,
		ServiceCIDR: live.ServiceCIDR, OIDCIssuer: live.OIDCIssuer, SecurityGroupID: live.SecurityGroupID, OIDCProviderARN: providerARN,
	}
}

// foreignOIDCProvider gives the issuer's IAM provider, if the stack needs one and someone else has made it.
func (s *survey) foreignOIDCProvider() string {
	if s.cluster == nil || s.cluster.OIDCIssuer == "" || !s.stack.NeedsIRSA() {
		return ""
	}
	arn := s.account.IAMARN("oidc-provider/" + strings.TrimPrefix(s.cluster.OIDCIssuer, "https://"))
	provider, err := s.aws.OIDCProvider(arn)
	if !s.answered("cluster.name", s.stack.Cluster.Existing, err) || provider == nil || s.ours(provider.Tags) {
		return ""
	}
	if !s.stack.Cluster.Existing {
		s.fail(rules.OIDCProviderExists, "identities",
			"IRSA needs an OIDC provider for the cluster, and IAM has one that is not this stack's: "+arn+".",
			"delete it just before `pulumi up`, which makes it again under the same ARN.")
	}
	return arn
}

// checkIdentityAgent makes sure that an existing cluster can hand out the credentials of pod identity.
func (s *survey) checkIdentityAgent() {
	if !s.stack.Cluster.Existing || s.cluster.AutoMode || config.On(s.stack.Addons[catalog.PodIdentityAgent].Enabled) {
		return
	}
	users := s.workloads()
	i := slices.IndexFunc(users, func(w workload) bool { return w.NeedsRole && w.via == config.PodIdentity })
	if i < 0 {
		return
	}
	if agent, err := s.aws.Addon(s.cluster.Name, catalog.PodIdentityAgent); s.checked(users[i].at, err) && agent == nil {
		s.fail(rules.ClusterUnsuited, users[i].at,
			"the cluster has no "+catalog.PodIdentityAgent+" add-on, so these pods would get no AWS credentials.",
			"add `"+catalog.PodIdentityAgent+": {}` to `addons`, or set `via: irsa`.")
	}
}
