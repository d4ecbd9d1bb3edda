package addons

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/policy"
)

// values are what a known add-on needs in order to work here, with the user's laid over them.
func (args *Args) values() (values.Map, error) {
	ours := values.Map{}
	switch args.Name {
	case catalog.VPCCNI:
		tags, err := json.Marshal(values.ControllerTags(args.Scope.Tags))
		if err != nil {
			return nil, err
		}
		env := values.Map{"ADDITIONAL_ENI_TAGS": string(tags)}
		// In an IPv6 cluster EKS sets up the CNI itself.
		if args.PrefixDelegation && !args.IPv6 {
			env["ENABLE_PREFIX_DELEGATION"] = "true"
		}
		ours["env"] = env
		// The control plane reads these from the add-on's ConfigMap: Windows nodes do not run the CNI's pods.
		if args.Windows {
			ours["enableWindowsIpam"], ours["enableWindowsPrefixDelegation"] = "true", strconv.FormatBool(args.PrefixDelegation)
		}
	case catalog.PodIdentityAgent:
		// The usual agent takes the node's credentials from instance metadata.
		if args.HybridNodes {
			ours = values.At(true, "daemonsets", "hybrid", "create")
		}
	case catalog.CoreDNS:
		if args.OnFargate {
			ours = values.RestartOnUpgrade(args.KubernetesVersion)
			ours["computeType"] = "Fargate"
		}
		// Pods in AWS may have no route to a replica on a hybrid node. This replaces the add-on's own affinity.
		if args.HybridNodes {
			linux := values.Map{"key": "kubernetes.io/os", "operator": "In", "values": []any{"linux"}}
			ours = values.Merge(ours, values.RequireNodes(linux, values.InAWS()), values.SpreadOverNodes(catalog.Addons()[args.Name].PodLabels))
		}
	case catalog.EBSCSI:
		ours["controller"] = values.Map{"extraVolumeTags": values.FlagTags(args.Scope.Tags)}
	case catalog.ExternalDNS:
		return args.externalDNSValues(), nil
	}
	return values.Merge(ours, args.Config.Values), nil
}

// externalDNSValues keep the zone filters beside the user's flags: external-dns stops at a zone that it may not read.
func (args *Args) externalDNSValues() values.Map {
	settings := values.Merge(values.Map{"txtOwnerId": args.Scope.ClusterName}, args.Config.Values)
	zones := input.Sorted(args.Config.HostedZoneIDs)
	if named, isMap := settings["extraArgs"].(values.Map); isMap {
		named["zone-id-filter"] = zones
		return settings
	}
	flags, _ := settings["extraArgs"].([]any)
	flags = slices.Clone(flags)
	for _, zone := range zones {
		flags = append(flags, "--zone-id-filter="+zone)
	}
	settings["extraArgs"] = flags
	return settings
}

// policies are those of the add-on's role. Without any, it gets no role.
func (args *Args) policies() (iam.Policies, error) {
	policies := iam.Policies{ARNs: slices.Clone(args.Config.PolicyARNs), Inline: map[string]pulumi.StringInput{}}
	document, err := policy.FromDocument(args.Config.Policy)
	if document != "" {
		policies.Inline["policy"] = input.SecretIf(args.Secret, pulumi.String(document))
	}
	switch {
	case args.Name == catalog.VPCCNI && args.IPv6:
		policies.Inline["cni"] = pulumi.String(policy.CNIForIPv6(args.Scope.Account))
	case args.Name == catalog.ExternalDNS:
		policies.Inline["zones"] = pulumi.String(args.zonesPolicy())
	default:
		for _, name := range catalog.Addons()[args.Name].ManagedPolicies {
			policies.ARNs = append(policies.ARNs, args.Scope.Account.ManagedPolicyARN(name))
		}
	}
	return policies, err
}

func (args *Args) zonesPolicy() string {
	var zones []string
	for _, id := range args.Config.HostedZoneIDs {
		zones = append(zones, "arn:"+args.Scope.Account.Partition+":route53:::hostedzone/"+id)
	}
	return policy.JSON(
		policy.Statement{Sid: "FindZones", Actions: []string{"route53:ListHostedZones"}, Resources: []string{"*"}},
		policy.Statement{
			Sid: "ChangeRecords",
			Actions: []string{
				"route53:ChangeResourceRecordSets", "route53:ListResourceRecordSets", "route53:ListTagsForResources",
			},
			Resources: zones,
		},
	)
}
