package karpenter

import (
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ssm"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/charts"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
)

// drainTimeout bounds the wait for the pools' nodes to be drained and terminated when they are removed.
const drainTimeout = "30m"

// records keep each pool's image release for the next run.
func (b *builder) records() error {
	s := b.args.Controller.Scope
	for _, key := range b.poolNames() {
		release, recorded := b.args.Releases[key]
		if !recorded {
			continue
		}
		record := catalog.PoolRelease{OS: string(b.args.Pools[key].OS), Minor: string(b.args.Controller.KubernetesVersion), Release: release}
		parameter, err := ssm.NewParameter(b.ctx, b.name+"/pools/"+key, &ssm.ParameterArgs{
			Name:          pulumi.String(catalog.PoolReleaseParameter(s.ClusterName, key)),
			Type:          pulumi.String("String"),
			InsecureValue: pulumi.String(record.String()),
			Tags:          s.TagInputs(),
		}, b.parent())
		if err != nil {
			return err
		}
		b.made = append(b.made, parameter)
	}
	return nil
}

func (b *builder) pools() error {
	if len(b.args.Pools) == 0 {
		return nil
	}
	var objects []charts.Object
	for _, key := range b.poolNames() {
		class, err := b.nodeClass(key)
		if err != nil {
			return err
		}
		objects = append(objects, class, nodePool(key, b.args.Pools[key]))
	}
	controller, network := b.args.Controller, b.args.Network
	_, err := charts.NewManifests(b.ctx, b.name+"/pools", &charts.ManifestsArgs{
		Provider: controller.Provider, Name: catalog.KarpenterPools, Namespace: releaseNamespace,
		Objects: objects, Timeout: drainTimeout, After: slices.Concat(b.made, network.WayOut(network.PrivateSubnets)),
	}, b.parent())
	return err
}

func nodePool(key string, pool config.KarpenterPool) charts.Object {
	node := values.Map{
		"nodeClassRef": values.Map{"group": nodeClassGroup, "kind": nodeClassKind, "name": key},
		"requirements": requirements(pool),
	}
	if len(pool.Taints) > 0 {
		node["taints"] = taints(pool.Taints)
	}
	template := values.Map{"spec": node}
	if len(pool.Labels) > 0 {
		template["metadata"] = values.Map{"labels": pool.Labels}
	}
	spec := values.Map{"template": template, "disruption": disruption(pool.Consolidation)}
	if len(pool.Limits) > 0 {
		spec["limits"] = pool.Limits
	}
	return charts.Object{APIVersion: "karpenter.sh/v1", Kind: "NodePool", Name: key, Fields: values.Map{"spec": spec}}
}

func requirements(pool config.KarpenterPool) []any {
	all := []any{
		oneOf("kubernetes.io/os", []string{"linux"}),
		oneOf("kubernetes.io/arch", pool.Architectures),
		oneOf("karpenter.sh/capacity-type", pool.Capacity),
	}
	if len(pool.InstanceFamilies) > 0 {
		return append(all, oneOf(nodeClassGroup+"/instance-family", pool.InstanceFamilies))
	}
	// From the fifth generation on, all are built on Nitro, which IPv6 and prefix delegation need.
	return append(all,
		oneOf(nodeClassGroup+"/instance-category", []string{"c", "m", "r"}),
		values.Map{"key": nodeClassGroup + "/instance-generation", "operator": "Gt", "values": []any{"4"}})
}

func oneOf[S ~string](label string, allowed []S) values.Map {
	return values.Map{"key": label, "operator": "In", "values": input.Set(allowed)}
}

func taints(all []config.Taint) []any {
	var list []any
	for _, taint := range all {
		entry := values.Map{"key": taint.Key, "effect": string(taint.Effect)}
		if taint.Value != "" {
			entry["value"] = taint.Value
		}
		list = append(list, entry)
	}
	return list
}

func disruption(consolidation config.Consolidation) values.Map {
	policy, after := "WhenEmptyOrUnderutilized", consolidation.After
	if consolidation.Policy == config.WhenEmpty {
		policy = "WhenEmpty"
	}
	if after == "never" {
		after = "Never"
	}
	return values.Map{"consolidationPolicy": policy, "consolidateAfter": after}
}
