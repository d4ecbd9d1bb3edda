package eks

import (
	"github.com/keelson/keelson/sandbox/cloud/internal/bootstrap"
	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
)

type computeConfig struct {
	Enabled     bool     `json:"enabled"`
	NodePools   []string `json:"nodePools"`
	NodeRoleARN string   `json:"nodeRoleArn,omitempty"`
}

func (c *computeConfig) on() bool { return c != nil && c.Enabled }

type storageConfig struct {
	BlockStorage *toggle `json:"blockStorage"`
}

func (s *Service) checkAutoMode(c clusterSettings) error {
	on := c.Compute.on()
	if on != c.Network.LoadBalancing.on() || on != (c.Storage != nil && c.Storage.BlockStorage.on()) {
		return invalid("For EKS Auto Mode, please ensure that all required configs, including computeConfig, " +
			"kubernetesNetworkConfig, and blockStorage are all either fully enabled or fully disabled.")
	}
	if !on {
		return nil
	}
	if c.Access.Mode == "CONFIG_MAP" {
		return invalid("EKS Auto Mode needs the authentication mode API or API_AND_CONFIG_MAP.")
	}
	for _, pool := range c.Compute.NodePools {
		if pool != "general-purpose" && pool != "system" {
			return invalid("Node pool %s is not one of [general-purpose, system]", pool)
		}
	}
	if (len(c.Compute.NodePools) == 0) != (c.Compute.NodeRoleARN == "") {
		return invalid("Compute Config nodeRoleArn and nodePools must be given together.")
	}
	if c.Compute.NodeRoleARN != "" {
		if err := s.checkRole(c.Compute.NodeRoleARN, "ec2.amazonaws.com", nil); err != nil {
			return err
		}
	}
	return s.checkRole(c.RoleARN, "eks.amazonaws.com", nil, "sts:TagSession")
}

func (s *Service) addAutoModeEntry(c *cluster) {
	if c.Compute.on() && c.Compute.NodeRoleARN != "" {
		s.addAutomaticEntry(c, c.Compute.NodeRoleARN, "EC2")
	}
}

// autoModeNodes stand in for Auto Mode's provisioning: a node for each built-in pool in each zone.
func (s *Service) autoModeNodes(c *cluster) []kube.Node {
	if !c.Compute.on() {
		return nil
	}
	var nodes []kube.Node
	for _, pool := range c.Compute.NodePools {
		for _, zone := range c.zones {
			node := kube.Node{
				Name: "auto-" + pool + "-" + zone, Region: s.Account.Region, Zone: zone, Architecture: "amd64",
				OSImage: "Bottlerocket (EKS Auto)", KubeletVersion: kubeletVersion(c.Version), CPUs: 8, MemoryMiB: 16384, MaxPods: 110,
				Labels: map[string]string{kube.ComputeTypeLabel: "auto", "karpenter.sh/nodepool": pool},
			}
			if pool == "system" {
				node.Taints = []bootstrap.Taint{{Key: "CriticalAddonsOnly", Effect: "NoSchedule"}}
			}
			nodes = append(nodes, node)
		}
	}
	return nodes
}
