package cloud_test

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
)

// TestKubernetes shares one real control plane between its parts, which run in order.
func TestKubernetes(t *testing.T) {
	a := newAccount(t, "eu-west-1")
	created := a.eks("POST /clusters", goodCluster)
	a.names["endpoint"], a.names["ca"] = created.field("endpoint"), created.field("data")
	a.names["clusterGroup"] = created.field("clusterSecurityGroupId")
	eventually(t, "the control plane", func() bool { return a.eks("GET /clusters/c").field("status") != "CREATING" })
	if described := a.eks("GET /clusters/c"); described.field("status") != "ACTIVE" {
		t.Fatal(described.field("message"))
	}
	cluster, err := a.Cluster("c")
	require.NoError(t, err)

	for _, part := range []struct {
		name string
		test func(account, *cloud.Cluster)
	}{
		{"tokens", testTokens}, {"endpoint", testEndpoint}, {"managed groups", testManagedGroups},
		{"Fargate", testFargate}, {"self-managed groups", testSelfManagedGroups},
	} {
		t.Run(part.name, func(t *testing.T) { part.test(a.in(t), cluster) })
	}
}

func (a account) token(cluster string, at time.Time) string {
	request, err := http.NewRequest(http.MethodGet, "https://sts.eu-west-1.amazonaws.com/?Action=GetCallerIdentity&Version=2011-06-15&X-Amz-Expires=60", nil)
	require.NoError(a.t, err)
	request.Header.Set("x-k8s-aws-id", cluster)
	keys, err := a.AWSConfigFor(a.as).Credentials.Retrieve(a.t.Context())
	require.NoError(a.t, err)
	signed, _, err := v4.NewSigner().PresignHTTP(a.t.Context(), keys, request, fmt.Sprintf("%x", sha256.Sum256(nil)), "sts", a.Region, at)
	require.NoError(a.t, err)
	return "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(signed))
}

// get reads from the cluster's endpoint, and returns the status.
func (a account) get(path, token string, timeout time.Duration) (int, error) {
	authority, err := base64.StdEncoding.DecodeString(a.names["ca"])
	require.NoError(a.t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	request, err := http.NewRequest(http.MethodGet, a.names["endpoint"]+path, nil)
	require.NoError(a.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	client := http.Client{Timeout: timeout, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

func testTokens(a account, _ *cloud.Cluster) {
	expect := func(want int, path, token, why string) {
		a.t.Helper()
		status, err := a.get("/api/v1"+path, token, time.Minute)
		require.NoError(a.t, err)
		assert.Equal(a.t, want, status, why)
	}
	associate := func(policy, scope string) {
		a.eks("POST /clusters/c/access-entries/arn:aws:iam::$account:role%2Fdeployer/access-policies",
			`{policyArn: "arn:aws:eks::aws:cluster-access-policy/`+policy+`", accessScope: `+scope+`}`).ok()
	}
	token := a.token("c", time.Now())
	expect(http.StatusUnauthorized, "/pods", token, "no entry")
	a.eks("POST /clusters/c/access-entries", `principalArn: "arn:aws:iam::$account:role/deployer"`).ok()
	expect(http.StatusForbidden, "/pods", token, "no policy")
	associate("AmazonEKSViewPolicy", "{type: cluster}")
	expect(http.StatusOK, "/pods", token, "view")
	expect(http.StatusForbidden, "/namespaces/team-a/secrets", token, "view reads no Secrets")
	associate("AmazonEKSEditPolicy", `{type: namespace, namespaces: ["team-*"]}`)
	expect(http.StatusOK, "/namespaces/team-a/secrets", token, "edit, in scope")
	expect(http.StatusForbidden, "/namespaces/default/secrets", token, "edit, out of scope")

	wrongSecret := a.Deployer
	wrongSecret.SecretAccessKey = "wrong"
	expect(http.StatusOK, "/pods", a.token("c", time.Now().Add(-10*time.Minute)), "ten minutes old")
	expect(http.StatusUnauthorized, "/pods", a.token("c", time.Now().Add(-16*time.Minute)), "expired")
	expect(http.StatusUnauthorized, "/pods", a.token("other", time.Now()), "another cluster's")
	expect(http.StatusUnauthorized, "/pods", a.by(wrongSecret).token("c", time.Now()), "wrong secret")
}

func testEndpoint(a account, cluster *cloud.Cluster) {
	require.NoError(a.t, cluster.SetEndpoint(cloud.Closed))
	_, err := a.get("/livez", "", time.Minute)
	assert.ErrorIs(a.t, err, syscall.ECONNREFUSED)
	require.NoError(a.t, cluster.SetEndpoint(cloud.Silent))
	_, err = a.get("/livez", "", 200*time.Millisecond)
	assert.ErrorContains(a.t, err, "Timeout")
	require.NoError(a.t, cluster.SetEndpoint(cloud.Open))
	_, err = a.get("/livez", "", time.Minute)
	assert.NoError(a.t, err)
}

func (a account) nodesWith(cluster *cloud.Cluster, label string) []cloud.Node {
	nodes, err := cluster.Nodes(a.t.Context())
	require.NoError(a.t, err)
	return slices.DeleteFunc(nodes, func(node cloud.Node) bool { return node.Metadata.Labels[label] == "" })
}

func testManagedGroups(a account, cluster *cloud.Cluster) {
	dns := func() string { return a.eks("GET /clusters/c/addons/coredns").field("status") }
	a.eks("POST /clusters/c/addons", `{addonName: coredns, configurationValues: "nodeSelector: {dns: here}"}`).ok()
	a.eks("POST /clusters/c/node-groups", goodGroup, `{amiType: BOTTLEROCKET_ARM_64, instanceTypes: [m7g.large], labels: {team: a}}`).ok()
	nodes := a.nodesWith(cluster, "team")
	require.Len(a.t, nodes, 2, "%v", cluster.JoinFailures())
	assert.Equal(a.t, "arm64", nodes[0].Status.NodeInfo.Architecture)
	assert.NotEqual(a.t, nodes[0].Metadata.Labels["topology.kubernetes.io/zone"], nodes[1].Metadata.Labels["topology.kubernetes.io/zone"])
	assert.Equal(a.t, "DEGRADED", dns())

	a.eks("POST /clusters/c/node-groups/g/update-config", `labels: {addOrUpdateLabels: {dns: here}, removeLabels: [team]}`).ok()
	assert.Empty(a.t, a.nodesWith(cluster, "team"))
	eventually(a.t, "coredns", func() bool { return dns() == "ACTIVE" })

	a.PublishImages()
	a.eks("POST /clusters/c/node-groups/g/update-version").ok()
	assert.Equal(a.t, []cloud.Roll{{Group: "g", Reason: "release 1.62.0-5d7e9b10 to 1.63.0-a41c7f63"}}, cluster.Rolls())
	assert.Contains(a.t, a.nodesWith(cluster, "dns")[0].Status.NodeInfo.OSImage, "1.63.0")
}

func testFargate(a account, cluster *cloud.Cluster) {
	a.eks("POST /clusters/c/fargate-profiles", goodProfile).ok()
	ranOn := func(namespace string) string {
		ctx, pods := a.t.Context(), []cloud.Pod(nil)
		require.NoError(a.t, cluster.Do(ctx, http.MethodPost, "/api/v1/namespaces", map[string]any{"metadata": map[string]string{"name": namespace}}, nil))
		pod := a.toJSON(`{metadata: {name: p}, spec: {containers: [{name: c, image: i}], tolerations: [{operator: Exists}]}}`)
		eventually(a.t, "the default service account", func() bool {
			return cluster.Do(ctx, http.MethodPost, "/api/v1/namespaces/"+namespace+"/pods", json.RawMessage(pod), nil) == nil
		})
		eventually(a.t, "the pod", func() bool {
			pods, _ = cluster.Pods(ctx, namespace)
			return len(pods) == 1 && pods[0].Status.Phase == "Running"
		})
		return pods[0].Spec.NodeName
	}
	assert.True(a.t, strings.HasPrefix(ranOn("jobs"), "fargate-"))
	assert.True(a.t, strings.HasPrefix(ranOn("shop"), "i-"))
	a.eks("DELETE /clusters/c/fargate-profiles/p").ok()
	eventually(a.t, "the Fargate node to go", func() bool { return len(a.nodesWith(cluster, "eks.amazonaws.com/compute-type")) == 0 })
}

func testSelfManagedGroups(a account, cluster *cloud.Cluster) {
	role, err := a.NewServiceRole(a.t.Context(), "own", "ec2.amazonaws.com", "AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKS_CNI_Policy")
	require.NoError(a.t, err)
	a.query("iam:CreateInstanceProfile", "InstanceProfileName=own").ok()
	a.query("iam:AddRoleToInstanceProfile", "InstanceProfileName=own", "RoleName=own").ok()
	image, err := a.NewImage(a.t.Context(), "al2023", "x86_64", "1.36")
	require.NoError(a.t, err)
	launch := func(name, serviceRange, label, securityGroup string) {
		config := a.expand(`{apiVersion: node.eks.aws/v1alpha1, kind: NodeConfig, spec: {
			cluster: {name: c, apiServerEndpoint: "$endpoint", certificateAuthority: "$ca", cidr: ` + serviceRange + `},
			kubelet: {flags: ["--node-labels=` + label + `=yes", "--register-with-taints=own=yes:NoSchedule"]}}}`)
		a.template(name, "ImageId="+image, "InstanceType=m5.large", "IamInstanceProfile.Name=own", "SecurityGroupId.1="+securityGroup, userData(config))
		a.query("autoscaling:CreateAutoScalingGroup", "AutoScalingGroupName="+name, "LaunchTemplate.LaunchTemplateName="+name,
			"MinSize=1", "MaxSize=1", "VPCZoneIdentifier=$a").ok()
	}
	launch("good", "172.20.0.0/16", "own", "$clusterGroup")
	launch("range", "10.100.0.0/16", "own", "$clusterGroup")
	launch("label", "172.20.0.0/16", "node-role.kubernetes.io/worker", "$clusterGroup")
	launch("outside", "172.20.0.0/16", "own", a.query("ec2:CreateSecurityGroup", "GroupName=g", "GroupDescription=g", "VpcId=$vpc").field("groupId"))
	assert.Contains(a.t, cluster.JoinFailures()["good"], "no EC2_LINUX access entry")

	a.eks("POST /clusters/c/access-entries", `{principalArn: "`+role+`", type: EC2_LINUX}`).ok()
	failures := cluster.JoinFailures()
	assert.Contains(a.t, failures["range"], "service range")
	assert.Contains(a.t, failures["label"], "reserved label")
	assert.Contains(a.t, failures["outside"], "443")
	nodes := a.nodesWith(cluster, "own")
	require.Len(a.t, nodes, 1, "%v", failures)
	assert.Equal(a.t, []cloud.Taint{{Key: "own", Value: "yes", Effect: "NoSchedule"}}, nodes[0].Spec.Taints)

	a.query("autoscaling:StartInstanceRefresh", "AutoScalingGroupName=good").ok()
	assert.Contains(a.t, cluster.Rolls(), cloud.Roll{Group: "good", Reason: "instance refresh"})
	assert.NotEqual(a.t, nodes[0].Metadata.Name, a.nodesWith(cluster, "own")[0].Metadata.Name)
}
