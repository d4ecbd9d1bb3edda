package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

// operator is an account whose clusters are made through the AWS API, which is far cheaper than `pulumi up`.
// Its lists come two items a page.
type operator struct {
	*harness.Stack
	t                     testing.TB
	box                   *harness.Box
	eks                   *eks.Client
	ec2                   *ec2.Client
	network               cloud.Network
	clusterRole, nodeRole string
}

func newOperator(t testing.TB) *operator {
	t.Helper()
	box := harness.New(t)
	box.Account.SetControlPlanes(false)
	box.Account.SetPageSize(2)
	o := &operator{Stack: box.EmptyProject("prod"), t: t, box: box, eks: eks.NewFromConfig(box.AWS()), ec2: ec2.NewFromConfig(box.AWS())}
	o.WriteFile("Pulumi.yaml", "name: shop\nruntime: go\n")
	var err error
	o.network, err = box.Account.NewNetwork(t.Context(), 2)
	require.NoError(t, err)
	o.clusterRole, err = box.Account.NewServiceRole(t.Context(), "cluster", "eks.amazonaws.com", "AmazonEKSClusterPolicy")
	require.NoError(t, err)
	o.nodeRole, err = box.Account.NewServiceRole(t.Context(), "nodes", "ec2.amazonaws.com",
		"AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly")
	require.NoError(t, err)
	return o
}

// tagWords reads tags written as "key=value key=value".
func tagWords(words string) map[string]string {
	tags := map[string]string{}
	for word := range strings.FieldsSeq(words) {
		key, value, _ := strings.Cut(word, "=")
		tags[key] = value
	}
	return tags
}

func tagWordsAs[Tag any](words string, tag func(key, value *string) Tag) (tags []Tag) {
	for key, value := range tagWords(words) {
		tags = append(tags, tag(&key, &value))
	}
	return tags
}

func (o *operator) ok(_ any, err error) {
	o.t.Helper()
	require.NoError(o.t, err)
}

func (o *operator) addCluster(name, version, tags string) *cloud.Cluster {
	o.t.Helper()
	o.ok(o.eks.CreateCluster(o.t.Context(), &eks.CreateClusterInput{
		Name: &name, Version: &version, RoleArn: &o.clusterRole, Tags: tagWords(tags),
		AccessConfig: &ekstypes.CreateAccessConfigRequest{AuthenticationMode: ekstypes.AuthenticationModeApi},
		ResourcesVpcConfig: &ekstypes.VpcConfigRequest{
			SubnetIds: o.network.PrivateSubnets, EndpointPrivateAccess: aws.Bool(true), EndpointPublicAccess: aws.Bool(false),
		},
	}))
	o.Run("keelson", "status", "--cluster", name, "--wait", "ready", "--timeout", "3m")
	cluster, err := o.box.Account.Cluster(name)
	require.NoError(o.t, err)
	return cluster
}

func (o *operator) addManagedGroup(cluster, name string, size int32, tags string, change ...func(*eks.CreateNodegroupInput)) {
	o.t.Helper()
	input := &eks.CreateNodegroupInput{
		ClusterName: &cluster, NodegroupName: &name, NodeRole: &o.nodeRole, Subnets: o.network.PrivateSubnets, Tags: tagWords(tags),
		ScalingConfig: &ekstypes.NodegroupScalingConfig{MinSize: aws.Int32(0), MaxSize: aws.Int32(5), DesiredSize: &size},
	}
	for _, apply := range change {
		apply(input)
	}
	o.ok(o.eks.CreateNodegroup(o.t.Context(), input))
}

// addSelfManagedGroup makes a group of one instance from AWS's image for a minor, and returns the image's ID.
func (o *operator) addSelfManagedGroup(cluster, name, minor, tags string) string {
	o.t.Helper()
	image, err := ssm.NewFromConfig(o.AWS()).GetParameter(o.t.Context(), &ssm.GetParameterInput{
		Name: aws.String("/aws/service/eks/optimized-ami/" + minor + "/amazon-linux-2023/x86_64/standard/recommended/image_id"),
	})
	require.NoError(o.t, err)
	template, err := o.ec2.CreateLaunchTemplate(o.t.Context(), &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &name,
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: image.Parameter.Value, InstanceType: ec2types.InstanceTypeM5Large},
	})
	require.NoError(o.t, err)
	o.ok(autoscaling.NewFromConfig(o.AWS()).CreateAutoScalingGroup(o.t.Context(), &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &name, MinSize: aws.Int32(1), MaxSize: aws.Int32(2), VPCZoneIdentifier: &o.network.PrivateSubnets[0],
		LaunchTemplate: &scalingtypes.LaunchTemplateSpecification{LaunchTemplateId: template.LaunchTemplate.LaunchTemplateId, Version: aws.String("1")},
		Tags: tagWordsAs(tags+" kubernetes.io/cluster/"+cluster+"=owned", func(key, value *string) scalingtypes.Tag {
			return scalingtypes.Tag{Key: key, Value: value, PropagateAtLaunch: aws.Bool(true)}
		}),
	}))
	return *image.Parameter.Value
}

// throttled runs a step while AWS throttles the first try of each kind of call.
func (o *operator) throttled(step func()) {
	o.t.Helper()
	seen := map[string]bool{}
	// The account calls Match under its own lock.
	remove := o.box.Account.Inject(cloud.Fault{Effect: cloud.Throttle, Match: func(call cloud.Call) bool {
		first := !seen[call.Service+call.Action]
		seen[call.Service+call.Action] = true
		return first
	}})
	step()
	remove()
	require.NotEmpty(o.t, seen, "nothing was throttled")
}

// keelson runs a command line under throttling, and requires the exit status.
func (o *operator) keelson(status int, line string) (output harness.Output) {
	o.t.Helper()
	o.throttled(func() { output = o.Try("keelson", strings.Fields(line)...) })
	require.Equal(o.t, status, output.ExitCode, "keelson %s\n%s\n%s", line, output.Stdout, output.Stderr)
	return output
}

// keelsonJSON is keelson for a result in JSON.
func (o *operator) keelsonJSON(status int, line string) (document jsonDocument) {
	o.t.Helper()
	require.NoError(o.t, json.Unmarshal([]byte(o.keelson(status, line+" --format json").Stdout), &document))
	return document
}

type jsonDocument map[string]any

// rows gives a line for each item of a list: the values of the fields.
func (d jsonDocument) rows(list string, fields ...string) []string {
	lines := []string{}
	for _, item := range d[list].([]any) {
		var values []string
		for _, field := range fields {
			values = append(values, fmt.Sprint(item.(map[string]any)[field]))
		}
		lines = append(lines, strings.Join(values, " "))
	}
	return lines
}
