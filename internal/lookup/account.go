package lookup

import (
	"regexp"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
)

// Caller is the identity that runs Pulumi.
type Caller struct {
	Account string
	ARN     string
}

// Caller returns the identity behind the provider's credentials.
func (c *Client) Caller() (Caller, error) {
	return once(c, "sts:GetCallerIdentity", "the account's ID", func() (Caller, error) {
		result, err := aws.GetCallerIdentity(c.ctx, &aws.GetCallerIdentityArgs{}, c.options...)
		if err != nil {
			return Caller{}, err
		}
		return Caller{Account: result.AccountId, ARN: result.Arn}, nil
	})
}

// Partition is a group of regions, such as China's.
type Partition struct {
	Name      string
	DNSSuffix string
	// ReversePrefix starts the names of the partition's own services, such as cn.com.amazonaws.
	ReversePrefix string
}

// Partition returns the provider's partition. The provider knows it without asking AWS.
func (c *Client) Partition() (Partition, error) {
	return once(c, "", "the partition", func() (Partition, error) {
		result, err := aws.GetPartition(c.ctx, &aws.GetPartitionArgs{}, c.options...)
		if err != nil {
			return Partition{}, err
		}
		return Partition{Name: result.Partition, DNSSuffix: result.DnsSuffix, ReversePrefix: result.ReverseDnsPrefix}, nil
	})
}

// Region returns the provider's region. The provider knows it without asking AWS.
func (c *Client) Region() (string, error) {
	return once(c, "", "the provider's region", func() (string, error) {
		result, err := aws.GetRegion(c.ctx, &aws.GetRegionArgs{}, c.options...)
		if err != nil {
			return "", err
		}
		return result.Name, nil
	})
}

// Zone is an availability zone. Its name differs between accounts, and its ID does not.
type Zone struct {
	Name string
	ID   string
}

// ordinaryZoneID matches use1-az1, but not a local zone's usw2-lax1-az1 or a Wavelength zone's use1-wl1-bos-wlz1.
var ordinaryZoneID = regexp.MustCompile(`^[a-z0-9]+-az\d+$`)

// Ordinary is false for local and Wavelength zones.
func (z Zone) Ordinary() bool { return ordinaryZoneID.MatchString(z.ID) }

// Zones returns the zones that the account can use, sorted by name.
func (c *Client) Zones() ([]Zone, error) {
	return once(c, "ec2:DescribeAvailabilityZones", "the region's zones", func() ([]Zone, error) {
		result, err := aws.GetAvailabilityZones(c.ctx, &aws.GetAvailabilityZonesArgs{}, c.options...)
		if err != nil {
			return nil, err
		}
		var zones []Zone
		for i := range min(len(result.Names), len(result.ZoneIds)) {
			zones = append(zones, Zone{Name: result.Names[i], ID: result.ZoneIds[i]})
		}
		return zones, nil
	})
}
