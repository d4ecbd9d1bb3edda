package e2e

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/require"
)

// addLeftovers plants what a cluster's controllers make, with the tags and descriptions that they give it.
// It returns the IDs of what a sweep should delete once the cluster is gone, and of the volume.
func (o *operator) addLeftovers(cluster string) (sweepable []string, volume string) {
	o.t.Helper()
	owned, controller := "kubernetes.io/cluster/"+cluster+"=owned ", "elbv2.k8s.aws/cluster="+cluster+" "
	frontend := o.addSecurityGroup("k8s-web-"+cluster, "[k8s] Managed SecurityGroup for LoadBalancer", controller)
	backend := o.addSecurityGroup("k8s-traffic-"+cluster, "[k8s] Shared Backend SecurityGroup for LoadBalancer", controller)
	o.admitGroup(frontend, backend)
	o.admitGroup(backend, frontend)
	inTree := o.addSecurityGroup("k8s-elb-"+cluster, "Security group for Kubernetes ELB", owned)
	balancer, targets := o.addLoadBalancer("web-"+cluster, controller+"ingress.k8s.aws/stack=default/web", frontend)
	o.addClassicLoadBalancer("a1b2-"+cluster, owned+"kubernetes.io/service-name=default/web", inTree)
	leaked := o.addInterface("aws-K8S-i-0123456789abcdef0", backend,
		"cluster.k8s.amazonaws.com/name="+cluster+" eks:eni:owner=amazon-vpc-cni node.k8s.amazonaws.com/instance_id=i-0123456789abcdef0")
	branch := o.addInterface("aws-k8s-branch-eni", backend, owned+"eks:eni:owner=eks-vpc-resource-controller")
	logGroup := "/aws/eks/" + cluster + "/cluster"
	o.ok(cloudwatchlogs.NewFromConfig(o.AWS()).CreateLogGroup(o.t.Context(), &cloudwatchlogs.CreateLogGroupInput{LogGroupName: &logGroup}))
	disk, err := o.ec2.CreateVolume(o.t.Context(), &ec2.CreateVolumeInput{
		AvailabilityZone: &o.network.Zones[0], Size: aws.Int32(20), TagSpecifications: ec2TagWords(ec2types.ResourceTypeVolume,
			owned+"KubernetesCluster="+cluster+" kubernetes.io/created-for/pvc/name=data kubernetes.io/created-for/pvc/namespace=default"),
	})
	require.NoError(o.t, err)
	return []string{frontend, backend, inTree, balancer, targets, "a1b2-" + cluster, leaked, branch, logGroup}, *disk.VolumeId
}

func ec2TagWords(kind ec2types.ResourceType, words string) []ec2types.TagSpecification {
	if strings.TrimSpace(words) == "" {
		return nil
	}
	return []ec2types.TagSpecification{{
		ResourceType: kind, Tags: tagWordsAs(words, func(key, value *string) ec2types.Tag { return ec2types.Tag{Key: key, Value: value} }),
	}}
}

func (o *operator) addSecurityGroup(name, description, tags string) string {
	o.t.Helper()
	out, err := o.ec2.CreateSecurityGroup(o.t.Context(), &ec2.CreateSecurityGroupInput{
		GroupName: &name, Description: &description, VpcId: &o.network.VPC, TagSpecifications: ec2TagWords(ec2types.ResourceTypeSecurityGroup, tags),
	})
	require.NoError(o.t, err)
	return *out.GroupId
}

func (o *operator) admitGroup(group, source string) {
	o.t.Helper()
	o.ok(o.ec2.AuthorizeSecurityGroupIngress(o.t.Context(), &ec2.AuthorizeSecurityGroupIngressInput{
		GroupId: &group, IpPermissions: []ec2types.IpPermission{{
			IpProtocol: aws.String("tcp"), FromPort: aws.Int32(80), ToPort: aws.Int32(80), UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: &source}},
		}},
	}))
}

func (o *operator) addInterface(description, group, tags string) string {
	o.t.Helper()
	out, err := o.ec2.CreateNetworkInterface(o.t.Context(), &ec2.CreateNetworkInterfaceInput{
		SubnetId: &o.network.PrivateSubnets[0], Description: &description, Groups: []string{group},
		TagSpecifications: ec2TagWords(ec2types.ResourceTypeNetworkInterface, tags),
	})
	require.NoError(o.t, err)
	return *out.NetworkInterface.NetworkInterfaceId
}

// addLoadBalancer makes one that forwards to a target group, and returns both ARNs.
func (o *operator) addLoadBalancer(name, words string, groups ...string) (balancer, targets string) {
	o.t.Helper()
	client := elb.NewFromConfig(o.AWS())
	tags := tagWordsAs(words, func(key, value *string) elbtypes.Tag { return elbtypes.Tag{Key: key, Value: value} })
	made, err := client.CreateLoadBalancer(o.t.Context(), &elb.CreateLoadBalancerInput{
		Name: &name, Subnets: o.network.PublicSubnets, SecurityGroups: groups, Tags: tags,
	})
	require.NoError(o.t, err)
	group, err := client.CreateTargetGroup(o.t.Context(), &elb.CreateTargetGroupInput{
		Name: &name, VpcId: &o.network.VPC, Protocol: elbtypes.ProtocolEnumHttp, Port: aws.Int32(80), TargetType: elbtypes.TargetTypeEnumIp, Tags: tags,
	})
	require.NoError(o.t, err)
	balancer, targets = *made.LoadBalancers[0].LoadBalancerArn, *group.TargetGroups[0].TargetGroupArn
	o.ok(client.CreateListener(o.t.Context(), &elb.CreateListenerInput{
		LoadBalancerArn: &balancer, Protocol: elbtypes.ProtocolEnumHttp, Port: aws.Int32(80),
		DefaultActions: []elbtypes.Action{{Type: elbtypes.ActionTypeEnumForward, TargetGroupArn: &targets}},
	}))
	return balancer, targets
}

func (o *operator) addClassicLoadBalancer(name, words string, groups ...string) {
	o.t.Helper()
	o.ok(classic.NewFromConfig(o.AWS()).CreateLoadBalancer(o.t.Context(), &classic.CreateLoadBalancerInput{
		LoadBalancerName: &name, Subnets: o.network.PublicSubnets, SecurityGroups: groups,
		Listeners: []classictypes.Listener{{Protocol: aws.String("TCP"), LoadBalancerPort: 80, InstancePort: aws.Int32(30080)}},
		Tags:      tagWordsAs(words, func(key, value *string) classictypes.Tag { return classictypes.Tag{Key: key, Value: value} }),
	}))
}
