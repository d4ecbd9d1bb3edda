package eks

import (
	"net/http"
	"net/url"
	"strings"
)

type (
	handler        func(*Service, *request) (reply, error)
	clusterHandler func(*Service, *cluster, *request) (reply, error)
)

// Route is a recognised call.
type Route struct {
	Action string
	// Params are the values in the path. The cluster's is always "name".
	Params map[string]string
	handle handler
}

const (
	clusterPath  = " /clusters/{name}"
	groupPath    = clusterPath + "/node-groups/{nodegroupName}"
	profilePath  = clusterPath + "/fargate-profiles/{fargateProfileName}"
	entryPath    = clusterPath + "/access-entries/{principalArn}"
	addonPath    = clusterPath + "/addons/{addonName}"
	podPath      = clusterPath + "/pod-identity-associations/{associationId}"
	providerPath = clusterPath + "/identity-provider-configs"
)

var routes = []struct {
	action, pattern string
	handle          handler
}{
	{"CreateCluster", "POST /clusters", (*Service).createCluster},
	{"ListClusters", "GET /clusters", (*Service).listClusters},
	{"DescribeCluster", "GET" + clusterPath, in((*Service).describeCluster)},
	{"DeleteCluster", "DELETE" + clusterPath, in((*Service).deleteCluster)},
	{"UpdateClusterVersion", "POST" + clusterPath + "/updates", inActive((*Service).updateClusterVersion)},
	{"UpdateClusterConfig", "POST" + clusterPath + "/update-config", inActive((*Service).updateClusterConfig)},
	{"AssociateEncryptionConfig", "POST" + clusterPath + "/encryption-config/associate", inActive((*Service).associateEncryption)},
	{"ListUpdates", "GET" + clusterPath + "/updates", in((*Service).listUpdates)},
	{"DescribeUpdate", "GET" + clusterPath + "/updates/{updateId}", in((*Service).describeUpdate)},
	{"DescribeClusterVersions", "GET /cluster-versions", (*Service).describeClusterVersions},

	{"CreateNodegroup", "POST" + clusterPath + "/node-groups", inActive((*Service).createGroup)},
	{"ListNodegroups", "GET" + clusterPath + "/node-groups", in((*Service).listGroups)},
	{"DescribeNodegroup", "GET" + groupPath, inGroup((*Service).describeGroup)},
	{"DeleteNodegroup", "DELETE" + groupPath, inGroup((*Service).deleteGroup)},
	{"UpdateNodegroupConfig", "POST" + groupPath + "/update-config", inGroup((*Service).updateGroupConfig)},
	{"UpdateNodegroupVersion", "POST" + groupPath + "/update-version", inGroup((*Service).updateGroupVersion)},

	{"CreateFargateProfile", "POST" + clusterPath + "/fargate-profiles", inActive((*Service).createProfile)},
	{"ListFargateProfiles", "GET" + clusterPath + "/fargate-profiles", in((*Service).listProfiles)},
	{"DescribeFargateProfile", "GET" + profilePath, inProfile((*Service).describeProfile)},
	{"DeleteFargateProfile", "DELETE" + profilePath, inProfile((*Service).deleteProfile)},

	{"CreateAccessEntry", "POST" + clusterPath + "/access-entries", inActive((*Service).createEntry)},
	{"ListAccessEntries", "GET" + clusterPath + "/access-entries", in((*Service).listEntries)},
	{"DescribeAccessEntry", "GET" + entryPath, inEntry((*Service).describeEntry)},
	{"UpdateAccessEntry", "POST" + entryPath, inEntry((*Service).updateEntry)},
	{"DeleteAccessEntry", "DELETE" + entryPath, inEntry((*Service).deleteEntry)},
	{"AssociateAccessPolicy", "POST" + entryPath + "/access-policies", inEntry((*Service).associatePolicy)},
	{"ListAssociatedAccessPolicies", "GET" + entryPath + "/access-policies", inEntry((*Service).listAssociatedPolicies)},
	{"DisassociateAccessPolicy", "DELETE" + entryPath + "/access-policies/{policyArn}", inEntry((*Service).disassociatePolicy)},
	{"ListAccessPolicies", "GET /access-policies", (*Service).listAccessPolicies},

	{"CreateAddon", "POST" + clusterPath + "/addons", inActive((*Service).createAddon)},
	{"ListAddons", "GET" + clusterPath + "/addons", in((*Service).listAddons)},
	{"DescribeAddon", "GET" + addonPath, inAddon((*Service).describeAddon)},
	{"UpdateAddon", "POST" + addonPath + "/update", inAddon((*Service).updateAddon)},
	{"DeleteAddon", "DELETE" + addonPath, inAddon((*Service).deleteAddon)},
	{"DescribeAddonVersions", "GET /addons/supported-versions", (*Service).describeAddonVersions},

	{"CreatePodIdentityAssociation", "POST" + clusterPath + "/pod-identity-associations", inActive((*Service).createPodIdentity)},
	{"ListPodIdentityAssociations", "GET" + clusterPath + "/pod-identity-associations", in((*Service).listPodIdentities)},
	{"DescribePodIdentityAssociation", "GET" + podPath, inPodIdentity((*Service).describePodIdentity)},
	{"UpdatePodIdentityAssociation", "POST" + podPath, inPodIdentity((*Service).updatePodIdentity)},
	{"DeletePodIdentityAssociation", "DELETE" + podPath, inPodIdentity((*Service).deletePodIdentity)},

	{"AssociateIdentityProviderConfig", "POST" + providerPath + "/associate", inActive((*Service).associateProvider)},
	{"ListIdentityProviderConfigs", "GET" + providerPath, in((*Service).listProviders)},
	{"DescribeIdentityProviderConfig", "POST" + providerPath + "/describe", in((*Service).describeProvider)},
	{"DisassociateIdentityProviderConfig", "POST" + providerPath + "/disassociate", in((*Service).disassociateProvider)},

	{"ListInsights", "POST" + clusterPath + "/insights", in((*Service).listInsights)},
	{"DescribeInsight", "GET" + clusterPath + "/insights/{id}", in((*Service).describeInsight)},

	{"ListTagsForResource", "GET /tags/{resourceArn}", onTags(listTags)},
	{"TagResource", "POST /tags/{resourceArn}", onTags(addTags)},
	{"UntagResource", "DELETE /tags/{resourceArn}", onTags(removeTags)},
}

var (
	inGroup       = inChild("nodegroupName", "node group", func(c *cluster) map[string]*group { return c.groups })
	inProfile     = inChild("fargateProfileName", "Fargate profile", func(c *cluster) map[string]*profile { return c.profiles })
	inEntry       = inChild("principalArn", "access entry", func(c *cluster) map[string]*entry { return c.entries })
	inAddon       = inChild("addonName", "addon", func(c *cluster) map[string]*addon { return c.addons })
	inPodIdentity = inChild("associationId", "association", func(c *cluster) map[string]*podIdentity { return c.podIdentities })
)

// Match recognises a call by its method and path.
func Match(r *http.Request) Route {
	segments := strings.Split(r.Method+" "+r.URL.EscapedPath(), "/")
	for _, route := range routes {
		if params, ok := bind(strings.Split(route.pattern, "/"), segments); ok {
			return Route{route.action, params, route.handle}
		}
	}
	return Route{Action: r.Method + " " + r.URL.Path}
}

func bind(pattern, segments []string) (map[string]string, bool) {
	if len(pattern) != len(segments) {
		return nil, false
	}
	params := map[string]string{}
	for i, part := range pattern {
		if strings.HasPrefix(part, "{") {
			params[strings.Trim(part, "{}")], _ = url.PathUnescape(segments[i])
		} else if part != segments[i] {
			return nil, false
		}
	}
	return params, true
}

func in(handle clusterHandler) handler {
	return func(s *Service, r *request) (reply, error) {
		c := s.clusters[r.path["name"]]
		if c == nil {
			return nil, notFound("No cluster found for name: %s.", r.path["name"])
		}
		return handle(s, c, r)
	}
}

func inActive(handle clusterHandler) handler {
	return in(func(s *Service, c *cluster, r *request) (reply, error) {
		if c.Status != active {
			return nil, invalidRequest("Cluster '%s' is not in ACTIVE status", c.Name)
		}
		return handle(s, c, r)
	})
}

// inChild adapts handlers of one kind of thing in a cluster.
func inChild[Child any](param, kind string, children func(*cluster) map[string]*Child,
) func(func(*Service, *cluster, *Child, *request) (reply, error)) handler {
	return func(handle func(*Service, *cluster, *Child, *request) (reply, error)) handler {
		return in(func(s *Service, c *cluster, r *request) (reply, error) {
			child := children(c)[r.path[param]]
			if child == nil {
				return nil, notFound("No %s found for name: %s.", kind, r.path[param])
			}
			return handle(s, c, child, r)
		})
	}
}
