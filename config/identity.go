package config

// Identity gives a service account an AWS role.
type Identity struct {
	// The service account's namespace. Required.
	Namespace string `yaml:"namespace,omitempty"`
	// The service account's name. Required.
	ServiceAccount string `yaml:"serviceAccount,omitempty"`
	// How pods get credentials. Fargate needs `irsa`. Default: pod-identity.
	Via Via `yaml:"via,omitempty"`
	// Managed policies for the role.
	PolicyARNs []string `yaml:"policyArns,omitempty"`
	// An inline policy document for the role.
	Policy Document `yaml:"policy,omitempty"`
	// A role that exists, in place of one of ours. Pod identity only.
	RoleARN string `yaml:"roleArn,omitempty"`
	// Make the service account too, and its namespace if that is missing. With `irsa` it gets the role's annotation.
	CreateServiceAccount bool `yaml:"createServiceAccount,omitempty"`
	// Labels for the service account that is made.
	Labels map[string]string `yaml:"labels,omitempty"`
	// Annotations for the service account that is made.
	Annotations map[string]string `yaml:"annotations,omitempty"`
}

// Via is how pods get AWS credentials.
type Via string

// The ways to get credentials.
const (
	PodIdentity Via = "pod-identity"
	IRSA        Via = "irsa"
)
