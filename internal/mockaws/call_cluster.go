package mockaws

import (
	"time"

	"github.com/keelson/keelson/internal/lookup"
)

var clusterFunctions = map[string]function{
	"eks/getClusters": func(a *Account, _ object) object { return object{"names": keys(a.Clusters)} },
	"eks/getCluster": func(a *Account, args object) object {
		return describe(a.Clusters[text(args, "name")], func(cluster *lookup.Cluster) object {
			return object{
				"arn": cluster.ARN, "status": cluster.Status, "version": cluster.Version, "endpoint": cluster.Endpoint,
				"roleArn": cluster.RoleARN, "tags": cluster.Tags,
				"certificateAuthorities": []object{{"data": cluster.CertificateAuthority}},
				"identities":             []object{{"oidcs": []object{{"issuer": cluster.OIDCIssuer}}}},
				"accessConfigs":          []object{{"authenticationMode": cluster.AuthenticationMode}},
				"computeConfigs":         []object{{"enabled": cluster.AutoMode, "nodeRoleArn": cluster.AutoModeRoleARN}},
				"remoteNetworkConfigs": []object{{
					"remoteNodeNetworks": []object{{"cidrs": cluster.RemoteNodeCIDRs}}, "remotePodNetworks": []object{{"cidrs": cluster.RemotePodCIDRs}},
				}},
				"kubernetesNetworkConfigs": []object{addressConfig(cluster)},
				"vpcConfig":                object{"vpcId": cluster.VPCID, "subnetIds": cluster.SubnetIDs, "clusterSecurityGroupId": cluster.SecurityGroupID},
			}
		})
	},
	"eks/getClusterVersions": func(a *Account, _ object) object {
		var offered []object
		for name, version := range a.Versions {
			offered = append(offered, object{
				"clusterVersion": name, "versionStatus": either(version.Extended, "EXTENDED_SUPPORT", "STANDARD_SUPPORT"),
				"endOfStandardSupportDate": version.StandardEnds.Format(time.RFC3339),
			})
		}
		return object{"clusterVersions": offered}
	},
	"eks/getNodeGroups": func(a *Account, _ object) object {
		return object{"names": matching(a.Groups, func(_ string, group *lookup.Group) bool { return group.Managed })}
	},
	"eks/getNodeGroup": func(a *Account, args object) object {
		name := text(args, "nodeGroupName")
		return describe(a.Groups[name], func(group *lookup.Group) object {
			return object{
				"nodeGroupName": name, "status": either(group.Leaving, "DELETING", either(group.Failed, "CREATE_FAILED", "ACTIVE")),
				"scalingConfigs": []object{{"minSize": group.Min, "maxSize": group.Max, "desiredSize": group.Desired}},
				"subnetIds":      group.SubnetIDs, "instanceTypes": group.InstanceTypes, "capacityType": either(group.Spot, "SPOT", "ON_DEMAND"),
				"launchTemplates": []object{{"id": group.TemplateID}}, "tags": group.Tags, "nodeRoleArn": group.RoleARN,
				"version": group.Version, "amiType": group.AMIType, "releaseVersion": group.Release,
				"resources": []object{{"autoscalingGroups": []object{{"name": group.AutoScalingGroup}}}},
			}
		})
	},
	"eks/getAddon": func(a *Account, args object) object {
		return describe(a.Addons[text(args, "addonName")], func(addon *lookup.Addon) object {
			return object{"addonVersion": addon.Version, "tags": addon.Tags}
		})
	},
	"eks/getAddonVersion": func(a *Account, args object) object {
		name := text(args, "addonName")
		version := a.addonVersion(name, text(args, "kubernetesVersion"))
		if _, set := a.AddonVersions[name]; !set && args["mostRecent"] == true {
			// Newer than any pin.
			version = "v9999.0.0-eksbuild.1"
		}
		return either(version != "", object{"version": version}, nil)
	},
	"eks/getAccessEntry": func(a *Account, args object) object {
		kind := a.AccessEntries[text(args, "principalArn")]
		return either(kind != "", object{"type": kind}, nil)
	},
}

func (a *Account) addonVersion(name, minor string) string {
	if version, set := a.AddonVersions[name]; set {
		return version
	}
	return "v" + minor + ".0-eksbuild.1"
}

func addressConfig(cluster *lookup.Cluster) object {
	return object{"ipFamily": cluster.IPFamily, either(cluster.IPFamily == "ipv6", "serviceIpv6Cidr", "serviceIpv4Cidr"): cluster.ServiceCIDR}
}
