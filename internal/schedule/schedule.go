// Package schedule says where a pod could run, by the rules of Kubernetes' scheduler and of Fargate.
package schedule

import (
	"slices"
	"strings"
)

// Taint is a node's taint.
type Taint struct {
	Key, Value, Effect string
}

// Toleration is a pod's toleration. An empty operator means Equal.
type Toleration struct {
	Key, Operator, Value, Effect string
}

// Requirement is one expression of a node affinity.
type Requirement struct {
	Key, Operator string
	Values        []string
}

// Pod is what decides where a pod may go.
type Pod struct {
	Tolerations  []Toleration
	NodeSelector map[string]string
	// Affinity has the required terms: a node must meet every requirement of any one of them.
	Affinity [][]Requirement
}

// Nodes are the nodes of one group or pool.
type Nodes struct {
	// Labels has the values that each label may have.
	Labels map[string][]string
	Taints []Taint
}

// Tolerates reports whether none of the nodes' taints keeps the pod off.
func (p Pod) Tolerates(nodes Nodes) bool {
	return !slices.ContainsFunc(nodes.Taints, func(taint Taint) bool {
		return taint.Effect != "PreferNoSchedule" && !slices.ContainsFunc(p.Tolerations, taint.toleratedBy)
	})
}

func (t Taint) toleratedBy(toleration Toleration) bool {
	return (toleration.Effect == "" || toleration.Effect == t.Effect) &&
		(toleration.Key == "" || toleration.Key == t.Key) &&
		(toleration.Operator == "Exists" || toleration.Value == t.Value)
}

// Selects reports whether the nodes could meet the pod's selector and affinity.
func (p Pod) Selects(nodes Nodes) bool {
	for key, value := range p.NodeSelector {
		if !nodes.couldMeet(Requirement{key, "In", []string{value}}) {
			return false
		}
	}
	return len(p.Affinity) == 0 || slices.ContainsFunc(p.Affinity, func(term []Requirement) bool {
		return !slices.ContainsFunc(term, func(r Requirement) bool { return !nodes.couldMeet(r) })
	})
}

func (n Nodes) couldMeet(r Requirement) bool {
	values, has := n.Labels[r.Key]
	if !has && setByPlatform(r.Key) {
		return true
	}
	listed := func(value string) bool { return slices.Contains(r.Values, value) }
	switch r.Operator {
	case "In":
		return slices.ContainsFunc(values, listed)
	case "NotIn":
		return !has || slices.ContainsFunc(values, func(value string) bool { return !listed(value) })
	case "DoesNotExist":
		return !has
	default: // Exists, Gt and Lt
		return has
	}
}

// setByPlatform is true for labels that the kubelet, EKS or Karpenter may add, whose values the config does not tell.
func setByPlatform(key string) bool {
	prefix, _, has := strings.Cut(key, "/")
	return has && slices.ContainsFunc([]string{"kubernetes.io", "k8s.io", "amazonaws.com", "k8s.aws", "aws.com", "karpenter.sh", "bottlerocket.aws"},
		func(domain string) bool { return prefix == domain || strings.HasSuffix(prefix, "."+domain) })
}
