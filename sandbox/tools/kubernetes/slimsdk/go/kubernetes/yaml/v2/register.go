// Package v2 declares how the helm/v4 and yaml/v2 components register their objects.
package v2

import (
	"errors"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// RegisterResource refuses, so that a test which needs those components fails and says why.
func RegisterResource(_ *pulumi.Context, _, _, _ string, _ kubernetes.UntypedArgs, _ ...pulumi.ResourceOption) (pulumi.CustomResource, error) {
	return nil, errors.New("the sandbox's Kubernetes provider has no helm/v4 or yaml/v2 components: install the official plugin")
}
