package config

// FargateProfile sends the pods that it selects to Fargate.
type FargateProfile struct {
	// Up to five selectors. Required.
	Selectors []FargateSelector `yaml:"selectors,omitempty"`
	// Private subnets for the pods. Default: the network's when the profile is made.
	SubnetIDs []string `yaml:"subnetIds,omitempty"`
	// More tags for the profile.
	Tags map[string]string `yaml:"tags,omitempty"`
}

// FargateSelector matches pods. `*` and `?` are wildcards.
type FargateSelector struct {
	// The pods' namespace. Required.
	Namespace string `yaml:"namespace,omitempty"`
	// Up to five labels, which must all match. Default: the whole namespace.
	Labels map[string]string `yaml:"labels,omitempty"`
}
