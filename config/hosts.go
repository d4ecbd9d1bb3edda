package config

import (
	"math"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/schedule"
)

const (
	osLabel          = "kubernetes.io/os"
	archLabel        = "kubernetes.io/arch"
	computeTypeLabel = "eks.amazonaws.com/compute-type"
)

// host is a group or pool, as the scheduler will see its nodes.
type host struct {
	schedule.Nodes
	name string
	// count is how many nodes it has before any controller of the stack runs.
	count int
	// launcher is the chart that can add nodes to it, if any.
	launcher string
	// windows is true for nodes that can run none of the add-ons and built-in charts.
	windows bool
}

// hosts lists the places for pods, other than Fargate. The stack must have its defaults.
func (s Stack) hosts() []host {
	var hosts []host
	for key, group := range sorted(s.NodeGroups) {
		h := newHost("the group "+key, group.Labels, group.Taints)
		h.count, h.windows = *group.Size.Desired, group.OS.IsWindows()
		h.Labels[names.TagNodeGroup] = []string{key}
		if group.Kind == Managed {
			h.Labels["eks.amazonaws.com/capacityType"] = []string{names.Constant(string(group.Capacity))}
		}
		for _, name := range group.InstanceTypes {
			if parsed, err := instancetype.Parse(name); err == nil {
				h.Labels[archLabel] = append(h.Labels[archLabel], parsed.Architecture)
			}
		}
		if On(group.Autoscale) && *group.Size.Max > 0 && On(s.Charts[catalog.ClusterAutoscaler].Enabled) {
			h.launcher = catalog.ClusterAutoscaler
		}
		hosts = append(hosts, h)
	}
	for key, pool := range sorted(s.Karpenter.Pools) {
		h := newHost("the pool "+key, pool.Labels, pool.Taints)
		h.launcher = catalog.Karpenter
		h.Labels["karpenter.sh/nodepool"] = []string{key}
		for _, architecture := range pool.Architectures {
			h.Labels[archLabel] = append(h.Labels[archLabel], string(architecture))
		}
		if On(s.Karpenter.Enabled) {
			hosts = append(hosts, h)
		}
	}
	for _, pool := range s.AutoMode.NodePools {
		h := newHost("Auto Mode's pool "+pool, map[string]string{computeTypeLabel: "auto", "karpenter.sh/nodepool": pool, archLabel: string(AMD64)}, nil)
		h.count = math.MaxInt16
		if pool == systemPool {
			h.Taints = []schedule.Taint{{Key: catalog.CriticalAddonsOnly, Effect: string(NoSchedule)}}
			h.Labels[archLabel] = []string{string(AMD64), string(ARM64)}
		}
		if On(s.AutoMode.Enabled) {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

func newHost(name string, labels map[string]string, taints []Taint) host {
	h := host{name: name, Nodes: schedule.Nodes{Labels: map[string][]string{osLabel: {"linux"}}}}
	for key, value := range labels {
		h.Labels[key] = []string{value}
	}
	for _, taint := range taints {
		h.Taints = append(h.Taints, schedule.Taint{Key: taint.Key, Value: taint.Value, Effect: string(taint.Effect)})
	}
	return h
}

// pod is what decides where the workload's pods go. A list in the values replaces the default one.
func (w workload) pod() schedule.Pod {
	pod := schedule.Pod{NodeSelector: textMap(w.values["nodeSelector"])}
	listed, replaced := w.values["tolerations"]
	for _, item := range asList(listed) {
		fields := textMap(item)
		pod.Tolerations = append(pod.Tolerations,
			schedule.Toleration{Key: fields["key"], Operator: fields["operator"], Value: fields["value"], Effect: fields["effect"]})
	}
	if !replaced {
		for _, toleration := range w.Tolerations {
			pod.Tolerations = append(pod.Tolerations, schedule.Toleration{Key: toleration.Key, Operator: "Exists", Effect: toleration.Effect})
		}
	}
	for _, term := range asList(dig(w.values, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")) {
		var requirements []schedule.Requirement
		for _, expression := range asList(dig(term, "matchExpressions")) {
			requirement := schedule.Requirement{Key: asText(dig(expression, "key")), Operator: asText(dig(expression, "operator"))}
			for _, value := range asList(dig(expression, "values")) {
				requirement.Values = append(requirement.Values, asText(value))
			}
			requirements = append(requirements, requirement)
		}
		pod.Affinity = append(pod.Affinity, requirements)
	}
	if w.name == catalog.Karpenter && len(pod.Affinity) == 0 {
		// The chart keeps the controller off every NodePool's nodes, Auto Mode's among them.
		pod.Affinity = [][]schedule.Requirement{{{Key: "karpenter.sh/nodepool", Operator: "DoesNotExist"}}}
	}
	return pod
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}
