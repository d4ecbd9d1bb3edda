package cloud_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/toolchain"
)

var shared *cloud.Cloud

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run keeps the servers' logs when a test fails.
func run(m *testing.M) error {
	chain, err := toolchain.New(os.Stderr)
	if err != nil {
		return err
	}
	tools, err := chain.Install(context.Background())
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "keelson-cloud-")
	if err != nil {
		return err
	}
	if shared, err = cloud.Start(context.Background(), cloud.Options{BinDirs: []string{tools.CondaBin, tools.KwokBin}, WorkDir: dir}); err != nil {
		return err
	}
	status := m.Run()
	if err := shared.Close(); err != nil {
		return err
	}
	if status != 0 {
		return fmt.Errorf("the servers' logs are in %s", dir)
	}
	return os.RemoveAll(dir)
}

// account is a test's account, with a network and the roles that a cluster needs.
// Its calls are written in YAML, in which $NAME stands for one of names.
type account struct {
	*cloud.Account
	t     *testing.T
	as    cloud.Credentials
	names map[string]string
}

func newAccount(t *testing.T, region string) account {
	t.Helper()
	opened, err := shared.NewAccount(t.Context(), region)
	require.NoError(t, err)
	t.Cleanup(opened.Close)
	network, err := opened.NewNetwork(t.Context(), 2)
	require.NoError(t, err)
	a := account{opened, t, opened.Deployer, map[string]string{
		"account": opened.ID, "vpc": network.VPC, "a": network.PrivateSubnets[0], "b": network.PrivateSubnets[1], "public": network.PublicSubnets[0],
	}}
	for name, trusts := range map[string][]string{
		"clusterRole": {"eks.amazonaws.com"},
		"fargateRole": {"eks-fargate-pods.amazonaws.com"},
		"nodeRole":    {"ec2.amazonaws.com", "AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKS_CNI_Policy"},
	} {
		a.names[name], err = opened.NewServiceRole(t.Context(), name, trusts[0], trusts[1:]...)
		require.NoError(t, err)
	}
	return a
}

func (a account) in(t *testing.T) account {
	a.t = t
	return a
}

func (a account) by(credentials cloud.Credentials) account {
	a.as = credentials
	return a
}

func (a account) expand(text string) string {
	return os.Expand(text, func(name string) string { return a.names[name] })
}

// answer is the body of a response, or its error.
type answer struct {
	t    *testing.T
	body string
	err  error
}

// ok fails the test on an error, and returns the body.
func (r answer) ok() string {
	r.t.Helper()
	require.NoError(r.t, r.err)
	return r.body
}

// field returns the first JSON field or XML element with a name.
func (r answer) field(name string) string {
	r.t.Helper()
	found := regexp.MustCompile(`(?:"` + name + `": ?"?|<` + name + `>)([^"<,}]*)`).FindStringSubmatch(r.ok())
	require.NotNil(r.t, found, "%s in %s", name, r.body)
	return found[1]
}

func (a account) send(service, method, path string, body []byte, header http.Header) answer {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), method, shared.URL()+path, bytes.NewReader(body))
	require.NoError(a.t, err)
	request.Header = header
	keys, err := a.AWSConfigFor(a.as).Credentials.Retrieve(a.t.Context())
	require.NoError(a.t, err)
	require.NoError(a.t, v4.NewSigner().SignHTTP(a.t.Context(), keys, request, fmt.Sprintf("%x", sha256.Sum256(body)), service, a.Region, time.Now()))
	response, err := http.DefaultClient.Do(request)
	require.NoError(a.t, err)
	content, err := io.ReadAll(response.Body)
	require.NoError(a.t, err)
	require.NoError(a.t, response.Body.Close())
	if response.StatusCode != http.StatusOK {
		return answer{t: a.t, err: fmt.Errorf("%s: %s", response.Status, content)}
	}
	return answer{t: a.t, body: string(content)}
}

// toJSON merges the top-level keys of YAML documents.
func (a account) toJSON(documents ...string) []byte {
	a.t.Helper()
	merged := map[string]any{}
	for _, document := range documents {
		require.NoError(a.t, yaml.Unmarshal([]byte(a.expand(document)), &merged))
	}
	body, err := json.Marshal(merged)
	require.NoError(a.t, err)
	return body
}

// eks makes a call such as "POST /clusters".
func (a account) eks(call string, documents ...string) answer {
	a.t.Helper()
	method, path, _ := strings.Cut(call, " ")
	return a.send("eks", method, a.expand(path), a.toJSON(documents...), http.Header{})
}

func (a account) parameter(name string) answer {
	a.t.Helper()
	return a.send("ssm", http.MethodPost, "/", a.toJSON("Name: "+name), http.Header{"X-Amz-Target": {"AmazonSSM.GetParameter"}})
}

// query makes a call such as "ec2:DescribeVpcs", with parameters as NAME=VALUE.
func (a account) query(call string, params ...string) answer {
	a.t.Helper()
	service, action, _ := strings.Cut(call, ":")
	form := url.Values{"Action": {action}}
	for _, param := range params {
		name, value, _ := strings.Cut(a.expand(param), "=")
		form.Set(name, value)
	}
	return a.send(service, http.MethodPost, "/", []byte(form.Encode()), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
}

const (
	goodCluster = `{name: c, version: "1.36", roleArn: "$clusterRole", resourcesVpcConfig: {subnetIds: [$a, $b], endpointPrivateAccess: true},
		accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: false}}`
	goodGroup   = `{nodegroupName: g, nodeRole: "$nodeRole", subnets: [$a, $b], scalingConfig: {minSize: 1, desiredSize: 2, maxSize: 5}}`
	goodProfile = `{fargateProfileName: p, podExecutionRoleArn: "$fargateRole", selectors: [{namespace: "job*"}]}`
)

// eventually waits for a condition; the limit is generous for a busy machine.
func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !condition(); time.Sleep(200 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "waited for %s", what)
	}
}
