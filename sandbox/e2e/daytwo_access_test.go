package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
)

// addAccessRole makes an admin or viewer role as a stack would, for the principals to assume.
func (o *operator) addAccessRole(cluster, level, policy string, principals ...string) string {
	o.t.Helper()
	role, err := iam.NewFromConfig(o.AWS()).CreateRole(o.t.Context(), &iam.CreateRoleInput{
		RoleName: &level, AssumeRolePolicyDocument: aws.String(fmt.Sprintf(
			`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": ["%s"]}}]}`,
			strings.Join(principals, `", "`))),
	})
	require.NoError(o.t, err)
	o.ok(o.eks.CreateAccessEntry(o.t.Context(), &eks.CreateAccessEntryInput{
		ClusterName: &cluster, PrincipalArn: role.Role.Arn, Tags: tagWords("keelson/access=" + level),
	}))
	o.ok(o.eks.AssociateAccessPolicy(o.t.Context(), &eks.AssociateAccessPolicyInput{
		ClusterName: &cluster, PrincipalArn: role.Role.Arn, PolicyArn: aws.String("arn:aws:eks::aws:cluster-access-policy/" + policy),
		AccessScope: &ekstypes.AccessScope{Type: ekstypes.AccessScopeTypeCluster},
	}))
	return *role.Role.Arn
}

func TestTokenAndKubeconfigCommands(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	account := o.box.Account
	account.SetControlPlanes(true)
	o.addCluster("shop", "1.36", "")
	alice, err := account.NewUser(t.Context(), "staff/alice")
	require.NoError(t, err)
	stranger, err := account.NewUser(t.Context(), "stranger")
	require.NoError(t, err)
	const ssoRole = "aws-reserved/sso.amazonaws.com/AWSReservedSSO_Ops_0123456789abcdef"
	sso, err := account.NewRole(t.Context(), ssoRole)
	require.NoError(t, err)
	admin := o.addAccessRole("shop", "admin", "AmazonEKSClusterAdminPolicy", account.DeployerRoleARN, alice.ARN, "arn:aws:iam::"+account.ID+":role/"+ssoRole)
	o.addAccessRole("shop", "viewer", "AmazonEKSViewPolicy", account.DeployerRoleARN)

	account.ResetCalls()
	own := strings.Split(o.Run("keelson", "token", "--cluster", "shop"), `"`)
	assert.Empty(t, account.Calls(), "static keys need no call")
	assert.Contains(t, own, "client.authentication.k8s.io/v1beta1")
	assert.Contains(t, o.keelson(0, "token --cluster shop --role-arn "+admin).Stdout, `"token": "k8s-aws-v1.`)

	file := filepath.Join(o.Getenv("HOME"), ".kube", "config")
	o.Run("kubectl", "config", "set-cluster", "home", "--server", "https://127.0.0.1:1")
	require.NoError(t, os.Chmod(file, 0o640))
	o.keelson(0, "kubeconfig --cluster shop --merge")
	o.keelson(0, "kubeconfig --cluster shop --merge --keep-context --as viewer --context viewer")
	o.keelson(0, "kubeconfig --cluster shop --merge --keep-context --as self --context self")
	o.keelson(0, "kubeconfig --cluster shop --merge --keep-context --token-command aws --context aws")
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
	assert.Contains(t, o.Run("kubectl", "config", "get-clusters"), "home\n")
	assert.Equal(t, "admin@shop.eu-west-1."+account.ID+"\n", o.Run("kubectl", "config", "current-context"))

	whoami := func(caller cloud.Credentials, flags ...string) string {
		command := o.Command("kubectl", append([]string{"auth", "whoami", "-o", "jsonpath={.status.userInfo.username}"}, flags...)...)
		command.Env = append(command.Env, account.EnvFor(caller)...)
		output, _ := command.CombinedOutput()
		return string(output)
	}
	asAdmin := "arn:aws:sts::" + account.ID + ":assumed-role/admin/"
	assert.Equal(t, asAdmin+"deployer.sandbox", whoami(account.Deployer))
	assert.Equal(t, asAdmin+"alice", whoami(alice))
	assert.Equal(t, asAdmin+"sandbox", whoami(sso))
	assert.Equal(t, asAdmin+"EKSGetTokenAuth", whoami(account.Deployer, "--context", "aws"))
	assert.Equal(t, account.Deployer.ARN, whoami(account.Deployer, "--context", "self"))
	assert.Contains(t, whoami(stranger), "add it to access.admins")

	o.Run("kubectl", "--context", "viewer", "get", "pods", "--all-namespaces")
	assert.Contains(t, o.Try("kubectl", "--context", "viewer", "get", "secrets").Stderr, "Forbidden")

	printed := o.keelson(0, "kubeconfig --cluster shop --context shop").Stdout
	o.WriteFile("v1.yaml", strings.Replace(printed, "client.authentication.k8s.io/v1beta1", "client.authentication.k8s.io/v1\n        interactiveMode: Never", 1))
	assert.Equal(t, asAdmin+"alice", whoami(alice, "--kubeconfig", "v1.yaml"))
	o.WriteFile("other.yaml", strings.Replace(printed, "--cluster, shop", "--cluster, till", 1))
	assert.Contains(t, whoami(alice, "--kubeconfig", "other.yaml"), "Unauthorized", "a token is good for one cluster")
}
