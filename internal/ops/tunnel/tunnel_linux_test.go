package tunnel

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/ops/awstest"
)

func TestSigningInHasNoTimeLimit(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, pluginName), []byte("#!/bin/sh\necho 1.2.800.0\n"), 0o700))
	t.Setenv("PATH", folder)
	cfg := awstest.Serve(t, func(http.ResponseWriter, *http.Request) {})
	wrongCode := errors.New("wrong MFA code")
	cfg.Credentials = aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
		_, limited := ctx.Deadline()
		assert.False(t, limited, "a person may be looking for their MFA code")
		return aws.Credentials{}, wrongCode
	})
	status, err := Run(t.Context(), Options{AWS: cfg, Cluster: "shop"}, exec.Command("never-started"))
	assert.ErrorIs(t, err, wrongCode)
	assert.Equal(t, statusNoTunnel, status)
}
