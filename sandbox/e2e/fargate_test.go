package e2e

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

func TestFargateOnlyWithoutEgress(t *testing.T) {
	t.Parallel()
	const mirror = "111122223333.dkr.ecr.eu-west-1.amazonaws.com/mirror"
	box := harness.New(t)
	s := box.Stack("fargate", `
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36", protect: false}
  keelson:network: {zones: 2, egress: none}
  keelson:mirror: {images: `+mirror+`}
  keelson:fargateProfiles:
    system: {selectors: [{namespace: kube-system}]}
  keelson:charts:
    aws-load-balancer-controller: {}
`)
	s.Up()
	i := newInspector(t, box, s)
	assert.Equal(t, []string{"coredns"}, i.addonNames(t), "no DaemonSet runs on Fargate")
	assert.Equal(t, "Fargate", i.addonValues(t, "coredns").at("computeType"))
	assert.Contains(t, i.running(t, "kube-system", "coredns", 2)[0].Spec.NodeName, "fargate-")

	s.Set("keelson:karpenter.pools.general", harness.YAML("{instanceFamilies: [m7g]}"))
	s.Up()
	s.RequireNoChanges("--refresh")

	for name, image := range map[string]string{
		"metrics-server":               "registry.k8s.io/metrics-server/metrics-server",
		"aws-load-balancer-controller": "public.ecr.aws/eks/aws-load-balancer-controller",
		"karpenter":                    "public.ecr.aws/karpenter/controller",
	} {
		pod := i.running(t, "kube-system", name, 2)[0]
		assert.Contains(t, pod.Spec.NodeName, "fargate-", name)
		assert.Contains(t, pod.Spec.Containers[0].Image, mirror+"/"+image+":")
	}
	for _, name := range []string{"aws-load-balancer-controller", "karpenter"} {
		annotations, _ := i.object(t, "/api/v1/namespaces/kube-system/serviceaccounts/"+name).at("metadata.annotations").(map[string]any)
		role, _ := annotations["eks.amazonaws.com/role-arn"].(string)
		require.NotEmpty(t, role, "%s gets IRSA by itself", name)
		assert.Contains(t, (&deployment{iam: i.iam}).trustPolicy(t, role), "system:serviceaccount:kube-system:"+name)
		assert.Empty(t, i.podIdentityRole(t, "kube-system", name))
	}
	assert.Subset(t, s.ReleaseValues("kube-system", "karpenter")["settings"], map[string]any{"isolatedVPC": true})
	assert.Subset(t, s.ReleaseValues("kube-system", "aws-load-balancer-controller"), map[string]any{"enableWafv2": false, "enableShield": false})

	endpoints, err := ec2.NewFromConfig(box.AWS()).DescribeVpcEndpoints(t.Context(), &ec2.DescribeVpcEndpointsInput{})
	require.NoError(t, err)
	var services []string
	for _, endpoint := range endpoints.VpcEndpoints {
		services = append(services, strings.TrimPrefix(*endpoint.ServiceName, "com.amazonaws.eu-west-1."))
	}
	assert.Subset(t, services, []string{"ec2", "ecr.api", "ecr.dkr", "eks", "elasticloadbalancing", "s3", "sqs", "ssm", "sts"})
}
