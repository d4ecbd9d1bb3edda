package eks

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/keelson/keelson/sandbox/cloud/internal/bootstrap"
	"github.com/keelson/keelson/sandbox/cloud/internal/images"
	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
	"github.com/keelson/keelson/sandbox/cloud/internal/policy"
)

const maxKubeletLag = 3

// nodeEndpoints are what a node needs in a subnet with no way out.
var nodeEndpoints = []string{"ec2", "ecr.api", "ecr.dkr", "s3"}

// boot returns the node that an instance becomes, or why it would never be ready.
// With merged set, EKS has added the cluster's details to the user data.
func (s *Service) boot(c *cluster, instance moto.Instance, merged bool) (kube.Node, error) {
	image := instance.Template.Image
	if image == nil || image.OS == "" {
		return kube.Node{}, fmt.Errorf("the image %s has no kubelet", instance.Template.ImageID)
	}
	if lag := minorNumber(c.Version) - minorNumber(image.Minor); lag < 0 || lag > maxKubeletLag {
		return kube.Node{}, fmt.Errorf("a kubelet of %s cannot work with a control plane of %s", image.Minor, c.Version)
	}
	config, err := readUserData(image.OS, instance.Template.UserData, merged)
	if err == nil && !merged {
		err = c.checkBootstrap(image.OS, config)
	}
	err = first(err, s.checkDiskKeys(instance), s.checkNodeRole(instance.Role), s.checkNodeNetwork(c, instance))
	// A Windows node has a network plugin of its own.
	if image.OS != images.Windows {
		err = first(err, s.checkCNI(c, instance.Role))
	}
	return s.nodeOf(c, instance, config), err
}

// entryTypeFor is the type of access entry with which a node of an operating system works.
func entryTypeFor(os string) string {
	if os == images.Windows {
		return "EC2_WINDOWS"
	}
	return "EC2_LINUX"
}

func readUserData(os string, userData []byte, merged bool) (bootstrap.Config, error) {
	switch os {
	case images.Bottlerocket:
		return bootstrap.Bottlerocket(userData)
	case images.Windows:
		return bootstrap.PowerShell(userData, merged)
	}
	return bootstrap.Nodeadm(userData, merged)
}

func (c *cluster) checkBootstrap(os string, config bootstrap.Config) error {
	serviceRange := cmp.Or(c.Network.IPv4Range, c.Network.IPv6Range)
	switch {
	case config.Cluster != c.Name:
		return fmt.Errorf("user data names the cluster %q, not %q", config.Cluster, c.Name)
	case config.Endpoint != c.Endpoint:
		return fmt.Errorf("user data has the endpoint %q, not %q", config.Endpoint, c.Endpoint)
	case config.CertificateAuthority != base64.StdEncoding.EncodeToString(c.Authority.Data):
		return errors.New("user data lacks the cluster's certificate authority")
	case os != images.Bottlerocket && config.ServiceRange != serviceRange:
		return fmt.Errorf("user data has the service range %q, not %q", config.ServiceRange, serviceRange)
	}
	return nil
}

// checkDiskKeys asks whether Auto Scaling may encrypt the instance's disks.
func (s *Service) checkDiskKeys(instance moto.Instance) error {
	role := s.Account.ARN("iam", "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling")
	context := map[string]string{
		"aws:principalarn": role, "aws:principalaccount": s.Account.Account, "kms:calleraccount": s.Account.Account,
		"kms:grantisforawsresource": "true", "kms:viaservice": "ec2." + s.Account.Region + ".amazonaws.com",
	}
	for _, id := range instance.Template.DiskKeys {
		key, err := s.Account.Key(id)
		if err != nil {
			return err
		}
		for _, action := range []string{"kms:CreateGrant", "kms:GenerateDataKeyWithoutPlaintext", "kms:Decrypt"} {
			request := policy.Request{Action: action, Principals: []string{role}, Context: context}
			if key == nil || key.State != "Enabled" || policy.Evaluate(request, key.Policy) != policy.Allowed {
				return fmt.Errorf("the disk key %s does not allow %s to Auto Scaling", id, action)
			}
		}
	}
	return nil
}

// checkAllowed asks whether a role's policies allow actions on a resource, on whatever conditions.
func (s *Service) checkAllowed(arn, resource string, actions ...string) error {
	role, err := s.Account.Principal(arn)
	if err != nil {
		return err
	}
	for _, action := range actions {
		if role == nil || policy.Evaluate(policy.Request{Action: action, Resource: resource}, role.Policies...) != policy.Allowed {
			return fmt.Errorf("the role %q is not allowed %s", arn, action)
		}
	}
	return nil
}

func (s *Service) checkNodeRole(arn string) error {
	if arn == "" {
		return errors.New("the instance has no instance profile with a role")
	}
	return s.checkAllowed(arn, "*", "ec2:DescribeInstances", "ecr:GetAuthorizationToken", "ecr:BatchGetImage")
}

func (s *Service) checkNodeNetwork(c *cluster, instance moto.Instance) error {
	subnets, err := s.subnetsIn(c.VPC.VPC, []string{instance.Subnet})
	if err != nil {
		return err
	}
	subnet := subnets[0]
	wayOut := subnet.DefaultRoute != "" && (subnet.DefaultRoute != "internet" || instance.Public)
	needed := nodeEndpoints
	if c.podIdentityOf("kube-system", "aws-node") != nil {
		needed = append([]string{"eks-auth"}, needed...)
	}
	for _, service := range needed {
		if !wayOut && !slices.Contains(subnet.Endpoints, service) {
			return fmt.Errorf("the subnet %s has no way out and no usable VPC endpoint for %s", subnet.ID, service)
		}
	}
	if c.Network.Family == "ipv6" && !subnet.AssignsIPv6 {
		return fmt.Errorf("the subnet %s does not assign IPv6 addresses", subnet.ID)
	}
	if !*c.VPC.Private {
		return nil
	}
	admitted, err := s.Account.AdmitsHTTPS(c.securityGroups(), instance)
	if err == nil && (!admitted || !subnet.VPCHasDNS) {
		return errors.New("the private endpoint needs VPC DNS, and a security group that admits the instance on 443")
	}
	return err
}

// checkCNI asks whether a network plugin would run with the right to assign addresses; without one no node turns ready.
func (s *Service) checkCNI(c *cluster, nodeRole string) error {
	cni := c.addons["vpc-cni"]
	if cni == nil && !c.selfManagedAddons {
		return errors.New("the cluster has no network plugin")
	}
	role := nodeRole
	if cni != nil && cni.Role != "" {
		role = cni.Role
	} else if association := c.podIdentityOf("kube-system", "aws-node"); association != nil {
		if c.addons["eks-pod-identity-agent"] == nil {
			return errors.New("vpc-cni uses pod identity, and the cluster lacks the agent")
		}
		role = association.Role
	}
	action := "ec2:AssignPrivateIpAddresses"
	if c.Network.Family == "ipv6" {
		action = "ec2:AssignIpv6Addresses"
	}
	return s.checkAllowed(role, s.Account.ARN("ec2", "network-interface/eni-0"), action)
}
