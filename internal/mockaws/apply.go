package mockaws

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/keelson/keelson/internal/lookup"
)

// Apply makes resources live, as `pulumi up` would, so that the next run can read them back. It deletes nothing.
func (a *Account) Apply(resources []Resource) {
	// A cluster learns its VPC from its subnets, and a managed group its image from its template.
	last := func(r Resource) int { return slices.Index([]string{"eks/cluster", "eks/nodeGroup"}, r.kind()) }
	for _, r := range slices.SortedStableFunc(slices.Values(resources), func(x, y Resource) int { return last(x) - last(y) }) {
		id, _ := a.Outputs(r)
		a.applyNetwork(r, id)
		a.applyCluster(r, id)
	}
}

func (a *Account) applyNetwork(r Resource, id string) {
	in, tags := r.Inputs, tagsAt(r.Inputs, "tags")
	switch r.kind() {
	case "ec2/vpc":
		a.VPCs[id] = &lookup.VPC{
			ID: id, Owner: a.ID, CIDR: text(in, "cidrBlock"), HasIPv6: in["assignGeneratedIpv6CidrBlock"] == true,
			DNSSupport: true, DNSHostnames: true, Tags: tags, MainRouteTableID: a.RouteTables["main"].ID,
		}
	case "ec2/subnet":
		block, _ := netip.ParsePrefix(text(in, "cidrBlock"))
		a.Subnets[id] = &lookup.Subnet{
			ID: id, VPCID: text(in, "vpcId"), CIDR: block.String(), Zone: a.Zone(text(in, "availabilityZone")),
			FreeAddresses: 1<<(32-block.Bits()) - 5, Tags: tags,
			AssignsIPv4: in["mapPublicIpOnLaunch"] == true, AssignsIPv6: in["assignIpv6AddressOnCreation"] == true,
		}
	case "ec2/natGateway":
		if subnet := text(in, "subnetId"); !slices.Contains(a.NATSubnets, subnet) {
			a.NATSubnets = append(a.NATSubnets, subnet)
		}
	case "ec2/vpcEndpoint":
		a.VPCEndpoints[id] = &lookup.VPCEndpoint{
			ID: id, Service: text(in, "serviceName"), Gateway: text(in, "vpcEndpointType") == "Gateway",
			PrivateDNS: in["privateDnsEnabled"] == true, RouteTableIDs: texts(in, "routeTableIds"), Tags: tags,
		}
	case "ec2/vpnGatewayAttachment":
		a.Gateways[text(in, "vpnGatewayId")] = &lookup.Gateway{VPCID: text(in, "vpcId")}
	case "ec2transitgateway/vpcAttachment":
		a.Attachments[text(in, "transitGatewayId")] = text(in, "vpcId")
	case "ec2/securityGroup":
		a.SecurityGroups[id] = &SecurityGroup{VPCID: text(in, "vpcId"), Tags: tags}
	}
}

func (a *Account) applyCluster(r Resource, id string) {
	in, tags := r.Inputs, tagsAt(r.Inputs, "tags")
	switch r.kind() {
	case "iam/role":
		a.Roles[id] = &lookup.Principal{ARN: a.IAMARN("role/" + id), TrustPolicy: text(in, "assumeRolePolicy"), Tags: tags}
	case "iam/instanceProfile":
		a.InstanceProfiles[id] = &lookup.InstanceProfile{RoleARN: a.IAMARN("role/" + text(in, "role"))}
	case "iam/openIdConnectProvider":
		a.OIDCProviders[id] = &lookup.OIDCProvider{Tags: tags}
	case "cloudwatch/logGroup":
		a.LogGroups[id] = &lookup.LogGroup{Tags: tags}
	case "ssm/parameter":
		a.Parameters[id] = cmp.Or(text(in, "insecureValue"), text(in, "value"))
	case "eks/cluster":
		cluster := a.newCluster(id, text(in, "kubernetesNetworkConfig.ipFamily"), text(in, "kubernetesNetworkConfig.serviceIpv4Cidr"))
		cluster.Version, cluster.RoleARN, cluster.Tags = text(in, "version"), text(in, "roleArn"), tags
		cluster.AuthenticationMode = text(in, "accessConfig.authenticationMode")
		cluster.AutoMode, cluster.AutoModeRoleARN = Dig(in, "computeConfig.enabled") == true, text(in, "computeConfig.nodeRoleArn")
		cluster.RemoteNodeCIDRs = texts(in, "remoteNetworkConfig.remoteNodeNetworks.cidrs")
		cluster.RemotePodCIDRs = texts(in, "remoteNetworkConfig.remotePodNetworks.cidrs")
		cluster.SubnetIDs = texts(in, "vpcConfig.subnetIds")
		cluster.VPCID = a.Subnets[cluster.SubnetIDs[0]].VPCID
		a.Clusters[id] = cluster
	case "eks/addon":
		a.Addons[text(in, "addonName")] = &lookup.Addon{Version: text(in, "addonVersion"), Tags: tags}
	case "eks/accessEntry":
		a.AccessEntries[text(in, "principalArn")] = cmp.Or(text(in, "type"), "STANDARD")
	case "ec2/launchTemplate":
		a.Templates[id] = template(in)
	case "eks/nodeGroup":
		a.Groups[id] = &lookup.Group{
			Name: id, Managed: true, Tags: tags, SubnetIDs: texts(in, "subnetIds"), InstanceTypes: texts(in, "instanceTypes"),
			Min: number(in, "scalingConfig.minSize"), Max: number(in, "scalingConfig.maxSize"), Desired: number(in, "scalingConfig.desiredSize"),
			Spot: text(in, "capacityType") == "SPOT", TemplateID: text(in, "launchTemplate.id"), RoleARN: text(in, "nodeRoleArn"),
			Version: text(in, "version"), AMIType: cmp.Or(text(in, "amiType"), "CUSTOM"), Release: text(in, "releaseVersion"),
		}
	case "autoscaling/group":
		a.Groups[id] = autoScalingGroup(id, in)
	}
}

func template(in object) *lookup.Template {
	live := &lookup.Template{
		Description: text(in, "description"), ImageID: text(in, "imageId"), KeyName: text(in, "keyName"), UserData: text(in, "userData"),
		HopLimit: number(in, "metadataOptions.httpPutResponseHopLimit"), Monitoring: Dig(in, "monitoring.enabled") == true,
		SecurityGroupIDs: append(texts(in, "vpcSecurityGroupIds"), texts(in, "networkInterfaces.0.securityGroups")...),
		InstanceProfile:  text(in, "iamInstanceProfile.name"), Disks: map[string]lookup.Disk{},
	}
	for _, device := range list(in, "blockDeviceMappings") {
		live.Disks[text(device, "deviceName")] = lookup.Disk{
			SizeGiB: number(device, "ebs.volumeSize"), Type: text(device, "ebs.volumeType"),
			IOPS: number(device, "ebs.iops"), Throughput: number(device, "ebs.throughput"), Key: text(device, "ebs.kmsKeyId"),
		}
	}
	for _, specification := range list(in, "tagSpecifications") {
		if text(specification, "resourceType") == "instance" {
			live.InstanceTags = tagsAt(specification, "tags")
		}
	}
	return live
}

func autoScalingGroup(name string, in object) *lookup.Group {
	policy := Dig(in, "mixedInstancesPolicy")
	group := &lookup.Group{
		Name: name, Min: number(in, "minSize"), Max: number(in, "maxSize"), Desired: number(in, "desiredCapacity"),
		SubnetIDs: texts(in, "vpcZoneIdentifiers"), Tags: map[string]string{},
		Spot:       number(policy, "instancesDistribution.onDemandPercentageAboveBaseCapacity") < 100,
		TemplateID: text(policy, "launchTemplate.launchTemplateSpecification.launchTemplateId"),
	}
	for _, override := range list(policy, "launchTemplate.overrides") {
		group.InstanceTypes = append(group.InstanceTypes, text(override, "instanceType"))
	}
	for _, tag := range list(in, "tags") {
		group.Tags[text(tag, "key")] = text(tag, "value")
	}
	return group
}
