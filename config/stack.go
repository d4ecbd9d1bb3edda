// Package config is Keelson's stack config: its types, how files are read, the defaults and the offline checks.
//
// A nil pointer, an empty string and a zero count all mean "use the default", so a Stack written in Go gets the
// same safe defaults as a stack file.
package config

import (
	"slices"

	"github.com/keelson/keelson/internal/versions"
)

// Stack is the whole config of one environment.
type Stack struct {
	// Project is the Pulumi project's name.
	Project string `yaml:"-"`
	// Name is the Pulumi stack's name.
	Name string `yaml:"-"`
	// Dir is the project's folder. Local charts and values files are relative to it.
	Dir string `yaml:"-"`
	// AWS holds what Keelson reads of the provider's config.
	AWS Provider `yaml:"-"`
	// SecretSections lists the sections, such as "charts", that hold a Pulumi secret.
	// Their free-form values stay secret in state and outputs, and no finding quotes them.
	SecretSections []string `yaml:"-"`

	// The control plane.
	Cluster Cluster `yaml:"cluster,omitempty"`
	// A new VPC, unless `existing` is given.
	Network Network `yaml:"network,omitempty"`
	// Who may use the cluster.
	Access Access `yaml:"access,omitempty"`
	// Groups of EC2 nodes, by name. There is no implicit group.
	NodeGroups map[string]NodeGroup `yaml:"nodeGroups,omitempty"`
	// Fargate profiles, by name.
	FargateProfiles map[string]FargateProfile `yaml:"fargateProfiles,omitempty"`
	// AWS roles for service accounts, by name.
	Identities map[string]Identity `yaml:"identities,omitempty"`
	// EKS add-ons, by their EKS name.
	Addons map[string]Addon `yaml:"addons,omitempty"`
	// Helm releases, by release name.
	Charts map[string]Chart `yaml:"charts,omitempty"`
	// Where charts and images come from, for networks with no way out.
	Mirror Mirror `yaml:"mirror,omitempty"`
	// Nodes launched by Karpenter.
	Karpenter Karpenter `yaml:"karpenter,omitempty"`
	// EKS Auto Mode.
	AutoMode AutoMode `yaml:"autoMode,omitempty"`
	// Machines outside AWS that join the cluster as nodes.
	HybridNodes HybridNodes `yaml:"hybridNodes,omitempty"`
	// Tags for every resource.
	Tags map[string]string `yaml:"tags,omitempty"`
	// Errors to treat as warnings.
	Waivers []Waiver `yaml:"waivers,omitempty"`
}

// Provider is the part of the `aws` namespace that affects Keelson.
type Provider struct {
	// Region is aws:region.
	Region string
	// Profile is aws:profile.
	Profile string
	// AssumeRoleARN is the roleArn of aws:assumeRole.
	AssumeRoleARN string
	// DefaultTags are the tags of aws:defaultTags.
	DefaultTags map[string]string
}

// Waiver makes one error a warning, so that a wrong check never blocks an emergency change.
type Waiver struct {
	// The rule's name, as a finding shows it in brackets. Required.
	Rule string `yaml:"rule,omitempty"`
	// The path at or under which the rule is waived. Required.
	Path string `yaml:"path,omitempty"`
	// Why the rule does not apply. Required.
	Reason string `yaml:"reason,omitempty"`
}

// Document is a free-form YAML or JSON object, such as chart values or an IAM policy.
type Document map[string]any

// Version is a Kubernetes minor version, such as "1.36".
type Version string

// Minor gives 36 for "1.36", and 0 for a version that is not set.
func (v Version) Minor() int {
	minor, _ := versions.Parse(string(v))
	return minor
}

// IsSecret reports whether a section, such as "charts", holds a Pulumi secret.
func (s Stack) IsSecret(section string) bool {
	return slices.Contains(s.SecretSections, section)
}

// HasWindows reports whether any node group runs Windows.
func (s Stack) HasWindows() bool {
	for _, group := range s.NodeGroups {
		if group.OS.IsWindows() {
			return true
		}
	}
	return false
}

// On reports whether a switch is set and true.
func On(value *bool) bool {
	return value != nil && *value
}
