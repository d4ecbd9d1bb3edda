package survey

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/keelson/keelson/internal/layout"
	"github.com/keelson/keelson/internal/rules"
)

const (
	hybridPath  = "hybridNodes"
	gatewayPath = hybridPath + ".gatewayId"
)

func (s *survey) checkHybridNodes() {
	if s.stack.Cluster.Existing || !s.sound(hybridPath) {
		return
	}
	s.checkRemoteNetworks()
	if n := s.network(); n != nil && n.own {
		s.checkGateway(n)
	} else if n != nil {
		s.checkRemoteRanges(n)
	}
}

// checkRemoteNetworks holds the config against what EKS knows, which the stack cannot change once the cluster is made.
func (s *survey) checkRemoteNetworks() {
	nodes, pods := set(s.stack.HybridNodes.NodeCIDRs), set(s.stack.HybridNodes.PodCIDRs)
	if s.cluster == nil || (slices.Equal(nodes, s.cluster.RemoteNodeCIDRs) && slices.Equal(pods, s.cluster.RemotePodCIDRs)) {
		return
	}
	networks := func(cidrs []string) []map[string][]string {
		if len(cidrs) == 0 {
			return []map[string][]string{}
		}
		return []map[string][]string{{"cidrs": cidrs}}
	}
	wanted, _ := json.Marshal(map[string][]map[string][]string{"remoteNodeNetworks": networks(nodes), "remotePodNetworks": networks(pods)})
	s.fail(rules.RemoteNetworksChanged, hybridPath,
		fmt.Sprintf("the cluster has the remote node ranges %v and pod ranges %v. EKS can change them, but the AWS provider's version 6 cannot.",
			s.cluster.RemoteNodeCIDRs, s.cluster.RemotePodCIDRs),
		fmt.Sprintf("restore those, or first run `aws eks update-cluster-config --name %s --remote-network-config '%s'` and wait for it.", s.cluster.Name, wanted))
}

// checkRemoteRanges holds the ranges against a VPC that exists.
func (s *survey) checkRemoteRanges(n *network) {
	remote := items(hybridPath+".nodeCidrs", s.stack.HybridNodes.NodeCIDRs)
	maps.Copy(remote, items(hybridPath+".podCidrs", s.stack.HybridNodes.PodCIDRs))
	for at, text := range remote {
		block, _ := netip.ParsePrefix(text)
		for _, own := range n.vpc.CIDRs {
			vpc, _ := netip.ParsePrefix(own)
			if services := layout.DefaultServices(vpc); block.Overlaps(vpc) {
				s.fail(rules.RemoteRangeInVPC, at, fmt.Sprintf("%s overlaps the VPC's range %s, which EKS refuses.", block, vpc), "use ranges that are apart.")
			} else if s.cluster == nil && s.stack.Cluster.ServiceCIDR == "" && own == n.vpc.CIDR && block.Overlaps(services) {
				s.fail(rules.RemoteRangeInVPC, at, fmt.Sprintf("%s overlaps %s, the service range that EKS would choose for this VPC.", block, services),
					"set `cluster.serviceCidr`.")
			}
		}
	}
}

func (s *survey) checkGateway(n *network) {
	id := s.stack.HybridNodes.GatewayID
	if id == "" {
		return
	}
	switch gateway, err := s.aws.Gateway(id); {
	case !s.checked(gatewayPath, err):
	case gateway == nil:
		s.fail(rules.GatewayUnusable, gatewayPath, fmt.Sprintf("there is no gateway %q that this account can use in %s.", id, s.account.Region),
			"check the ID, or have its owner share it through Resource Access Manager.")
	case gateway.VPCID != "" && (n.vpc == nil || gateway.VPCID != n.vpc.ID):
		s.fail(rules.GatewayUnusable, gatewayPath, fmt.Sprintf("%s is attached to %s, and can serve only one VPC.", id, gateway.VPCID),
			"detach it, or use a transit gateway.")
	case gateway.Approver != "" && gateway.Approver != s.account.ID && !s.isAttached(n, id):
		s.warn(rules.GatewayUnusable, gatewayPath, fmt.Sprintf("account %s must accept the attachment to %s, and no route can lead there until it has.", gateway.Approver, id),
			"have them accept it while `pulumi up` runs, or run that again afterwards.")
	}
}

func (s *survey) isAttached(n *network, gatewayID string) bool {
	if n.vpc == nil {
		return false
	}
	attached, err := s.aws.IsAttached(n.vpc.ID, gatewayID)
	return !s.checked(gatewayPath, err) || attached
}
