package eks

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

// Roll is a replacement of all of a group's nodes.
type Roll struct {
	// Group is the name of a managed node group, or of a self-managed group's Auto Scaling group.
	Group  string
	Reason string
}

// Resources lists everything that EKS holds.
func (s *Service) Resources() []moto.Resource {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.resources()
	for i := range all {
		all[i].Tags = maps.Clone(all[i].Tags)
	}
	return all
}

// Inside returns the API server's own address for a cluster's endpoint URL.
func (s *Service) Inside(matches func(endpoint string) bool) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.clusters {
		if matches(c.Endpoint) {
			return c.plane.InsideAddress(), true
		}
	}
	return "", false
}

// Controls lets a test see and steer one cluster.
type Controls struct {
	service *Service
	cluster *cluster
}

// Controls returns those of a cluster, with its control plane.
func (s *Service) Controls(name string) (Controls, *kube.ControlPlane, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.clusters[name]
	if c == nil {
		return Controls{}, nil, fmt.Errorf("find cluster %s: the account has %v", name, names(s.clusters))
	}
	return Controls{s, c}, c.plane, nil
}

func (c Controls) lock() (unlock func()) {
	c.service.mu.Lock()
	return c.service.mu.Unlock
}

// Rolls returns the rolls so far, in order.
func (c Controls) Rolls() []Roll {
	defer c.lock()()
	return slices.Clone(c.cluster.rolls)
}

// JoinFailures says, by Auto Scaling group, why instances meant for the cluster are not its nodes.
func (c Controls) JoinFailures() map[string]string {
	defer c.lock()()
	return maps.Clone(c.cluster.joinFailures)
}

// SetInsights replaces the cluster's insights.
func (c Controls) SetInsights(insights ...Insight) {
	defer c.lock()()
	c.cluster.insights = insights
}

// SetGroupHealth sets a managed group's status and its one health issue; an empty code means none.
func (c Controls) SetGroupHealth(name, status, code, message string) error {
	defer c.lock()()
	g := c.cluster.groups[name]
	if g == nil {
		return fmt.Errorf("find node group %s: the cluster has %v", name, names(c.cluster.groups))
	}
	g.Status, g.Health = status, health{}
	if code != "" {
		g.Health.Issues = []issue{{Code: code, Message: message, ResourceIDs: []string{g.backing.Name}}}
	}
	return nil
}
