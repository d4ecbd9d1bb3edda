package cloud_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
)

func TestAccountsAreIsolatedAndClustersLeaveOnlyTheirLogs(t *testing.T) {
	a, other := newAccount(t, "cn-north-1"), newAccount(t, "cn-north-1")
	a.SetControlPlanes(false)
	before, err := a.Inventory(t.Context())
	require.NoError(t, err)

	created := a.eks("POST /clusters", goodCluster, `logging: {clusterLogging: [{types: [api], enabled: true}]}`)
	assert.Equal(t, "arn:aws-cn:eks:cn-north-1:"+a.ID+":cluster/c", created.field("arn"))
	a.eks("POST /clusters/c/node-groups", goodGroup).ok()
	assert.ErrorContains(t, a.query("ec2:DeleteSubnet", "SubnetId=$a").err, "DependencyViolation")
	assert.JSONEq(t, `{"clusters": []}`, other.eks("GET /clusters").ok())
	assert.NotContains(t, other.query("ec2:DescribeVpcs").ok(), a.names["vpc"])
	assert.ErrorContains(t, a.by(cloud.Credentials{AccessKeyID: "UNKNOWN", SecretAccessKey: "x"}).eks("GET /clusters").err, "InvalidClientTokenId")

	a.eks("DELETE /clusters/c/node-groups/g").ok()
	a.eks("DELETE /clusters/c").ok()
	after, err := a.Inventory(t.Context())
	require.NoError(t, err)
	assert.Equal(t, append(before, cloud.Resource{Type: "logs:log-group", ID: "/aws/eks/c/cluster", Tags: map[string]string{}}), after)
}

func TestAssumeRoleHonoursTrust(t *testing.T) {
	a := newAccount(t, "eu-west-1")
	alice, err := a.NewUser(t.Context(), "team/alice")
	require.NoError(t, err)
	assume := func(who cloud.Credentials, role string) error {
		return a.by(who).query("sts:AssumeRole", "RoleArn=arn:aws:iam::$account:role/"+role, "RoleSessionName=test").err
	}
	create := func(role, principal string) answer {
		return a.query("iam:CreateRole", "RoleName="+role,
			`AssumeRolePolicyDocument={"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "`+principal+`"}}}`)
	}
	create("hers", alice.ARN).ok()
	create("anyones", "arn:aws:iam::$account:root").ok()
	assert.ErrorContains(t, create("nobodys", "arn:aws:iam::$account:role/missing").err, "Invalid principal")

	assert.NoError(t, assume(alice, "hers"))
	assert.ErrorContains(t, assume(a.Deployer, "hers"), "AccessDenied")
	assert.NoError(t, assume(a.Deployer, "anyones"))
	assert.ErrorContains(t, assume(alice, "anyones"), "AccessDenied", "her own policies must allow it")
}

func TestImages(t *testing.T) {
	a := newAccount(t, "eu-west-1")
	const line = "/aws/service/eks/optimized-ami/1.36/amazon-linux-2023/arm64/standard/"
	recommended := a.parameter(line + "recommended/image_id").field("Value")
	assert.Equal(t, recommended, a.parameter(line+"amazon-eks-node-al2023-arm64-standard-1.36-v20261215/image_id").field("Value"))
	image := a.query("ec2:DescribeImages", "ImageId.1="+recommended)
	assert.Equal(t, "arm64", image.field("architecture"))
	assert.Equal(t, "/dev/xvda", image.field("rootDeviceName"))
	assert.ErrorContains(t, a.parameter("/aws/service/bottlerocket/aws-k8s-1.36/x86_64/1.63.0-a41c7f63/image_id").err, "ParameterNotFound")

	a.PublishImages()
	assert.NotEqual(t, recommended, a.parameter(line+"recommended/image_id").field("Value"))
	assert.Equal(t, "1.63.0-a41c7f63", a.parameter("/aws/service/bottlerocket/aws-k8s-1.36/x86_64/latest/image_version").field("Value"))
}

func TestCallsFaultsAndPages(t *testing.T) {
	a := newRecordedCluster(t)
	a.eks("POST /clusters", goodCluster, "name: d").ok()
	a.SetPageSize(1)
	a.ResetCalls()
	remove := a.Inject(cloud.Fault{Action: "ListClusters", Skip: 1, Times: 1, Effect: cloud.Throttle})
	defer remove()

	next := "GET /clusters?nextToken=" + a.eks("GET /clusters").field("nextToken")
	assert.ErrorContains(t, a.eks(next).err, "ThrottlingException")
	assert.JSONEq(t, `{"clusters": ["d"]}`, a.eks(next).ok())
	a.eks("DELETE /clusters/d").ok()

	calls := a.Calls()
	require.Len(t, calls, 4)
	assert.Equal(t, http.StatusBadRequest, calls[1].Status)
	assert.False(t, calls[2].Mutating)
	assert.True(t, calls[3].Mutating)
	assert.Equal(t, "d", calls[3].Params["name"])
}
