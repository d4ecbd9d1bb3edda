package values

// InAWS is a requirement that keeps pods off hybrid nodes.
func InAWS() Map {
	return Map{"key": "eks.amazonaws.com/compute-type", "operator": "NotIn", "values": []any{"hybrid"}}
}

// RequireNodes is an affinity for the nodes that meet all the requirements.
func RequireNodes(requirements ...any) Map {
	return At([]any{Map{"matchExpressions": requirements}}, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
}

// SpreadOverNodes is a preference, so that both replicas still run on a cluster of one node.
func SpreadOverNodes(podLabels map[string]string) Map {
	apart := Map{"weight": 100, "podAffinityTerm": Map{
		"topologyKey":   "kubernetes.io/hostname",
		"labelSelector": Map{"matchLabels": podLabels},
	}}
	return At([]any{apart}, "affinity", "podAntiAffinity", "preferredDuringSchedulingIgnoredDuringExecution")
}
