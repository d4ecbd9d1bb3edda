package harness

import (
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
)

// Cluster returns the stack's cluster, for reading it and for cutting its endpoint.
func (s *Stack) Cluster() *cloud.Cluster {
	s.t.Helper()
	cluster, err := s.box.Account.Cluster(s.Outputs().String("clusterName"))
	require.NoError(s.t, err)
	return cluster
}

// Pods lists the pods of all namespaces.
func (s *Stack) Pods() []cloud.Pod {
	s.t.Helper()
	pods, err := s.Cluster().Pods(s.t.Context(), "")
	require.NoError(s.t, err)
	return pods
}

// Nodes lists the cluster's nodes.
func (s *Stack) Nodes() []cloud.Node {
	s.t.Helper()
	nodes, err := s.Cluster().Nodes(s.t.Context())
	require.NoError(s.t, err)
	return nodes
}

// ReleaseValues returns the values with which a Helm release was installed.
func (s *Stack) ReleaseValues(namespace, name string) map[string]any {
	s.t.Helper()
	var values map[string]any
	s.runJSON(&values, "helm", "get", "values", name, "--namespace", namespace, "--output", "json", "--kubeconfig", s.Cluster().Kubeconfig())
	return values
}
