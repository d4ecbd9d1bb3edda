package policy

import "github.com/keelson/keelson/facts"

// CNIForIPv6 is what the VPC CNI needs in an IPv6 cluster. AWS's managed policy covers only IPv4.
func CNIForIPv6(account facts.Account) string {
	return JSON(
		Statement{
			Actions: []string{
				"ec2:DescribeInstanceTypes", "ec2:DescribeInstances", "ec2:DescribeNetworkInterfaces",
				"ec2:DescribeSecurityGroups", "ec2:DescribeSubnets", "ec2:DescribeTags",
			},
			Resources: []string{"*"},
		},
		Statement{
			Actions:   []string{"ec2:AssignIpv6Addresses", "ec2:CreateTags"},
			Resources: []string{account.ARN("ec2", "network-interface/*")},
		},
	)
}
