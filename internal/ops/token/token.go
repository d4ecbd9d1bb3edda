// Package token makes the credential that kubectl presents to an EKS cluster.
package token

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

const (
	apiV1      = "client.authentication.k8s.io/v1"
	apiV1Beta1 = "client.authentication.k8s.io/v1beta1"

	// EKS honours a token for 15 minutes from its signing, whatever X-Amz-Expires says.
	lifetime = 14 * time.Minute
)

// ExecCredential is the document that Kubernetes clients read from a credential plugin.
type ExecCredential struct {
	Kind       string   `json:"kind"`
	APIVersion string   `json:"apiVersion"`
	Spec       struct{} `json:"spec"`
	Status     Status   `json:"status"`
}

// Status holds the token and the time at which the client should ask for another.
type Status struct {
	ExpirationTimestamp time.Time `json:"expirationTimestamp"`
	Token               string    `json:"token"`
}

// APIVersion is the version that a client asks for in KUBERNETES_EXEC_INFO, whose value is execInfo.
func APIVersion(execInfo string) (string, error) {
	if execInfo == "" {
		return apiV1Beta1, nil
	}
	var request struct {
		APIVersion string `json:"apiVersion"`
	}
	if err := json.Unmarshal([]byte(execInfo), &request); err != nil {
		return "", fmt.Errorf("read KUBERNETES_EXEC_INFO, which the Kubernetes client sets: %w", err)
	}
	if request.APIVersion != apiV1 && request.APIVersion != apiV1Beta1 {
		return "", fmt.Errorf("the Kubernetes client asks for API version %q: set the kubeconfig's exec.apiVersion to %s",
			request.APIVersion, apiV1Beta1)
	}
	return request.APIVersion, nil
}

// New signs a token for the cluster with cfg's credentials. Signing makes no network call.
func New(ctx context.Context, cfg aws.Config, cluster, apiVersion string) (ExecCredential, error) {
	keys, err := cfg.Credentials.Retrieve(ctx)
	if err != nil {
		return ExecCredential{}, fmt.Errorf("get AWS credentials: %w", err)
	}
	expires := time.Now().Add(lifetime)
	// A token dies with the keys that signed it.
	if keys.CanExpire && keys.Expires.Before(expires) {
		expires = keys.Expires
	}
	client := sts.NewFromConfig(cfg, sts.WithAPIOptions(
		smithyhttp.SetHeaderValue("x-k8s-aws-id", cluster),
		smithyhttp.SetHeaderValue("X-Amz-Expires", "60"),
	))
	request, err := sts.NewPresignClient(client).PresignGetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return ExecCredential{}, fmt.Errorf("sign the token: %w", err)
	}
	return ExecCredential{Kind: "ExecCredential", APIVersion: apiVersion, Status: Status{
		ExpirationTimestamp: expires.UTC().Truncate(time.Second),
		Token:               "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(request.URL)),
	}}, nil
}
