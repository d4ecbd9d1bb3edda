// Package scope holds what all components of one cluster share.
package scope

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/names"
)

// Scope says where resources are made and which cluster they belong to.
type Scope struct {
	Account     facts.Account
	ClusterName string
	// Tags go on every resource. They include the tags by which Keelson recognises its own.
	Tags map[string]string
	// PermissionsBoundary is the ARN of a policy that bounds every role, or "".
	PermissionsBoundary string
}

// ClusterARN is known before the cluster exists, so a policy that names it does not wait for the cluster.
func (s Scope) ClusterARN() string {
	return s.Account.ARN("eks", "cluster/"+s.ClusterName)
}

// WithTags returns a scope that has more tags. They cannot replace the ones that identify the cluster and stack.
func (s Scope) WithTags(more map[string]string) Scope {
	tags := names.Merge(s.Tags, more)
	for _, key := range []string{names.TagCluster, names.TagStack} {
		if value, ours := s.Tags[key]; ours {
			tags[key] = value
		}
	}
	s.Tags = tags
	return s
}

// TagInputs are the scope's tags as a resource's input.
func (s Scope) TagInputs() pulumi.StringMap {
	return pulumi.ToStringMap(s.Tags)
}

// NamedTagInputs adds the Name tag that the EC2 console shows, unless the user has set one.
func (s Scope) NamedTagInputs(purpose string) pulumi.StringMap {
	return pulumi.ToStringMap(names.Merge(map[string]string{"Name": s.ClusterName + "-" + purpose}, s.Tags))
}
