package lookup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
)

// Group is a live managed node group or Auto Scaling group.
type Group struct {
	Name    string
	Managed bool
	// Leaving is true while it is being deleted, and Failed when EKS could not create it.
	Leaving           bool
	Failed            bool
	Min, Max, Desired int
	SubnetIDs         []string
	InstanceTypes     []string
	Spot              bool
	TemplateID        string
	Tags              map[string]string

	// The rest is known for managed groups only.
	Version          string
	AMIType          string
	Release          string
	RoleARN          string
	AutoScalingGroup string
}

// ManagedGroups returns all of a cluster's managed node groups, sorted by name.
func (c *Client) ManagedGroups(cluster string) ([]*Group, error) {
	return once(c, "eks:ListNodegroups", "the node groups of "+cluster, func() ([]*Group, error) {
		list, err := eks.GetNodeGroups(c.ctx, &eks.GetNodeGroupsArgs{ClusterName: cluster}, c.options...)
		if err != nil {
			return nil, err
		}
		return Each(sorted(list.Names), func(name string) (*Group, error) {
			return find(c, "eks:DescribeNodegroup", "the node group "+name+" of "+cluster, func() (*eks.LookupNodeGroupResult, error) {
				return eks.LookupNodeGroup(c.ctx, &eks.LookupNodeGroupArgs{ClusterName: cluster, NodeGroupName: name}, c.options...)
			}, managedGroup)
		})
	})
}

func managedGroup(result *eks.LookupNodeGroupResult) Group {
	size := first(result.ScalingConfigs)
	return Group{
		Name: result.NodeGroupName, Managed: true,
		Leaving: strings.HasPrefix(result.Status, "DELET"), Failed: result.Status == "CREATE_FAILED",
		Min: size.MinSize, Max: size.MaxSize, Desired: size.DesiredSize,
		SubnetIDs: sorted(result.SubnetIds), InstanceTypes: result.InstanceTypes, Spot: result.CapacityType == "SPOT",
		TemplateID: first(result.LaunchTemplates).Id, Tags: result.Tags,
		Version: result.Version, AMIType: result.AmiType, Release: result.ReleaseVersion, RoleARN: result.NodeRoleArn,
		AutoScalingGroup: first(first(result.Resources).AutoscalingGroups).Name,
	}
}

const describeGroups = "autoscaling:DescribeAutoScalingGroups"

// AutoScalingGroups returns the Auto Scaling groups that have all of tags, sorted by name.
func (c *Client) AutoScalingGroups(tags map[string]string) ([]*Group, error) {
	wanted := tagged(tags)
	return once(c, describeGroups, "the Auto Scaling groups with "+wanted.String(), func() ([]*Group, error) {
		// Despite its name, this function lists Auto Scaling groups.
		list, err := autoscaling.GetAmiIds(c.ctx, &autoscaling.GetAmiIdsArgs{Filters: as[autoscaling.GetAmiIdsFilter](wanted)}, c.options...)
		if err != nil {
			return nil, err
		}
		return Each(sorted(list.Names), c.AutoScalingGroup)
	})
}

// AutoScalingGroup returns an Auto Scaling group by name.
func (c *Client) AutoScalingGroup(name string) (*Group, error) {
	return find(c, describeGroups, "the Auto Scaling group "+name, func() (*autoscaling.LookupGroupResult, error) {
		return autoscaling.LookupGroup(c.ctx, &autoscaling.LookupGroupArgs{Name: name}, c.options...)
	}, func(result *autoscaling.LookupGroupResult) Group {
		policy := first(result.MixedInstancesPolicies)
		template := first(policy.LaunchTemplates)
		group := Group{
			Name: name, Leaving: result.Status != "", Min: result.MinSize, Max: result.MaxSize, Desired: result.DesiredCapacity,
			SubnetIDs:  sorted(strings.FieldsFunc(result.VpcZoneIdentifier, func(r rune) bool { return r == ',' || r == ' ' })),
			Spot:       len(policy.InstancesDistributions) > 0 && policy.InstancesDistributions[0].OnDemandPercentageAboveBaseCapacity < 100,
			TemplateID: cmp.Or(first(template.LaunchTemplateSpecifications).LaunchTemplateId, first(result.LaunchTemplates).Id),
			Tags:       map[string]string{},
		}
		for _, override := range template.Overrides {
			group.InstanceTypes = append(group.InstanceTypes, override.InstanceType)
		}
		for _, tag := range result.Tags {
			group.Tags[tag.Key] = tag.Value
		}
		return group
	})
}

// Template is the latest version of a launch template.
type Template struct {
	Description string
	ImageID     string
	KeyName     string
	// UserData is in base64.
	UserData         string
	HopLimit         int
	InstanceProfile  string
	Monitoring       bool
	SecurityGroupIDs []string
	Disks            map[string]Disk
	InstanceTags     map[string]string
}

// Disk is a volume of a launch template.
type Disk struct {
	SizeGiB    int
	Type       string
	IOPS       int
	Throughput int
	Key        string
}

// Template returns a launch template by ID.
func (c *Client) Template(id string) (*Template, error) {
	if id == "" {
		return nil, nil
	}
	return find(c, "ec2:DescribeLaunchTemplates", "the launch template "+id, func() (*ec2.LookupLaunchTemplateResult, error) {
		return ec2.LookupLaunchTemplate(c.ctx, &ec2.LookupLaunchTemplateArgs{Id: &id}, c.options...)
	}, func(result *ec2.LookupLaunchTemplateResult) Template {
		template := Template{
			Description: result.Description, ImageID: result.ImageId, KeyName: result.KeyName, UserData: result.UserData,
			InstanceProfile:  first(result.IamInstanceProfiles).Name,
			HopLimit:         first(result.MetadataOptions).HttpPutResponseHopLimit,
			Monitoring:       first(result.Monitorings).Enabled,
			SecurityGroupIDs: sorted(slices.Concat(result.VpcSecurityGroupIds, first(result.NetworkInterfaces).SecurityGroups)),
			Disks:            map[string]Disk{},
		}
		for _, mapping := range result.BlockDeviceMappings {
			volume := first(mapping.Ebs)
			template.Disks[mapping.DeviceName] = Disk{
				SizeGiB: volume.VolumeSize, Type: volume.VolumeType, IOPS: volume.Iops, Throughput: volume.Throughput, Key: volume.KmsKeyId,
			}
		}
		for _, specification := range result.TagSpecifications {
			if specification.ResourceType == "instance" {
				template.InstanceTags = specification.Tags
			}
		}
		return template
	})
}
