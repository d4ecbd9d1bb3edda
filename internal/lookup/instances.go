package lookup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// maxFilterValues is the most values that EC2 takes in one request's filters.
const maxFilterValues = 200

// Offerings returns the zones in which each of instanceTypes is on offer, sorted.
func (c *Client) Offerings(instanceTypes []string) (map[string][]string, error) {
	zones := map[string][]string{}
	for chunk := range slices.Chunk(slices.Compact(sorted(instanceTypes)), maxFilterValues) {
		result, err := once(c, "ec2:DescribeInstanceTypeOfferings", "the zones that offer "+strings.Join(chunk, ", "),
			func() (*ec2.GetInstanceTypeOfferingsResult, error) {
				return ec2.GetInstanceTypeOfferings(c.ctx, &ec2.GetInstanceTypeOfferingsArgs{
					LocationType: pulumi.StringRef("availability-zone"),
					Filters:      as[ec2.GetInstanceTypeOfferingsFilter](filters{}.with("instance-type", chunk...)),
				}, c.options...)
			})
		if err != nil {
			return nil, err
		}
		for i := range min(len(result.InstanceTypes), len(result.Locations)) {
			zones[result.InstanceTypes[i]] = append(zones[result.InstanceTypes[i]], result.Locations[i])
		}
	}
	for _, list := range zones {
		slices.Sort(list)
	}
	return zones, nil
}

// InstanceType describes an EC2 instance type.
type InstanceType struct {
	Name string
	// Architecture is amd64 or arm64, or EC2's name for anything else.
	Architecture string
	CPUs         int
	// Interfaces is the most network interfaces on the default card, and Addresses the most IPv4 addresses on each.
	Interfaces int
	Addresses  int
	// Xen is true for the old types that are not built on Nitro.
	Xen           bool
	NeedsENA      bool
	NoSpot        bool
	NVIDIAGPUs    int
	NeuronDevices int
}

// InstanceType returns an instance type of this region.
func (c *Client) InstanceType(name string) (*InstanceType, error) {
	return find(c, "ec2:DescribeInstanceTypes", "the instance type "+name, func() (*ec2.GetInstanceTypeResult, error) {
		return ec2.GetInstanceType(c.ctx, &ec2.GetInstanceTypeArgs{InstanceType: name}, c.options...)
	}, func(result *ec2.GetInstanceTypeResult) InstanceType {
		described := InstanceType{
			Name: name, Architecture: architecture(result.SupportedArchitectures...), CPUs: result.DefaultVcpus,
			Interfaces: result.MaximumNetworkInterfaces, Addresses: result.MaximumIpv4AddressesPerInterface,
			Xen: result.Hypervisor == "xen", NeedsENA: result.EnaSupport == "required",
			NoSpot: len(result.SupportedUsagesClasses) > 0 && !slices.Contains(result.SupportedUsagesClasses, "spot"),
		}
		for _, card := range result.NetworkCards {
			if card.Index == result.DefaultNetworkCardIndex && card.MaximumInterfaces > 0 {
				described.Interfaces = card.MaximumInterfaces
			}
		}
		for _, gpu := range result.Gpuses {
			if strings.EqualFold(gpu.Manufacturer, "nvidia") {
				described.NVIDIAGPUs += gpu.Count
			}
		}
		for _, device := range result.NeuronDevices {
			described.NeuronDevices += device.Count
		}
		if described.NeuronDevices == 0 {
			described.NeuronDevices = first(result.InferenceAccelerators).Count
		}
		return described
	})
}

// architecture turns EC2's names into Kubernetes'. Old types list i386 beside x86_64.
func architecture(names ...string) string {
	if slices.Contains(names, "x86_64") {
		return "amd64"
	}
	return first(names)
}

// Image is an AMI.
type Image struct {
	ID           string
	Architecture string
	State        string
	Windows      bool
	ENA          bool
	RootDevice   string
	// Sizes holds the size in GiB of each device's snapshot.
	Sizes map[string]int
}

// Image returns an AMI that the account may launch, also a deprecated one.
func (c *Client) Image(id string) (*Image, error) {
	return find(c, "ec2:DescribeImages", "the image "+id, func() (*ec2.LookupAmiResult, error) {
		return ec2.LookupAmi(c.ctx, &ec2.LookupAmiArgs{
			Filters: as[ec2.GetAmiFilter](filters{}.with("image-id", id)), IncludeDeprecated: pulumi.BoolRef(true),
		}, c.options...)
	}, func(result *ec2.LookupAmiResult) Image {
		image := Image{
			ID: id, Architecture: architecture(result.Architecture), State: result.State, ENA: result.EnaSupport,
			Windows: strings.EqualFold(result.Platform, "windows"), RootDevice: result.RootDeviceName, Sizes: map[string]int{},
		}
		for _, mapping := range result.BlockDeviceMappings {
			if size, err := strconv.Atoi(mapping.Ebs["volume_size"]); err == nil {
				image.Sizes[mapping.DeviceName] = size
			}
		}
		return image
	})
}

// HasAmazonImage reports whether AWS offers an AMI of this name.
func (c *Client) HasAmazonImage(name string) (bool, error) {
	return once(c, "ec2:DescribeImages", "the image "+name, func() (bool, error) {
		result, err := ec2.GetAmiIds(c.ctx, &ec2.GetAmiIdsArgs{
			Owners: []string{"amazon"}, Filters: as[ec2.GetAmiIdsFilter](filters{}.with("name", name)), IncludeDeprecated: pulumi.BoolRef(true),
		}, c.options...)
		return err == nil && len(result.Ids) > 0, err
	})
}

// KeyPairType returns rsa or ed25519 for a key pair of this region, and "" if there is none.
func (c *Client) KeyPairType(name string) (string, error) {
	return orEmpty(find(c, "ec2:DescribeKeyPairs", "the key pair "+name, func() (*ec2.LookupKeyPairResult, error) {
		return ec2.LookupKeyPair(c.ctx, &ec2.LookupKeyPairArgs{KeyName: &name}, c.options...)
	}, func(result *ec2.LookupKeyPairResult) string { return cmp.Or(result.KeyType, "rsa") }))
}
