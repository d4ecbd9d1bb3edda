package config

// Addon configures an EKS add-on.
type Addon struct {
	// Install it. Default: true.
	Enabled *bool `yaml:"enabled,omitempty"`
	// The add-on's version. Default: EKS's default when it is installed or the cluster's minor changes.
	Version string `yaml:"version,omitempty"`
	// Its configuration values.
	Values Document `yaml:"values,omitempty"`
	// Managed policies for its role. Known add-ons get their role without this.
	PolicyARNs []string `yaml:"policyArns,omitempty"`
	// An inline policy document for its role.
	Policy Document `yaml:"policy,omitempty"`
	// The service account that gets the role, for an add-on that Keelson does not know.
	ServiceAccount string `yaml:"serviceAccount,omitempty"`
	// That service account's namespace. Default: kube-system.
	Namespace string `yaml:"namespace,omitempty"`
	// How its pods get credentials. Default: irsa where a Fargate profile selects them, else pod-identity.
	Via Via `yaml:"via,omitempty"`
	// The Route 53 zones that it may change. Required for external-dns, and only for it.
	HostedZoneIDs []string `yaml:"hostedZoneIds,omitempty"`
	// Install an encrypted gp3 class as the default storage class. aws-ebs-csi-driver only. Default: true.
	DefaultStorageClass *bool `yaml:"defaultStorageClass,omitempty"`
}

// Chart configures a Helm release.
type Chart struct {
	// Install it. Default: true.
	Enabled *bool `yaml:"enabled,omitempty"`
	// The chart's name in its repository, an oci:// reference, or a local folder such as ./charts/app.
	// Default: the release's name.
	Chart string `yaml:"chart,omitempty"`
	// The URL of an HTTP or OCI repository.
	Repository string `yaml:"repository,omitempty"`
	// The chart's version. Required, except for built-in and local charts.
	Version string `yaml:"version,omitempty"`
	// The release's namespace, which is made if it is missing. Default: kube-system for built-in charts, else default.
	Namespace string `yaml:"namespace,omitempty"`
	// Charts to install before this one.
	After []string `yaml:"after,omitempty"`
	// Values, laid over valuesFiles, over chart-values/NAME.STACK.yaml, over chart-values/NAME.yaml.
	// Loading a stack merges the files in.
	Values Document `yaml:"values,omitempty"`
	// More values files, relative to the project. Later ones win.
	ValuesFiles []string `yaml:"valuesFiles,omitempty"`
	// How long to wait for the release to be ready before it is rolled back. Default: 10m.
	Timeout string `yaml:"timeout,omitempty"`
	// A login for the repository.
	Credentials *Credentials `yaml:"credentials,omitempty"`
	// How a built-in chart's pods get credentials.
	// Default: irsa where a Fargate profile selects them, else pod-identity.
	Via Via `yaml:"via,omitempty"`
}

// Credentials is a login for a chart repository.
type Credentials struct {
	// The user's name. Required.
	Username string `yaml:"username,omitempty"`
	// The password, as a Pulumi secret. Required.
	Password string `yaml:"password,omitempty"`
}
