package eks

import (
	"net/netip"
	"slices"
)

const maxRemoteRanges = 15

type remoteNetwork struct {
	Ranges []string `json:"cidrs"`
}

// remoteNetworks are where a cluster's hybrid nodes and their pods are.
type remoteNetworks struct {
	Nodes []remoteNetwork `json:"remoteNodeNetworks"`
	Pods  []remoteNetwork `json:"remotePodNetworks"`
}

func (s *Service) checkRemoteNetworks(c *cluster, remote *remoteNetworks) error {
	if remote == nil || len(remote.Nodes)+len(remote.Pods) == 0 {
		return nil
	}
	if c.Network.Family != "ipv4" || c.Access.Mode == "CONFIG_MAP" || len(remote.Nodes) != 1 || len(remote.Pods) > 1 {
		return invalid("remoteNetworkConfig needs ipv4, access entries, one node network and at most one pod network.")
	}
	subnets, err := s.subnetsIn(c.VPC.VPC, c.VPC.SubnetIDs)
	if err != nil {
		return err
	}
	services, _ := netip.ParsePrefix(c.Network.IPv4Range)
	taken := append(slices.Clone(subnets[0].VPCRanges), services)
	for _, network := range slices.Concat(remote.Nodes, remote.Pods) {
		for _, text := range network.Ranges {
			block, err := netip.ParsePrefix(text)
			if err != nil || !block.Addr().IsPrivate() || len(network.Ranges) > maxRemoteRanges || slices.ContainsFunc(taken, block.Overlaps) {
				return invalid("The remote range %s must be private, and apart from the VPC, the services and the other ranges.", text)
			}
			taken = append(taken, block)
		}
	}
	return nil
}

// changeRemoteNetworks keeps a list that the request leaves out, and drops one that it gives empty.
func (s *Service) changeRemoteNetworks(c *cluster, next remoteNetworks) error {
	if c.Remote != nil && next.Nodes == nil {
		next.Nodes = c.Remote.Nodes
	}
	if c.Remote != nil && next.Pods == nil {
		next.Pods = c.Remote.Pods
	}
	if err := s.checkRemoteNetworks(c, &next); err != nil {
		return err
	}
	if c.Remote = &next; len(next.Nodes) == 0 {
		c.Remote = nil
	}
	return nil
}
