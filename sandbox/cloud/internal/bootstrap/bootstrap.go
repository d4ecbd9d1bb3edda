// Package bootstrap reads a node's user data as its operating system would.
package bootstrap

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Config is what user data tells a node.
type Config struct {
	Cluster, Endpoint, CertificateAuthority string
	ServiceRange                            string
	Labels                                  map[string]string
	Taints                                  []Taint
	MaxPods                                 int
}

// Taint is a Kubernetes taint.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

var (
	labelName   = regexp.MustCompile(`^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$`)
	labelPrefix = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)

	wellKnownLabels = []string{
		"kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch",
		"beta.kubernetes.io/os", "beta.kubernetes.io/arch", "beta.kubernetes.io/instance-type",
		"topology.kubernetes.io/zone", "topology.kubernetes.io/region",
		"failure-domain.beta.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region",
	}
)

// CheckSyntax refuses a label or taint that is not well formed.
func CheckSyntax(key, value string) error {
	name := key
	if prefix, rest, ok := strings.Cut(key, "/"); ok {
		if len(prefix) > 253 || !labelPrefix.MatchString(prefix) {
			return fmt.Errorf("%q has an invalid prefix", key)
		}
		name = rest
	}
	if !labelName.MatchString(name) || value != "" && !labelName.MatchString(value) {
		return fmt.Errorf("%q=%q is not a valid key and value", key, value)
	}
	return nil
}

// check refuses the labels and taints that stop a kubelet from starting.
func (c Config) check() error {
	for key, value := range c.Labels {
		if err := CheckSyntax(key, value); err != nil {
			return fmt.Errorf("kubelet refuses the label: %w", err)
		}
		prefix, _, prefixed := strings.Cut(key, "/")
		under := func(domain string) bool { return prefixed && strings.HasSuffix("."+prefix, "."+domain) }
		allowed := under("node.kubernetes.io") || under("kubelet.kubernetes.io") || slices.Contains(wellKnownLabels, key)
		if (under("kubernetes.io") || under("k8s.io")) && !allowed {
			return fmt.Errorf("kubelet refuses the reserved label %q", key)
		}
	}
	for _, taint := range c.Taints {
		if err := CheckSyntax(taint.Key, taint.Value); err != nil {
			return fmt.Errorf("kubelet refuses the taint: %w", err)
		}
		if !slices.Contains([]string{"NoSchedule", "PreferNoSchedule", "NoExecute"}, taint.Effect) {
			return fmt.Errorf("kubelet refuses the taint effect %q", taint.Effect)
		}
	}
	return nil
}
