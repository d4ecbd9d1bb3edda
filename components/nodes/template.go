package nodes

import (
	"cmp"
	"encoding/base64"
	"strconv"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/firewall"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/userdata"
	"github.com/keelson/keelson/internal/versions"
)

// The launch template API takes these switches as text.
const (
	yes     = pulumi.String("true")
	enabled = pulumi.String("enabled")
)

// template is a launch template's newest version. Each new one rolls the group's nodes.
type template struct {
	id pulumi.StringOutput
	// version is a number, since a group that follows $Latest notices no change.
	version pulumi.StringOutput
}

// template registers the launch template. A managed group's has no instance profile: EKS makes that.
func (b *builder) template(instanceProfile pulumi.StringPtrInput) (template, error) {
	settings := b.args.Config
	inputs := &ec2.LaunchTemplateArgs{
		NamePrefix:           b.longPrefix(),
		Description:          input.OptionalString(b.args.Facts.ImageNote),
		UpdateDefaultVersion: pulumi.Bool(true),
		ImageId:              input.OptionalString(b.args.Facts.ImageID),
		BlockDeviceMappings:  b.disks(),
		MetadataOptions:      b.metadataOptions(),
		Monitoring:           ec2.LaunchTemplateMonitoringArgs{Enabled: pulumi.Bool(settings.Monitoring)},
		TagSpecifications:    b.tagSpecifications(),
		Tags:                 b.scope.TagInputs(),
	}
	if instanceProfile != nil {
		inputs.IamInstanceProfile = ec2.LaunchTemplateIamInstanceProfileArgs{Name: instanceProfile}
	}
	securityGroups, err := b.securityGroups()
	if err != nil {
		return template{}, err
	}
	if inputs.KeyName, err = b.keyPair(); err != nil {
		return template{}, err
	}
	if settings.Placement == config.Public {
		inputs.NetworkInterfaces = ec2.LaunchTemplateNetworkInterfaceArray{ec2.LaunchTemplateNetworkInterfaceArgs{
			DeviceIndex: pulumi.Int(0), AssociatePublicIpAddress: yes, DeleteOnTermination: yes, SecurityGroups: securityGroups,
		}}
	} else {
		inputs.VpcSecurityGroupIds = securityGroups
	}
	if inputs.UserData, err = b.userData(); err != nil {
		return template{}, err
	}

	resource, err := ec2.NewLaunchTemplate(b.ctx, b.name+"/"+b.templateKind(), inputs, pulumi.Parent(b.group))
	if err != nil {
		return template{}, err
	}
	return template{
		id:      resource.ID().ToStringOutput(),
		version: resource.LatestVersion.ApplyT(strconv.Itoa).(pulumi.StringOutput),
	}, nil
}

// templateKind gives each way of running nodes its own template. EKS cannot move a group between its own
// images and a custom one, and a new template is what makes the provider build a new group.
func (b *builder) templateKind() string {
	if !b.spec.SelfManaged() && b.args.Config.Image.ID != "" {
		return "custom-image"
	}
	return string(b.args.Config.Kind)
}

// securityGroups lists the cluster's group too: EKS leaves it off once a template names any.
func (b *builder) securityGroups() (pulumi.StringArray, error) {
	ids := append(pulumi.StringArray{b.args.Cluster.SecurityGroupID}, pulumi.ToStringArray(input.Sorted(b.args.Facts.SecurityGroupIDs))...)
	if b.args.Config.SSH == nil {
		return ids, nil
	}
	ssh, err := firewall.New(b.ctx, b.name+"/ssh", firewall.Args{
		Scope: b.scope, VPCID: b.args.Network.VPCID, Purpose: b.args.Key + "-ssh", Description: "SSH to nodes",
		Port: 22, Sources: b.args.Config.SSH.AllowFrom,
	}, b.group)
	return append(ids, ssh.ID), err
}

// keyPair gives the name of the group's key pair, which it imports if the config holds the key itself.
func (b *builder) keyPair() (pulumi.StringPtrInput, error) {
	name, publicKey := b.spec.KeyPair()
	if publicKey == "" {
		return input.OptionalString(name), nil
	}
	// The name follows the key, so a new pair is there before the old one goes.
	pair, err := ec2.NewKeyPair(b.ctx, b.name+"/"+name, &ec2.KeyPairArgs{
		KeyName: pulumi.String(name), PublicKey: pulumi.String(publicKey), Tags: b.scope.TagInputs(),
	}, pulumi.Parent(b.group))
	if err != nil {
		return nil, err
	}
	return pair.KeyName, nil
}

func (b *builder) disks() ec2.LaunchTemplateBlockDeviceMappingArray {
	disk := b.args.Config.Disk
	encrypted := ec2.LaunchTemplateBlockDeviceMappingEbsArgs{Encrypted: yes, DeleteOnTermination: yes, VolumeType: pulumi.String(config.GP3)}
	switch {
	case disk.KMSKey != "":
		encrypted.KmsKeyId = pulumi.String(disk.KMSKey)
	case b.args.KeyARN != nil:
		encrypted.KmsKeyId = b.args.KeyARN.ToStringOutput()
	}
	if disk.Type == config.GP2 {
		// Some Local Zones have no other type.
		encrypted.VolumeType = pulumi.String(config.GP2)
	}
	sized := encrypted
	sized.VolumeType, sized.VolumeSize = pulumi.String(disk.Type), pulumi.Int(disk.SizeGiB)
	sized.Iops, sized.Throughput = input.OptionalInt(disk.IOPS), input.OptionalInt(disk.Throughput)

	os := string(b.args.Config.OS)
	root := cmp.Or(b.args.Facts.RootDevice, versions.RootDevice(os))
	data := versions.DataDevice(os, root)
	var disks ec2.LaunchTemplateBlockDeviceMappingArray
	if data != root {
		// Bottlerocket keeps images and pods on its second disk. The first keeps the image's own size.
		disks = append(disks, ec2.LaunchTemplateBlockDeviceMappingArgs{DeviceName: pulumi.String(root), Ebs: encrypted})
	}
	return append(disks, ec2.LaunchTemplateBlockDeviceMappingArgs{DeviceName: pulumi.String(data), Ebs: sized})
}

func (b *builder) metadataOptions() ec2.LaunchTemplateMetadataOptionsArgs {
	options := ec2.LaunchTemplateMetadataOptionsArgs{
		HttpEndpoint:            enabled,
		HttpTokens:              pulumi.String("required"),
		HttpPutResponseHopLimit: pulumi.Int(b.args.Config.MetadataHopLimit),
		// An account may default this to on, and EC2 then refuses to launch with a "/" in a tag's key.
		InstanceMetadataTags: pulumi.String("disabled"),
	}
	if b.args.IPv6 {
		options.HttpProtocolIpv6 = enabled
	}
	return options
}

func (b *builder) tagSpecifications() ec2.LaunchTemplateTagSpecificationArray {
	tagging := b.spec.Tagging()
	specify := func(resourceType string, tags map[string]string) ec2.LaunchTemplateTagSpecificationArgs {
		return ec2.LaunchTemplateTagSpecificationArgs{ResourceType: pulumi.String(resourceType), Tags: pulumi.ToStringMap(tags)}
	}
	return ec2.LaunchTemplateTagSpecificationArray{
		specify("instance", tagging.InstanceTags()),
		specify("network-interface", tagging.ResourceTags()),
		specify("volume", tagging.ResourceTags()),
	}
}

// userData is in base64, and nil when there is none.
func (b *builder) userData() (pulumi.StringPtrInput, error) {
	render := func(cluster userdata.Cluster) (string, error) {
		text, err := b.spec.UserData(cluster)
		return base64.StdEncoding.EncodeToString([]byte(text)), err
	}
	if !b.spec.BootstrapsItself() {
		encoded, err := render(userdata.Cluster{})
		if err != nil || encoded == "" {
			return nil, err
		}
		return input.SecretIf(b.args.SecretUserData, pulumi.String(encoded)), nil
	}
	cluster := b.args.Cluster
	encoded := pulumi.StringArray{cluster.Endpoint, cluster.CertificateAuthority, cluster.ServiceCIDR}.ToStringArrayOutput().
		ApplyT(func(known []string) (string, error) {
			return render(userdata.Cluster{Name: b.scope.ClusterName, Endpoint: known[0], CertificateAuthority: known[1], ServiceCIDR: known[2]})
		}).(pulumi.StringOutput)
	return input.SecretIf(b.args.SecretUserData, encoded), nil
}
