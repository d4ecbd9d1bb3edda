package lookup

import (
	"cmp"
	"slices"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
)

// Cluster is a live EKS cluster. Its fixed values are in EKS's spelling.
type Cluster struct {
	Name                 string
	ARN                  string
	Status               string
	Version              string
	Endpoint             string
	CertificateAuthority string
	OIDCIssuer           string
	RoleARN              string
	AuthenticationMode   string
	IPFamily             string
	ServiceCIDR          string
	VPCID                string
	SubnetIDs            []string
	SecurityGroupID      string
	AutoMode             bool
	AutoModeRoleARN      string
	// RemoteNodeCIDRs and RemotePodCIDRs are the hybrid nodes' ranges, sorted.
	RemoteNodeCIDRs, RemotePodCIDRs []string
	Tags                            map[string]string
}

// ClusterNames returns the region's clusters, sorted.
func (c *Client) ClusterNames() ([]string, error) {
	return once(c, "eks:ListClusters", "the region's clusters", func() ([]string, error) {
		result, err := eks.GetClusters(c.ctx, c.options...)
		if err != nil {
			return nil, err
		}
		return sorted(result.Names), nil
	})
}

// Cluster returns a cluster by name.
func (c *Client) Cluster(name string) (*Cluster, error) {
	// The list says for certain that a cluster is missing. A role that may not list can still ask for its own.
	if names, err := c.ClusterNames(); err == nil && !slices.Contains(names, name) {
		return nil, nil
	}
	return find(c, "eks:DescribeCluster", "the cluster "+name, func() (*eks.LookupClusterResult, error) {
		return eks.LookupCluster(c.ctx, &eks.LookupClusterArgs{Name: name}, c.options...)
	}, func(result *eks.LookupClusterResult) Cluster {
		network, compute := first(result.KubernetesNetworkConfigs), first(result.ComputeConfigs)
		remote := first(result.RemoteNetworkConfigs)
		return Cluster{
			Name: name, ARN: result.Arn, Status: result.Status, Version: result.Version, Endpoint: result.Endpoint,
			CertificateAuthority: first(result.CertificateAuthorities).Data,
			OIDCIssuer:           first(first(result.Identities).Oidcs).Issuer,
			RoleARN:              result.RoleArn,
			AuthenticationMode:   cmp.Or(first(result.AccessConfigs).AuthenticationMode, "CONFIG_MAP"),
			IPFamily:             cmp.Or(network.IpFamily, "ipv4"),
			ServiceCIDR:          cmp.Or(network.ServiceIpv6Cidr, network.ServiceIpv4Cidr),
			VPCID:                result.VpcConfig.VpcId,
			SubnetIDs:            sorted(result.VpcConfig.SubnetIds),
			SecurityGroupID:      result.VpcConfig.ClusterSecurityGroupId,
			AutoMode:             compute.Enabled,
			AutoModeRoleARN:      compute.NodeRoleArn,
			RemoteNodeCIDRs:      sorted(first(remote.RemoteNodeNetworks).Cidrs),
			RemotePodCIDRs:       sorted(first(remote.RemotePodNetworks).Cidrs),
			Tags:                 result.Tags,
		}
	})
}

// ClusterVersion is a Kubernetes minor that EKS offers.
type ClusterVersion struct {
	// Extended is true once its standard support has ended.
	Extended bool
	// StandardEnds is zero when EKS gives no date.
	StandardEnds time.Time
}

// ClusterVersions returns the minors that the region offers.
func (c *Client) ClusterVersions() (map[string]ClusterVersion, error) {
	return once(c, "eks:DescribeClusterVersions", "the Kubernetes versions on offer", func() (map[string]ClusterVersion, error) {
		result, err := eks.GetClusterVersions(c.ctx, &eks.GetClusterVersionsArgs{}, c.options...)
		if err != nil {
			return nil, err
		}
		offered := map[string]ClusterVersion{}
		for _, version := range result.ClusterVersions {
			if version.VersionStatus != "UNSUPPORTED" {
				ends, _ := time.Parse(time.RFC3339, version.EndOfStandardSupportDate)
				offered[version.ClusterVersion] = ClusterVersion{Extended: version.VersionStatus == "EXTENDED_SUPPORT", StandardEnds: ends}
			}
		}
		return offered, nil
	})
}

// Addon is an installed EKS add-on.
type Addon struct {
	Version string
	Tags    map[string]string
}

// Addon returns an add-on of a cluster.
func (c *Client) Addon(cluster, name string) (*Addon, error) {
	return find(c, "eks:DescribeAddon", "the add-on "+name+" of "+cluster, func() (*eks.LookupAddonResult, error) {
		return eks.LookupAddon(c.ctx, &eks.LookupAddonArgs{ClusterName: cluster, AddonName: name}, c.options...)
	}, func(result *eks.LookupAddonResult) Addon {
		return Addon{Version: result.AddonVersion, Tags: result.Tags}
	})
}

// AddonVersion returns EKS's default version of an add-on for a minor, or its newest. It is "" if there is none.
func (c *Client) AddonVersion(name, minor string, newest bool) (string, error) {
	what := "the default version of "
	if newest {
		what = "the newest version of "
	}
	return orEmpty(find(c, "eks:DescribeAddonVersions", what+name+" for Kubernetes "+minor, func() (*eks.GetAddonVersionResult, error) {
		return eks.GetAddonVersion(c.ctx, &eks.GetAddonVersionArgs{AddonName: name, KubernetesVersion: minor, MostRecent: &newest}, c.options...)
	}, func(result *eks.GetAddonVersionResult) string { return result.Version }))
}

// AccessEntryType returns the type of a principal's entry in a cluster, or "" if it has none.
// The provider does not return an entry's tags.
func (c *Client) AccessEntryType(cluster, principalARN string) (string, error) {
	return orEmpty(find(c, "eks:DescribeAccessEntry", "the access entry of "+principalARN+" in "+cluster, func() (*eks.LookupAccessEntryResult, error) {
		return eks.LookupAccessEntry(c.ctx, &eks.LookupAccessEntryArgs{ClusterName: cluster, PrincipalArn: principalARN}, c.options...)
	}, func(result *eks.LookupAccessEntryResult) string { return result.Type }))
}

func orEmpty(value *string, err error) (string, error) {
	if value == nil {
		return "", err
	}
	return *value, err
}
