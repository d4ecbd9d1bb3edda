package config

import "slices"

// HybridNodes prepares the cluster for machines outside AWS. You install and register those with nodeadm.
type HybridNodes struct {
	// The private ranges that the machines are in. Any entry turns hybrid nodes on.
	NodeCIDRs []string `yaml:"nodeCidrs,omitempty"`
	// The private ranges of their pods. The control plane needs them to call webhooks there.
	PodCIDRs []string `yaml:"podCidrs,omitempty"`
	// A transit gateway or virtual private gateway that leads to those ranges. A new VPC is attached to it.
	GatewayID string `yaml:"gatewayId,omitempty"`
}

// CIDRs are the ranges of the machines and of their pods.
func (h HybridNodes) CIDRs() []string {
	return slices.Concat(h.NodeCIDRs, h.PodCIDRs)
}
