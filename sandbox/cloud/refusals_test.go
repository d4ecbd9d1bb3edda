package cloud_test

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"
)

type refusal struct{ change, want string }

// refuses tries a good call with each change, and then as it is.
func (a account) refuses(call, good string, cases ...refusal) {
	a.t.Helper()
	for _, c := range cases {
		assert.ErrorContains(a.t, a.eks(call, good, c.change).err, c.want, "%s with %s", call, c.change)
	}
	a.eks(call, good).ok()
}

func newRecordedCluster(t *testing.T) account {
	t.Helper()
	a := newAccount(t, "eu-west-1")
	a.SetControlPlanes(false)
	a.eks("POST /clusters", goodCluster).ok()
	return a
}

func TestClusterRefusals(t *testing.T) {
	a := newAccount(t, "eu-west-1")
	a.SetControlPlanes(false)
	a.refuses("POST /clusters", goodCluster,
		refusal{`name: -c`, "must match"},
		refusal{`version: "1.31"`, "unsupported Kubernetes version"},
		refusal{`{version: "1.34", upgradePolicy: {supportType: STANDARD}}`, "EXTENDED"},
		refusal{`roleArn: "$nodeRole"`, "trust policy"},
		refusal{`resourcesVpcConfig: {subnetIds: [$a, $public]}`, "two different AZs"},
		refusal{`resourcesVpcConfig: {subnetIds: [$a, subnet-0]}`, "does not exist"},
		refusal{`resourcesVpcConfig: {subnetIds: [$a, $b], securityGroupIds: [sg-0]}`, "does not exist"},
		refusal{`resourcesVpcConfig: {subnetIds: [$a, $b], endpointPublicAccess: false}`, "both be false"},
		refusal{`resourcesVpcConfig: {subnetIds: [$a, $b], publicAccessCidrs: [10.0.0.0/8]}`, "publicAccessCidrs"},
		refusal{`kubernetesNetworkConfig: {serviceIpv4Cidr: 10.0.0.0/20}`, "overlaps"},
		refusal{`kubernetesNetworkConfig: {serviceIpv4Cidr: 100.64.0.0/16}`, "private range"},
		refusal{`kubernetesNetworkConfig: {ipFamily: ipv6}`, "IPv6 CIDR"},
		refusal{`encryptionConfig: [{provider: {keyArn: "arn:aws:kms:us-east-1:$account:key/1"}}]`, "symmetric key"},
		refusal{`{computeConfig: {enabled: true}, bootstrapSelfManagedAddons: false}`, "fully enabled"},
		refusal{`tags: {"aws:x": y}`, "reserved prefix"},
	)
	assert.ErrorContains(t, a.eks("POST /clusters", goodCluster).err, "ResourceInUseException")
	for change, want := range map[string]string{
		`accessConfig: {authenticationMode: API_AND_CONFIG_MAP}`:                      "Unsupported authentication mode",
		`resourcesVpcConfig: {endpointPrivateAccess: true}`:                           "already at the desired",
		`{zonalShiftConfig: {enabled: true}, upgradePolicy: {supportType: STANDARD}}`: "one type of update",
	} {
		assert.ErrorContains(t, a.eks("POST /clusters/c/update-config", change).err, want)
	}
	a.refuses("POST /clusters/c/updates", `version: "1.37"`, refusal{`version: "1.35"`, "from 1.36 to 1.35"})
}

func (a account) template(name string, params ...string) {
	a.t.Helper()
	all := []string{"LaunchTemplateName=" + name}
	for _, param := range params {
		all = append(all, "LaunchTemplateData."+param)
	}
	a.query("ec2:CreateLaunchTemplate", all...).ok()
}

func userData(text string) string {
	return "UserData=" + base64.StdEncoding.EncodeToString([]byte(text))
}

func TestNodeGroupRefusals(t *testing.T) {
	a := newRecordedCluster(t)
	image, err := a.NewImage(t.Context(), "al2023", "x86_64", "1.36")
	assert.NoError(t, err)
	a.template("custom", "ImageId="+image)
	a.template("typed", "InstanceType=m5.large")
	a.template("profile", "IamInstanceProfile.Name=nodes")
	a.template("script", userData("#!/bin/sh"))
	a.refuses("POST /clusters/c/node-groups", goodGroup,
		refusal{`version: "1.35"`, "equal to Cluster"},
		refusal{`releaseVersion: 1.35.2-20261201`, "release version"},
		refusal{`scalingConfig: {minSize: 3, desiredSize: 2, maxSize: 5}`, "Minimum capacity 3"},
		refusal{`instanceTypes: [m7g.large]`, "not a valid instance type"},
		refusal{`amiType: AL2_x86_64`, "not supported"},
		refusal{`labels: {eks.amazonaws.com/x: y}`, "reserved prefixes"},
		refusal{`taints: [{key: k, effect: NoSchedule}]`, "taint"},
		refusal{`updateConfig: {maxUnavailable: 1, maxUnavailablePercentage: 50}`, "Exactly one"},
		refusal{`nodeRole: "$clusterRole"`, "trust policy"},
		refusal{`{launchTemplate: {name: typed}, diskSize: 50}`, "within the launch template"},
		refusal{`{launchTemplate: {name: typed}, instanceTypes: [m5.large]}`, "both"},
		refusal{`launchTemplate: {name: profile}`, "IamInstanceProfile"},
		refusal{`launchTemplate: {name: script}`, "MIME"},
		refusal{`{launchTemplate: {name: custom}, version: "1.36"}`, "image id"},
	)
	assert.ErrorContains(t, a.eks("DELETE /clusters/c").err, "nodegroups attached")
	assert.ErrorContains(t, a.eks("POST /clusters/c/access-entries", `{principalArn: "$nodeRole", type: EC2_LINUX}`).err, "already in use")

	scaling := "AutoScalingGroupName=" + a.eks("GET /clusters/c/node-groups/g").field("name")
	assert.ErrorContains(t, a.query("autoscaling:SetDesiredCapacity", scaling, "DesiredCapacity=6").err, "must be between")
	a.query("autoscaling:SetDesiredCapacity", scaling, "DesiredCapacity=4").ok()
	assert.Equal(t, "4", a.eks("GET /clusters/c/node-groups/g").field("desiredSize"))
	a.refuses("POST /clusters/c/node-groups/g/update-config", `scalingConfig: {minSize: 4}`,
		refusal{`scalingConfig: {minSize: 5}`, "greater than desired size 4"})
}

func TestAccessRefusals(t *testing.T) {
	a := newRecordedCluster(t)
	a.refuses("POST /clusters/c/access-entries", `principalArn: "arn:aws:iam::$account:role/deployer"`,
		refusal{`principalArn: "arn:aws:sts::$account:assumed-role/deployer/me"`, "format is not valid"},
		refusal{`principalArn: "arn:aws:iam::$account:role/missing"`, "invalid principal"},
		refusal{`kubernetesGroups: ["system:masters"]`, "cannot start with system:"},
		refusal{`username: "eks:me"`, "must not begin"},
		refusal{`{type: EC2_LINUX, kubernetesGroups: [g]}`, "STANDARD"},
	)
	a.refuses("POST /clusters/c/access-entries/arn:aws:iam::$account:role%2Fdeployer/access-policies",
		`{policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy", accessScope: {type: cluster}}`,
		refusal{`policyArn: "arn:aws:iam::aws:policy/ReadOnlyAccess"`, "could not be found"},
		refusal{`accessScope: {type: namespace}`, "at least one"},
	)
}

func TestWorkloadRefusals(t *testing.T) {
	a := newRecordedCluster(t)
	a.refuses("POST /clusters/c/fargate-profiles", goodProfile,
		refusal{`subnets: [$public]`, "not a private subnet"},
		refusal{`selectors: [{labels: {a: b}}]`, "needs a namespace"},
		refusal{`podExecutionRoleArn: "$nodeRole"`, "trust policy"},
	)
	a.refuses("POST /clusters/c/addons", `addonName: coredns`,
		refusal{`addonName: unheard-of`, "not supported"},
		refusal{`addonVersion: v1.9.2-eksbuild.1`, "version specified"},
		refusal{`configurationValues: "replicas: 3"`, "not defined in the schema"},
		refusal{`podIdentityAssociations: [{serviceAccount: coredns, roleArn: "$nodeRole"}]`, "not supported for addon"},
	)
	a.names["podRole"] = a.query("iam:CreateRole", "RoleName=pods", `AssumeRolePolicyDocument={"Statement": {"Effect": "Allow",
		"Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"],
		"Condition": {"StringEquals": {"aws:RequestTag/kubernetes-namespace": "shop"}}}}`).field("Arn")
	const association = `{namespace: shop, serviceAccount: s, roleArn: "$podRole"}`
	a.refuses("POST /clusters/c/pod-identity-associations", association, refusal{`namespace: other`, "trust policy"})
	assert.ErrorContains(t, a.eks("POST /clusters/c/pod-identity-associations", association).err, "already exists")
}
