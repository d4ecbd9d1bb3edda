package awsapi_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/smithy-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ops/awsapi"
	"github.com/keelson/keelson/internal/ops/awstest"
)

func TestRetries(t *testing.T) {
	for _, test := range []struct {
		name, code        string
		status, refusals  int
		calls             int32
		succeeds, missing bool
	}{
		{name: "throttling outlasts other faults", code: "TooManyRequestsException", status: 429, refusals: 4, calls: 5, succeeds: true},
		{name: "429 with a code that the SDK does not know", code: "Busy", status: 429, refusals: 1, calls: 2, succeeds: true},
		{name: "a broken service", code: "ServerException", status: 500, refusals: 99, calls: 4},
		{name: "a denial", code: "AccessDeniedException", status: 403, refusals: 99, calls: 1},
		{name: "no such cluster", code: "ResourceNotFoundException", status: 404, refusals: 99, calls: 1, missing: true},
		{name: "a 404 that is not EKS's", code: "NotFound", status: 404, refusals: 99, calls: 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			var calls atomic.Int32
			cfg := awstest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
				if int(calls.Add(1)) <= test.refusals {
					awstest.Refuse(w, test.status, test.code)
					return
				}
				_, _ = fmt.Fprint(w, `{"cluster": {"name": "shop"}}`)
			})
			_, err := awsapi.Cluster(t.Context(), eks.NewFromConfig(cfg), "shop")
			assert.Equal(t, test.calls, calls.Load())
			assert.Equal(t, test.missing, errors.Is(err, awsapi.ErrNoCluster))
			if test.succeeds {
				assert.NoError(t, err)
			} else {
				assert.True(t, awsapi.HasCode(err, test.code), "the cause is lost: %v", err)
			}
		})
	}
}

func TestMissingCredentialsAreNotAMissingCluster(t *testing.T) {
	cfg := awstest.Serve(t, func(http.ResponseWriter, *http.Request) {})
	cfg.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{}, &smithy.GenericAPIError{Code: "ResourceNotFoundException"}
	})
	_, err := awsapi.Cluster(t.Context(), eks.NewFromConfig(cfg), "shop")
	require.Error(t, err)
	assert.NotErrorIs(t, err, awsapi.ErrNoCluster)
}

func TestEachKeepsOrderAndDropsWhatHasGone(t *testing.T) {
	describe := func(_ context.Context, key string) (string, error) {
		if key != "a" && key != "b" {
			return "", &smithy.GenericAPIError{Code: key}
		}
		return key + key, nil
	}
	items, err := awsapi.Each(t.Context(), []string{"b", "ResourceNotFoundException", "a"}, describe)
	require.NoError(t, err)
	assert.Equal(t, []string{"bb", "aa"}, items)

	_, err = awsapi.Each(t.Context(), []string{"a", "AccessDenied"}, describe)
	assert.True(t, awsapi.IsDenied(err))
}

func TestAProfilesRoleLastsAnHourUnlessItSaysOtherwise(t *testing.T) {
	var seconds atomic.Value
	awstest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		seconds.Store(r.FormValue("DurationSeconds"))
		awstest.Refuse(w, http.StatusForbidden, "AccessDenied")
	})
	const role = "role_arn = arn:aws:iam::111122223333:role/admin\ncredential_source = Environment\n"
	profiles := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(profiles, []byte("[profile plain]\n"+role+"[profile long]\n"+role+"duration_seconds = 7200\n"), 0o600))
	t.Setenv("AWS_CONFIG_FILE", profiles)
	for profile, want := range map[string]string{"plain": "3600", "long": "7200"} {
		cfg, err := awsapi.Connect(t.Context(), awsapi.Options{Profile: profile})
		require.NoError(t, err)
		_, err = cfg.Credentials.Retrieve(t.Context())
		require.Error(t, err)
		assert.Equal(t, want, seconds.Load(), profile)
	}
}
