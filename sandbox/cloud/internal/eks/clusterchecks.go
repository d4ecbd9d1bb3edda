package eks

import (
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
	"github.com/keelson/keelson/sandbox/cloud/internal/policy"
)

const (
	maxClusterName        = 100
	maxClusterGroups      = 5
	maxPublicRanges       = 40
	controlPlaneAddresses = 6
)

var (
	namePattern = regexp.MustCompile(`^[0-9A-Za-z][A-Za-z0-9\-_]*$`)
	barredZones = []string{"use1-az3", "usw1-az2", "cac1-az3"}
	// accessModes are in the only order that a cluster may move through.
	accessModes   = []string{"CONFIG_MAP", "API_AND_CONFIG_MAP", "API"}
	privateRanges = []netip.Prefix{
		netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"), netip.MustParsePrefix("192.168.0.0/16"),
	}
)

func checkName(kind, name string, longest int) error {
	if len(name) > longest || !namePattern.MatchString(name) {
		return invalid("The %s name %q must match %s and have at most %d characters.", kind, name, namePattern, longest)
	}
	return nil
}

// checkCluster refuses a bad cluster, and settles what EKS works out from a good one's subnets.
func (s *Service) checkCluster(c *cluster) error {
	if !slices.Contains(accessModes, c.Access.Mode) {
		return invalid("authenticationMode must be one of %v", accessModes)
	}
	if c.Access.Mode == "CONFIG_MAP" && c.Access.CreatorAdmin != nil && !*c.Access.CreatorAdmin {
		return invalid("bootstrapClusterCreatorAdminPermissions must be true if cluster authentication mode is set to CONFIG_MAP")
	}
	if c.Compute.on() && c.selfManagedAddons {
		return invalid("When EKS Auto Mode is enabled, bootstrapSelfManagedAddons must be set to false")
	}
	subnets, subnetErr := s.checkControlPlaneNetwork(c.VPC)
	var logErr error
	c.Logging, logErr = logging{}.with(c.Logging)
	if err := first(
		checkName("cluster", c.Name, maxClusterName), c.checkTags(), checkVersion(c.Version, c.UpgradePolicy.SupportType),
		s.checkRole(c.RoleARN, "eks.amazonaws.com", nil), subnetErr, checkEndpoint(c.VPC), logErr,
		s.checkEncryption(c.Encryption), s.checkAutoMode(c.clusterSettings),
	); err != nil {
		return err
	}
	c.VPC.VPC, c.zones = subnets[0].VPC, zonesOf(subnets)
	return first(s.settleServiceRange(&c.Network, subnets), s.checkRemoteNetworks(c, c.Remote))
}

// checkRole refuses a role that is not this account's, or that a service could not assume.
// A nil context takes the trust policy's conditions as met.
func (s *Service) checkRole(arn, service string, context map[string]string, moreActions ...string) error {
	role, err := s.Account.Principal(arn)
	if err != nil {
		return err
	}
	if role == nil || role.Trust == "" {
		return invalid("The role with ARN %s cannot be found.", arn)
	}
	principals := []string{service}
	if service == "ec2.amazonaws.com" {
		principals = append(principals, "ec2."+s.Account.DNSSuffix())
	}
	for _, action := range append(moreActions, "sts:AssumeRole") {
		if policy.Evaluate(policy.Request{Action: action, Principals: principals, Context: context}, role.Trust) != policy.Allowed {
			return invalid("The trust policy of role %s does not allow %s to %s.", arn, service, action)
		}
	}
	return nil
}

// subnetsIn returns subnets that exist and are all in one VPC, which is the given one unless that is empty.
func (s *Service) subnetsIn(vpc string, ids []string) ([]moto.Subnet, error) {
	subnets, err := s.Account.Subnets(ids)
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 || len(subnets) != len(ids) {
		return nil, invalid("One or more of the subnets %v does not exist.", ids)
	}
	for _, subnet := range subnets {
		if subnet.VPC != subnets[0].VPC || vpc != "" && subnet.VPC != vpc {
			return nil, invalid("Subnets specified must belong to the VPC of the cluster: %s does not.", subnet.ID)
		}
	}
	return subnets, nil
}

func zonesOf(subnets []moto.Subnet) []string {
	var zones []string
	for _, subnet := range subnets {
		zones = append(zones, subnet.Zone)
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

func (s *Service) checkControlPlaneNetwork(config vpcConfig) ([]moto.Subnet, error) {
	subnets, err := s.subnetsIn(config.VPC, config.SubnetIDs)
	if err != nil {
		return nil, err
	}
	if len(zonesOf(subnets)) < 2 {
		return nil, invalid("Subnets specified must be in at least two different AZs")
	}
	for _, subnet := range subnets {
		if local := strings.Count(subnet.ZoneID, "-") > 1; local || slices.Contains(barredZones, subnet.ZoneID) {
			return nil, awsapi.Errorf(http.StatusBadRequest, "UnsupportedAvailabilityZoneException",
				"EKS does not support creating control plane instances in %s.", subnet.Zone)
		}
		if subnet.FreeAddresses < controlPlaneAddresses {
			return nil, invalid("Subnet %s needs at least %d free IP addresses.", subnet.ID, controlPlaneAddresses)
		}
	}
	if len(config.SecurityGroupIDs) > maxClusterGroups {
		return nil, invalid("A cluster may have at most %d security groups.", maxClusterGroups)
	}
	return subnets, s.checkSecurityGroups(subnets[0].VPC, config.SecurityGroupIDs)
}

func (s *Service) checkSecurityGroups(vpc string, ids []string) error {
	vpcs, err := s.Account.SecurityGroupVPCs(ids)
	for _, id := range ids {
		if err == nil && vpcs[id] != vpc {
			return invalid("The security group '%s' does not exist in VPC '%s'", id, vpc)
		}
	}
	return err
}

func checkEndpoint(config vpcConfig) error {
	if !*config.Public && !*config.Private {
		return invalid("Private and public endpoint access cannot both be false")
	}
	if len(config.PublicRanges) > maxPublicRanges {
		return invalid("publicAccessCidrs may have at most %d entries.", maxPublicRanges)
	}
	for _, text := range config.PublicRanges {
		if prefix, err := netip.ParsePrefix(text); err != nil || prefix.Addr().IsPrivate() || prefix != prefix.Masked() {
			return invalid("The following CIDRs are invalid in publicAccessCidrs: [%s]", text)
		}
	}
	return nil
}

func (s *Service) checkEncryption(configs []encryptionConfig) error {
	for _, config := range configs {
		key, err := s.Account.Key(config.Provider.KeyARN)
		if err != nil {
			return err
		}
		here := strings.HasPrefix(config.Provider.KeyARN, s.Account.ARN("kms", ""))
		if key == nil || !here || key.State != "Enabled" || key.Spec != "SYMMETRIC_DEFAULT" {
			return invalid("The keyArn %s must be an enabled symmetric key in the cluster's region.", config.Provider.KeyARN)
		}
	}
	return nil
}

func (s *Service) settleServiceRange(network *networkConfig, subnets []moto.Subnet) error {
	if network.Family == "ipv6" {
		if s.Account.Partition() == "aws-cn" || network.IPv4Range != "" {
			return invalid("ipv6 cannot be used in China Regions, or with serviceIpv4Cidr.")
		}
		if slices.ContainsFunc(subnets, func(subnet moto.Subnet) bool { return !subnet.HasIPv6 }) {
			return invalid("All subnets of an IPv6 cluster must have an IPv6 CIDR block.")
		}
		network.IPv6Range = "fd" + awsapi.Hex(2) + ":a" + awsapi.Hex(3) + ":b" + awsapi.Hex(3) + "::/108"
		return nil
	}
	if network.Family != "ipv4" {
		return invalid("ipFamily must be ipv4 or ipv6")
	}
	if network.IPv4Range == "" {
		network.IPv4Range = "10.100.0.0/16"
		if slices.ContainsFunc(subnets[0].VPCRanges, privateRanges[0].Overlaps) {
			network.IPv4Range = "172.20.0.0/16"
		}
		return nil
	}
	prefix, err := netip.ParsePrefix(network.IPv4Range)
	within := func(outer netip.Prefix) bool { return outer.Contains(prefix.Addr()) && outer.Bits() <= prefix.Bits() }
	if err != nil || prefix.Bits() < 12 || prefix.Bits() > 24 || !slices.ContainsFunc(privateRanges, within) {
		return invalid("serviceIpv4Cidr must be a private range between /12 and /24.")
	}
	if slices.ContainsFunc(subnets[0].VPCRanges, prefix.Overlaps) {
		return invalid("serviceIpv4Cidr overlaps with a CIDR block of the VPC.")
	}
	return nil
}
