package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

// stackWithReferences names one of everything that an account can lack.
const stackWithReferences = `
config:
  aws:region: eu-west-1
  keelson:cluster:
    name: shop
    version: "1.36"
    serviceCidr: 172.20.0.0/16
    endpoint: {allowFrom: [10.8.0.0/16]}
    encryption: {keyArn: "KEY"}
  keelson:network:
    endpoints: [sqs]
    existing: {vpcId: VPC, subnetTags: {scope: private}, publicSubnetIds: [PUBLIC]}
  keelson:access:
    admins: [role/teams/ops]
    deployers: [role/deployer]
  keelson:nodeGroups:
    core:
      instanceTypes: [m5.large]
      size: {min: 2, max: 4}
      image: {release: 1.36.2-20261201}
      ssh: {keyName: ops, allowFrom: [10.8.0.0/16]}
      policyArns: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]
      securityGroups: {tags: {role: db}}
    custom:
      kind: self-managed
      instanceTypes: [m5.large]
      size: {min: 0, max: 2}
      image: {id: AMI}
      roleArn: "ROLE"
`

func TestRefusalsFromTheAccount(t *testing.T) {
	t.Parallel()
	box, ctx := harness.New(t), t.Context()
	compute, keys := ec2.NewFromConfig(box.AWS()), kms.NewFromConfig(box.AWS())
	network := made(box.Account.NewNetwork(ctx, 3))(t)
	key := made(keys.CreateKey(ctx, &kms.CreateKeyInput{}))(t).KeyMetadata
	made(box.Account.NewRole(ctx, "teams/ops"))(t)
	made(compute.CreateKeyPair(ctx, &ec2.CreateKeyPairInput{KeyName: aws.String("ops")}))(t)
	addDatabaseGroup := func(name string) {
		made(compute.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
			GroupName: &name, Description: &name, VpcId: &network.VPC, TagSpecifications: ec2TagWords(ec2types.ResourceTypeSecurityGroup, "role=db"),
		}))(t)
	}
	addDatabaseGroup("first")
	s := box.Stack("refused", strings.NewReplacer(
		"KEY", *key.Arn, "VPC", network.VPC, "PUBLIC", network.PublicSubnets[0],
		"AMI", made(box.Account.NewImage(ctx, "al2023", "x86_64", "1.36"))(t),
		"ROLE", made(box.Account.NewServiceRole(ctx, "nodes", "ec2.amazonaws.com"))(t),
	).Replace(stackWithReferences))

	t.Run("all that it names is there", func(t *testing.T) {
		requireAcceptance(t, box, s)
	})

	t.Run("a denied check warns, and a denied value stops", func(t *testing.T) {
		defer box.Account.Inject(cloud.Fault{Action: "DescribeKeyPairs", Effect: cloud.Deny})()
		defer box.Account.Inject(cloud.Fault{Action: "GetPolicy", Effect: cloud.Deny})()
		defer box.Account.Inject(cloud.Fault{Action: "DescribeClusterVersions", Effect: cloud.Deny})()
		defer box.Account.Inject(cloud.Fault{Action: "DescribeKey", Effect: cloud.Refuse})()
		defer box.Account.Inject(cloud.Fault{Action: "DescribeImages", Effect: cloud.Deny})()
		defer box.Account.Inject(cloud.Fault{Action: "DescribeAddonVersions", Effect: cloud.Refuse})()
		result := requireRefusal(t, box, s,
			"warning lookup-denied nodeGroups.core.ssh.keyName",
			"warning lookup-denied nodeGroups.core.policyArns[0]",
			"warning lookup-denied cluster.version",
			"warning lookup-failed cluster.encryption.keyArn",
			"error lookup-denied nodeGroups.custom.image.id",
			"error lookup-failed addons.coredns",
		)
		assert.Contains(t, result.Errors(), "allow ec2:DescribeImages")
	})

	t.Run("every mistake at once", func(t *testing.T) {
		s := s.For(t)
		made(keys.DisableKey(ctx, &kms.DisableKeyInput{KeyId: key.KeyId}))(t)
		made(cloudwatchlogs.NewFromConfig(box.AWS()).CreateLogGroup(ctx, &cloudwatchlogs.CreateLogGroupInput{LogGroupName: aws.String("/aws/eks/shop/cluster")}))(t)
		made(compute.CreateVpcEndpoint(ctx, &ec2.CreateVpcEndpointInput{
			VpcId: &network.VPC, ServiceName: aws.String("com.amazonaws.eu-west-1.sqs"), VpcEndpointType: ec2types.VpcEndpointTypeInterface,
			PrivateDnsEnabled: aws.Bool(true), SubnetIds: network.PrivateSubnets[:1],
		}))(t)
		made(compute.ModifyVpcAttribute(ctx, &ec2.ModifyVpcAttributeInput{
			VpcId: &network.VPC, EnableDnsHostnames: &ec2types.AttributeBooleanValue{Value: aws.Bool(false)},
		}))(t)
		addDatabaseGroup("second")
		// It has the main route table, which leads nowhere.
		tiny := made(compute.CreateSubnet(ctx, &ec2.CreateSubnetInput{
			VpcId: &network.VPC, CidrBlock: aws.String("10.0.255.240/28"), AvailabilityZone: &network.Zones[0],
		}))(t).Subnet.SubnetId
		stranger := made(box.Account.NewNetwork(ctx, 1))(t).PrivateSubnets[0]

		s.Unset("keelson:cluster.endpoint")
		s.Set("keelson:cluster.serviceCidr", "10.0.0.0/20")
		s.Set("keelson:network.prefixDelegation", true)
		s.Set("keelson:network.endpoints", []string{"sqs", "no-such-service"})
		s.Set("keelson:network.existing.publicSubnetIds", []string{*tiny})
		s.Set("keelson:access", harness.YAML(`{admins: [role/ops, user/nobody]}`))
		s.Set("keelson:addons.no-such-addon.enabled", true)
		s.Set("keelson:nodeGroups.core.image.release", "1.36.0-20260101")
		s.Set("keelson:nodeGroups.core.ssh.keyName", "lost")
		s.Set("keelson:nodeGroups.core.policyArns", []string{"arn:aws:iam::aws:policy/NoSuchPolicy"})
		s.Set("keelson:nodeGroups.custom.image.id", made(box.Account.NewImage(ctx, "al2023", "arm64", "1.36"))(t))
		s.Set("keelson:nodeGroups.custom.roleArn", made(box.Account.NewServiceRole(ctx, "lambda", "lambda.amazonaws.com"))(t))
		s.Set("keelson:nodeGroups.custom.accessEntry", false)
		group := func(key, settings string) {
			s.Set("keelson:nodeGroups."+key, harness.YAML("{size: {min: 0, max: 3}, "+settings+"}"))
		}
		group("old", `instanceTypes: [m5.large], version: "1.35"`)
		group("huge", `instanceTypes: [u-6tb1.56xlarge, m5.large], capacity: spot`)
		group("rare", `instanceTypes: [m5.96xlarge]`)
		group("lost", `instanceTypes: [m5.large], image: {id: ami-00000000000000000}, subnetIds: [subnet-00000000000000000]`)
		group("tight", `instanceTypes: [m5.large], subnetIds: [`+*tiny+`]`)
		group("exposed", `instanceTypes: [m5.large], subnetIds: [`+network.PublicSubnets[1]+`]`)
		group("astray", `instanceTypes: [m5.large], subnetIds: [`+stranger+`]`)
		requireRefusal(t, box, s,
			"error key-unusable cluster.encryption.keyArn",
			"error log-group-exists cluster.name",
			"error service-range-in-vpc cluster.serviceCidr",
			"warning endpoint-unreachable cluster.endpoint",
			"error vpc-dns network.existing.vpcId",
			"error subnet-routes network.existing.publicSubnetIds",
			"error endpoint-exists network.endpoints[0]",
			"error endpoint-unavailable network.endpoints[1]",
			"error principal-not-found access.admins[0]",
			"error principal-not-found access.admins[1]",
			"error caller-not-admin access.deployers",
			"error addon-unavailable addons.no-such-addon",
			"error image-not-found nodeGroups.core.image.release",
			"error key-pair-not-found nodeGroups.core.ssh.keyName",
			"error policy-not-found nodeGroups.core.policyArns[0]",
			"error security-group-match nodeGroups.core.securityGroups.tags",
			"error image-unusable nodeGroups.custom.image.id",
			"error role-unusable nodeGroups.custom.roleArn",
			"error node-access-entry nodeGroups.custom.accessEntry",
			"error instance-type-unsuitable nodeGroups.huge.instanceTypes[0]",
			"warning mixed-sizes nodeGroups.huge.instanceTypes",
			"error new-group-version nodeGroups.old.version",
			"error instance-type-unavailable nodeGroups.rare.instanceTypes[0]",
			"error image-not-found nodeGroups.lost.image.id",
			"error subnet-not-found nodeGroups.lost.subnetIds[0]",
			"error subnet-addresses nodeGroups.tight.size.max",
			"error no-way-out nodeGroups.tight.subnetIds",
			"error subnet-routes nodeGroups.exposed.subnetIds",
			"error subnet-vpc nodeGroups.astray.subnetIds[0]",
		)
	})

	small := func(t *testing.T, settings string) *harness.Stack {
		return box.Stack(strings.ReplaceAll(strings.ToLower(t.Name()[strings.LastIndex(t.Name(), "/")+1:]), "_", "-"), `
config:
  aws:region: eu-west-1
  keelson:nodeGroups: {core: {instanceTypes: [m5.large], size: {min: 2, max: 4}}}
  `+settings)
	}
	t.Run("one zone", func(t *testing.T) {
		other := made(box.Account.NewNetwork(ctx, 1))(t)
		requireRefusal(t, box, small(t, fmt.Sprintf(`keelson:cluster: {version: "1.34", ipFamily: ipv6}
  keelson:network: {existing: {vpcId: %s, subnetTags: {scope: "priv*"}}}`, other.VPC)+withoutCharts),
			"error version-needs-extended cluster.version",
			"error subnet-zones network.existing.subnetTags",
			"error subnet-ipv6 network.existing.subnetTags",
		)
	})
	t.Run("no vpc", func(t *testing.T) {
		offerOneVersion(box, "1.35", 400)
		requireRefusal(t, box, small(t, `keelson:cluster: {version: "1.36"}
  keelson:network: {existing: {vpcId: vpc-00000000000000000, subnetTags: {scope: "*"}}}`+withoutCharts),
			"error version-unavailable cluster.version",
			"error vpc-not-found network.existing.vpcId",
		)
	})
}

// In us-east-1 one zone takes no control plane, and which name it has differs between accounts.
func TestRefusalsOfZonesAndCallers(t *testing.T) {
	t.Parallel()
	box := harness.NewIn(t, "us-east-1")
	zones := made(ec2.NewFromConfig(box.AWS()).DescribeAvailabilityZones(t.Context(), &ec2.DescribeAvailabilityZonesInput{
		ZoneIds: []string{"use1-az3"},
	}))(t).AvailabilityZones
	barred := *zones[0].ZoneName
	s := box.Stack("zones", `
config:
  aws:region: us-east-1
  keelson:cluster: {version: "1.36", endpoint: {allowFrom: [10.8.0.0/16]}}
  keelson:network: {zones: [`+barred+`, us-east-1g]}
  keelson:nodeGroups: {core: {instanceTypes: [m5.large], size: {min: 2, max: 4}}}
`)
	offerOneVersion(box, "1.36", 30)
	reader := made(box.Account.NewRole(t.Context(), "reader"))(t)
	made(iam.NewFromConfig(box.AWS()).PutRolePolicy(t.Context(), &iam.PutRolePolicyInput{
		RoleName: aws.String("reader"), PolicyName: aws.String("list"),
		PolicyDocument: aws.String(`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "eks:List*", "Resource": "*"}]}`),
	}))(t)
	for _, variable := range box.Account.EnvFor(reader) {
		name, value, _ := strings.Cut(variable, "=")
		s.Setenv(name, value)
	}
	refused := requireRefusal(t, box, s,
		"error zone-barred network.zones[0]",
		"error zone-unavailable network.zones[1]",
		"error instance-type-unavailable nodeGroups.core.instanceTypes[0]",
		"error caller-not-admin access.deployers",
	)
	assert.Contains(t, refused.Warnings(), "[standard-support")

	s.Set("keelson:network.zones", 5)
	s.Set("keelson:nodeGroups.core.instanceTypes", []string{"m5.large", "c4.large"})
	result := requireAcceptance(t, box, s, "warning caller-not-admin access.deployers")
	var chosen []string
	for _, step := range result.Changes() {
		if step.Type == "aws:ec2/subnet:Subnet" {
			chosen = append(chosen, step.Inputs["availabilityZone"].(string))
		}
	}
	assert.Len(t, chosen, 10)
	assert.NotContains(t, chosen, barred)
}

func TestEndpointNamesInChina(t *testing.T) {
	t.Parallel()
	box := harness.NewIn(t, "cn-north-1")
	s := box.Stack("china", `
config:
  aws:region: cn-north-1
  keelson:cluster: {version: "1.36"}
  keelson:network: {zones: 2, egress: none}
  keelson:nodeGroups: {core: {instanceTypes: [m5.large], size: {min: 2, max: 2}, autoscale: false}}
`+withoutCharts)
	var services []any
	for _, step := range requireAcceptance(t, box, s).Changes() {
		services = append(services, step.Inputs["serviceName"])
	}
	assert.Subset(t, services, []any{
		"cn.com.amazonaws.cn-north-1.ec2", "cn.com.amazonaws.cn-north-1.ecr.dkr", "com.amazonaws.cn-north-1.s3", "com.amazonaws.cn-north-1.ssm",
	})
}
