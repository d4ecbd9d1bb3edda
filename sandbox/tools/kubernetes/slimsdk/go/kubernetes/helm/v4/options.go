// Package v4 declares the options of the helm/v4 component.
package v4

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// RepositoryOpts says where a chart comes from.
type RepositoryOpts struct {
	CaFile, CertFile, KeyFile pulumi.AssetOrArchive
	Repo, Username, Password  *string
}

// PostRenderer is a command that edits rendered manifests.
type PostRenderer struct {
	Command string
	Args    []string
}

// RepositoryOptsInput is RepositoryOpts as an input.
type RepositoryOptsInput pulumi.Input

// PostRendererInput is PostRenderer as an input.
type PostRendererInput pulumi.Input
