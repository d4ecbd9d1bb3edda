package token

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ops/awstest"
)

func signedURL(t *testing.T, credential ExecCredential) *url.URL {
	t.Helper()
	encoded, ok := strings.CutPrefix(credential.Status.Token, "k8s-aws-v1.")
	require.True(t, ok)
	text, err := base64.RawURLEncoding.DecodeString(encoded)
	require.NoError(t, err)
	signed, err := url.Parse(string(text))
	require.NoError(t, err)
	return signed
}

func TestTokenIsSignedWithoutTheNetwork(t *testing.T) {
	cfg := awstest.Serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a call was made") })
	credential, err := New(t.Context(), cfg, "shop", apiV1)
	require.NoError(t, err)

	query := signedURL(t, credential).Query()
	assert.Equal(t, "GetCallerIdentity", query.Get("Action"))
	assert.Equal(t, "60", query.Get("X-Amz-Expires"))
	assert.Equal(t, "host;x-k8s-aws-id", query.Get("X-Amz-SignedHeaders"))
	assert.Len(t, query, 8, "EKS refuses parameters that it does not expect: %v", query)
	assert.Equal(t, apiV1, credential.APIVersion)
	assert.WithinDuration(t, time.Now().Add(14*time.Minute), credential.Status.ExpirationTimestamp, 30*time.Second)
}

func TestTokenExpiresWithItsKeys(t *testing.T) {
	cfg := awstest.Serve(t, func(http.ResponseWriter, *http.Request) {})
	soon := time.Now().Add(3 * time.Minute)
	cfg.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: "ASIA", SecretAccessKey: "secret", SessionToken: "session", CanExpire: true, Expires: soon}, nil
	})
	credential, err := New(t.Context(), cfg, "shop", apiV1)
	require.NoError(t, err)
	assert.WithinDuration(t, soon, credential.Status.ExpirationTimestamp, time.Second)
	assert.Equal(t, "session", signedURL(t, credential).Query().Get("X-Amz-Security-Token"))
}

func TestAPIVersion(t *testing.T) {
	for execInfo, want := range map[string]string{
		"":                                     apiV1Beta1,
		`{"apiVersion": "` + apiV1 + `"}`:      apiV1,
		`{"apiVersion": "` + apiV1Beta1 + `"}`: apiV1Beta1,
		`{"apiVersion": "client.authentication.k8s.io/v1alpha1"}`: "",
		"{": "",
	} {
		got, err := APIVersion(execInfo)
		assert.Equal(t, want, got, execInfo)
		assert.Equal(t, want == "", err != nil, execInfo)
	}
}

func TestSessionName(t *testing.T) {
	for resource, want := range map[string]string{
		"user/alice":          "alice",
		"user/team/ops/alice": "alice",
		"user/a":              "user-a",
		"federated-user/bob":  "bob",
		"assumed-role/AWSReservedSSO_Admin_0123456789abcdef/alice@example.com": "alice@example.com",
		"assumed-role/deployer/GitHubActions":                                  "deployer.GitHubActions",
		"assumed-role/" + strings.Repeat("r", 64) + "/alice":                   strings.Repeat("r", 58) + ".alice",
		"assumed-role/ci/" + strings.Repeat("s", 64):                           strings.Repeat("s", 64),
	} {
		assert.Equal(t, want, sessionName(arn.ARN{Resource: resource}))
	}
}

func TestARoleDoesNotAssumeItself(t *testing.T) {
	cfg := awstest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "GetCallerIdentity", r.FormValue("Action"))
		_, _ = fmt.Fprint(w, `<R><GetCallerIdentityResult><Arn>arn:aws:sts::111122223333:assumed-role/admin/alice</Arn></GetCallerIdentityResult></R>`)
	})
	role, err := ParseRole("arn:aws:iam::111122223333:role/keelson/admin")
	require.NoError(t, err)
	assumed, err := Assume(t.Context(), cfg, role)
	require.NoError(t, err)
	assert.Same(t, cfg.Credentials, assumed.Credentials)
}
