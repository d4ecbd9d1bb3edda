package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/rules"
)

const endpointsPath = "network.endpoints"

// conveniences are endpoints without which the cluster still works. Newer regions lack ec2messages.
var conveniences = []string{"ec2messages", "xray"}

// neededEndpoints gives the services that the stack's features call, and whether each is essential.
func (s *survey) neededEndpoints() map[string]bool {
	needed := map[string]bool{}
	if len(s.stack.NodeGroups) > 0 || config.On(s.stack.Karpenter.Enabled) {
		// Session Manager is the way onto a node, and what `keelson tunnel` goes through.
		needed["ssm"], needed["ssmmessages"], needed["ec2messages"] = false, false, false
	}
	essential := []string{"ecr.api", "ecr.dkr", "s3"}
	if len(s.stack.NodeGroups) > 0 || config.On(s.stack.Karpenter.Enabled) || config.On(s.stack.AutoMode.Enabled) {
		essential = append(essential, "ec2")
	}
	for _, pods := range s.workloads() {
		essential = append(essential, pods.Endpoints...)
		if pods.NeedsRole && pods.via == config.IRSA {
			essential = append(essential, "sts")
		} else if pods.NeedsRole {
			essential = append(essential, "eks-auth")
		}
	}
	for _, name := range essential {
		needed[name] = !slices.Contains(conveniences, name)
	}
	return needed
}

func isGateway(name string) bool { return name == "s3" || name == "dynamodb" }

// serviceNames gives the names that a service may have here. Outside the commercial and GovCloud partitions
// some services take the partition's prefix, as ec2 and sts do in China, and others do not.
func (s *survey) serviceNames(name string) []string {
	if strings.Contains(name, "."+s.account.Region+".") {
		return []string{name}
	}
	suffix := "." + s.account.Region + "." + name
	partition, _ := s.aws.Partition()
	return slices.Compact([]string{"com.amazonaws" + suffix, partition.ReversePrefix + suffix})
}

// settleEndpoints gives the endpoints that the stack makes: those listed, and without egress those needed.
func (s *survey) settleEndpoints(n *network) []facts.Endpoint {
	wanted := map[string]bool{}
	if n.own && s.stack.Network.Egress == config.EgressNone {
		wanted = s.neededEndpoints()
	}
	for _, name := range s.stack.Network.Endpoints {
		wanted[name] = true
	}
	settled := gather(wanted, func(name string, essential bool) (facts.Endpoint, bool) {
		return s.settleEndpoint(n, name, essential)
	})
	var endpoints []facts.Endpoint
	for _, name := range sortedKeys(settled) {
		endpoints = append(endpoints, settled[name])
	}
	return endpoints
}

func (s *survey) settleEndpoint(n *network, name string, essential bool) (facts.Endpoint, bool) {
	at, fix := "network.egress", "use a NAT gateway, or switch off the feature that needs it."
	if i := slices.Index(s.stack.Network.Endpoints, name); i >= 0 {
		at, fix = item(endpointsPath, i), "take the name from `aws ec2 describe-vpc-endpoint-services`, without the part up to the region."
	}
	endpoint := facts.Endpoint{Name: name, Gateway: isGateway(name)}
	service, err := s.aws.EndpointService(s.serviceNames(name), endpoint.Gateway)
	if !s.needed(at, err) {
		return endpoint, false
	}
	if service == nil {
		if essential {
			s.fail(rules.EndpointUnavailable, at, fmt.Sprintf("AWS offers no VPC endpoint for %q in %s.", name, s.account.Region), fix)
		}
		return endpoint, false
	}
	endpoint.Service = service.Name
	if !endpoint.Gateway {
		endpoint.Zones = slices.DeleteFunc(zonesOf(n.tier(false)), func(zone string) bool {
			return len(service.Zones) > 0 && !slices.Contains(service.Zones, zone)
		})
		if len(endpoint.Zones) == 0 {
			s.failIf(essential, rules.EndpointUnavailable, at,
				fmt.Sprintf("the VPC endpoint for %q is offered only in %s, where the network has no private subnet.", name, words(service.Zones)),
				"add one of those zones to the network.")
			return endpoint, false
		}
	}
	if !n.own {
		s.checkEndpointFree(n, at, endpoint)
	}
	return endpoint, true
}

// checkEndpointFree makes sure that no other endpoint holds the service's DNS name or route.
func (s *survey) checkEndpointFree(n *network, at string, wanted facts.Endpoint) {
	other, err := s.aws.VPCEndpoint(n.vpc.ID, s.serviceNames(wanted.Name))
	if !s.checked(at, err) || other == nil || other.ID == "" || s.ours(other.Tags) || other.Gateway != wanted.Gateway {
		return
	}
	clashes := other.PrivateDNS
	if wanted.Gateway {
		for _, table := range s.routeTables(n, at, n.tier(false), false) {
			clashes = clashes || slices.Contains(other.RouteTableIDs, table.ID)
		}
	}
	if clashes {
		s.fail(rules.EndpointExists, at, fmt.Sprintf("the VPC already has the endpoint %s for %q, and AWS refuses a second.", other.ID, wanted.Name),
			"remove it from the list. The cluster uses the one that exists.")
	}
}
