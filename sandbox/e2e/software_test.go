package e2e

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

const helmReleaseType = "kubernetes:helm.sh/v3:Release"

// An inspector reads what a stack has installed, from AWS and from Kubernetes.
type inspector struct {
	stack   *harness.Stack
	outputs harness.Outputs
	name    *string
	cluster *cloud.Cluster
	eks     *eks.Client
	iam     *iam.Client
}

func newInspector(t *testing.T, box *harness.Box, s *harness.Stack) *inspector {
	outputs := s.Outputs()
	name := outputs.String("clusterName")
	cluster, err := box.Account.Cluster(name)
	require.NoError(t, err)
	return &inspector{s, outputs, &name, cluster, eks.NewFromConfig(box.AWS()), iam.NewFromConfig(box.AWS())}
}

// A jsonValue is any part of a JSON document.
type jsonValue struct{ value any }

// at follows a path of keys and list positions, parted by dots. It gives nil where there is nothing.
func (j jsonValue) at(path string) any {
	value := j.value
	for key := range strings.SplitSeq(path, ".") {
		list, isList := value.([]any)
		if index, err := strconv.Atoi(key); isList && err == nil && index < len(list) {
			value = list[index]
			continue
		}
		fields, _ := value.(map[string]any)
		value = fields[key]
	}
	return value
}

func (i *inspector) object(t *testing.T, path string) (object jsonValue) {
	t.Helper()
	require.NoError(t, i.cluster.Get(t.Context(), path, &object.value))
	return object
}

func (i *inspector) controlPlane(t *testing.T) *ekstypes.Cluster {
	described, err := i.eks.DescribeCluster(t.Context(), &eks.DescribeClusterInput{Name: i.name})
	require.NoError(t, err)
	return described.Cluster
}

func (i *inspector) addonNames(t *testing.T) []string {
	listed, err := i.eks.ListAddons(t.Context(), &eks.ListAddonsInput{ClusterName: i.name})
	require.NoError(t, err)
	return listed.Addons
}

func (i *inspector) addonValues(t *testing.T, name string) (values jsonValue) {
	described, err := i.eks.DescribeAddon(t.Context(), &eks.DescribeAddonInput{ClusterName: i.name, AddonName: &name})
	require.NoError(t, err)
	assert.Equal(t, ekstypes.AddonStatusActive, described.Addon.Status, name)
	require.NoError(t, json.Unmarshal([]byte(*described.Addon.ConfigurationValues), &values.value))
	return values
}

// podIdentityRole gives the ARN of a service account's role, or "".
func (i *inspector) podIdentityRole(t *testing.T, namespace, account string) string {
	listed, err := i.eks.ListPodIdentityAssociations(t.Context(),
		&eks.ListPodIdentityAssociationsInput{ClusterName: i.name, Namespace: &namespace, ServiceAccount: &account})
	require.NoError(t, err)
	if len(listed.Associations) == 0 {
		return ""
	}
	described, err := i.eks.DescribePodIdentityAssociation(t.Context(),
		&eks.DescribePodIdentityAssociationInput{ClusterName: i.name, AssociationId: listed.Associations[0].AssociationId})
	require.NoError(t, err)
	return *described.Association.RoleArn
}

// rights gives the names of a role's managed policies, and the text of its inline ones.
func (i *inspector) rights(t *testing.T, roleARN string) (managed []string, inline string) {
	require.NotEmpty(t, roleARN)
	role := roleNameOf(roleARN)
	listed, err := i.iam.ListRolePolicies(t.Context(), &iam.ListRolePoliciesInput{RoleName: role})
	require.NoError(t, err)
	for _, name := range listed.PolicyNames {
		policy, err := i.iam.GetRolePolicy(t.Context(), &iam.GetRolePolicyInput{RoleName: role, PolicyName: &name})
		require.NoError(t, err)
		inline += unescapePolicy(t, policy.PolicyDocument)
	}
	return (&deployment{iam: i.iam}).managedPolicies(t, roleARN), inline
}

// running waits until a Deployment has this many pods, all running, and gives them.
func (i *inspector) running(t *testing.T, namespace, name string, replicas int) (pods []cloud.Pod) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		all, err := i.cluster.Pods(t.Context(), namespace)
		require.NoError(c, err)
		pods = slices.DeleteFunc(all, func(pod cloud.Pod) bool { return !strings.HasPrefix(pod.Metadata.Name, name+"-") })
		require.Len(c, pods, replicas, name)
		for _, pod := range pods {
			assert.Equal(c, "Running", pod.Status.Phase, pod.Metadata.Name)
		}
	}, time.Minute, time.Second)
	return pods
}

// stepEnding finds the one step of a type whose logical name ends in suffix.
func stepEnding(t *testing.T, result harness.Result, resourceType, suffix string) harness.Step {
	t.Helper()
	steps := slices.DeleteFunc(result.Changes(), func(step harness.Step) bool {
		return step.Type != resourceType || !strings.HasSuffix(step.Name, suffix)
	})
	require.Len(t, steps, 1, "%s named *%s", resourceType, suffix)
	return steps[0]
}

// assertOneByOne fails unless each step ended before the next began.
func assertOneByOne(t *testing.T, steps ...harness.Step) {
	t.Helper()
	for i, later := range steps[1:] {
		assert.Less(t, steps[i].Ended, later.Began, "%s before %s", steps[i], later)
	}
}
