package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

const manySmallThings = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: edits, version: "1.36", protect: false}
  keelson:network: {zones: [eu-west-1b, eu-west-1c]}
  keelson:access:
    entries:
      bravo: {principalArn: role/bravo, policies: [{name: view}, {name: edit, namespaces: [bravo]}]}
      delta: {principalArn: role/delta, policies: [{name: view}]}
  keelson:identities:
    mailer: {namespace: shop, serviceAccount: mailer, policyArns: ["arn:aws:iam::aws:policy/AmazonSESFullAccess"]}
    reader: {namespace: shop, serviceAccount: reader, policyArns: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]}
  keelson:fargateProfiles:
    jobs: {selectors: [{namespace: jobs}]}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 2, max: 3}}
    spare: {kind: self-managed, instanceTypes: [m7g.large], size: {min: 1, max: 3}}
` + withoutCharts

func TestAnEditChangesNothingElse(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Account.SetControlPlanes(false)
	for _, name := range []string{"alpha", "bravo", "delta"} {
		_, err := box.Account.NewRole(t.Context(), name)
		require.NoError(t, err)
	}
	role := func(name string) string { return "arn:aws:iam::" + box.Account.ID + ":role/" + name }
	s := box.Stack("edits", strings.ReplaceAll(manySmallThings, "role/", role("")))
	f := newFleet(box, "edits")
	s.Up()

	// The new keys sort before the old, so anything named by position would move.
	t.Run("adding", func(t *testing.T) {
		s := s.For(t)
		s.Set("keelson:access.entries.alpha", harness.YAML(`{principalArn: "`+role("alpha")+`", policies: [{name: view}]}`))
		s.Set("keelson:access.entries.delta.policies", harness.YAML(`[{name: admin, namespaces: [delta]}, {name: view}]`))
		s.Set("keelson:identities.archiver", harness.YAML(`{namespace: shop, serviceAccount: archiver, policyArns: ["arn:aws:iam::aws:policy/AmazonS3FullAccess"]}`))
		s.Set("keelson:identities.reader.policyArns", []string{"arn:aws:iam::aws:policy/AWSXrayWriteOnlyAccess", "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"})
		s.Set("keelson:nodeGroups.batch", harness.YAML(`{instanceTypes: [c7g.large], size: {min: 0, max: 3}}`))
		assert.Equal(t, []string{
			"create AccessEntry", "create AccessPolicyAssociation", "create LaunchTemplate", "create NodeGroup", "create Parameter",
			"create PodIdentityAssociation", "create Role", "create RolePolicyAttachment", "create Tag",
		}, awsChanges(t, s.Up(), "alpha", "AmazonEKSAdminPolicy", "archiver", "AWSXrayWriteOnlyAccess", "batch"))
	})

	t.Run("removing", func(t *testing.T) {
		s := s.For(t)
		s.Unset("keelson:access.entries.alpha")
		s.Set("keelson:access.entries.bravo.policies", harness.YAML(`[{name: view}]`))
		s.Unset("keelson:identities.archiver")
		s.Set("keelson:identities.reader.policyArns", []string{"arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"})
		s.Unset("keelson:nodeGroups.batch")
		assert.Equal(t, []string{
			"delete AccessEntry", "delete AccessPolicyAssociation", "delete LaunchTemplate", "delete NodeGroup", "delete Parameter",
			"delete PodIdentityAssociation", "delete Role", "delete RolePolicyAttachment", "delete Tag",
		}, awsChanges(t, s.Up(), "alpha", "AmazonEKSEditPolicy", "archiver", "AWSXrayWriteOnlyAccess", "batch"))
	})

	t.Run("renaming", func(t *testing.T) {
		s := s.For(t)
		s.WriteFile("Pulumi.edits.yaml", strings.NewReplacer(" bravo:", " team-b:", " mailer:", " postman:").Replace(s.File()))
		assert.Empty(t, s.Up().Summary())
		assert.Contains(t, s.Outputs().Map("identityRoleArns"), "postman")
	})

	t.Run("a new zone", func(t *testing.T) {
		s := s.For(t)
		controlPlane := f.controlPlaneSubnets(t)
		s.Set("keelson:network.zones", []string{"eu-west-1a", "eu-west-1b", "eu-west-1c"})
		changes := awsChanges(t, s.Up(), "eu-west-1a")
		assert.Contains(t, changes, "create Subnet")
		assert.Empty(t, slices.DeleteFunc(changes, func(change string) bool { return strings.HasPrefix(change, "create ") }))
		assert.ElementsMatch(t, controlPlane, f.controlPlaneSubnets(t))
		s.RequireNoChanges()
	})
}

func (f fleet) controlPlaneSubnets(t *testing.T) []string {
	t.Helper()
	described, err := f.eks.DescribeCluster(t.Context(), &eks.DescribeClusterInput{Name: &f.cluster})
	require.NoError(t, err)
	return described.Cluster.ResourcesVpcConfig.SubnetIds
}
