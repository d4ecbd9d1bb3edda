package addons

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/charts"
	"github.com/keelson/keelson/internal/catalog"
)

// StorageClassArgs describes the default storage class.
type StorageClassArgs struct {
	Provider *charts.Provider
	After    []pulumi.Resource
}

// NewStorageClass makes encrypted gp3 volumes of the EBS driver the cluster's default.
// The add-on can make a default class itself, but not an encrypted one.
func NewStorageClass(ctx *pulumi.Context, name string, args *StorageClassArgs, opts ...pulumi.ResourceOption) (*charts.Chart, error) {
	return charts.NewManifests(ctx, name, &charts.ManifestsArgs{
		Provider: args.Provider, Name: catalog.StorageClass, Namespace: catalog.SystemNamespace, Timeout: "5m", After: args.After,
		Objects: []charts.Object{{
			APIVersion: "storage.k8s.io/v1", Kind: "StorageClass", Name: "gp3",
			Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
			Fields: map[string]any{
				"provisioner": "ebs.csi.aws.com",
				// No key is named, so volumes get the account's EBS key. They may outlive the stack's.
				"parameters":           map[string]string{"type": "gp3", "encrypted": "true"},
				"volumeBindingMode":    "WaitForFirstConsumer",
				"allowVolumeExpansion": true,
				"reclaimPolicy":        "Delete",
			},
		}},
	}, opts...)
}
