package userdata

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// AL2023 renders a MIME document with nodeadm's NodeConfig and the pre-bootstrap script.
type AL2023 struct{}

type nodeConfig struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Spec       struct {
		Cluster *nodeConfigCluster `yaml:"cluster,omitempty"`
		Kubelet nodeConfigKubelet  `yaml:"kubelet,omitempty"`
	} `yaml:"spec"`
}

type nodeConfigCluster struct {
	Name                 string `yaml:"name"`
	APIServerEndpoint    string `yaml:"apiServerEndpoint"`
	CertificateAuthority string `yaml:"certificateAuthority"`
	CIDR                 string `yaml:"cidr"`
}

type nodeConfigKubelet struct {
	Config map[string]any `yaml:"config,omitempty"`
	Flags  []string       `yaml:"flags,omitempty"`
}

// Render implements Renderer.
func (AL2023) Render(node Node) (string, error) {
	var parts []mimePart
	if strings.TrimSpace(node.PreBootstrap) != "" {
		parts = append(parts, mimePart{mediaType: "text/x-shellscript", body: executable(node.PreBootstrap)})
	}
	settings, err := renderNodeConfig(node)
	if err != nil {
		return "", err
	}
	if settings != "" {
		parts = append(parts, mimePart{mediaType: "application/node.eks.aws", body: settings})
	}
	if len(parts) == 0 {
		return "", nil
	}
	return renderMIME(parts)
}

func renderNodeConfig(node Node) (string, error) {
	document := nodeConfig{APIVersion: "node.eks.aws/v1alpha1", Kind: "NodeConfig"}
	kubelet := &document.Spec.Kubelet
	kubelet.Config = plainTable(node.KubeletConfig)
	if node.MaxPods > 0 {
		kubelet.Config["maxPods"] = node.MaxPods
	}
	if node.ClusterDNS != "" {
		kubelet.Config["clusterDNS"] = []string{node.ClusterDNS}
	}
	if cluster := node.Cluster; cluster != nil {
		services, err := cluster.services()
		if err != nil {
			return "", err
		}
		document.Spec.Cluster = &nodeConfigCluster{
			Name: cluster.Name, APIServerEndpoint: cluster.Endpoint,
			CertificateAuthority: cluster.CertificateAuthority, CIDR: services.String(),
		}
		if kubelet.Config["clusterDNS"] == nil {
			kubelet.Config["clusterDNS"] = []string{dnsAddress(services)}
		}
		kubelet.Flags = registrationFlags(node)
	}
	kubelet.Flags = append(kubelet.Flags, node.KubeletFlags...)
	if len(kubelet.Config)+len(kubelet.Flags) == 0 {
		return "", nil
	}

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		return "", fmt.Errorf("encode NodeConfig: %w", err)
	}
	return text.String(), nil
}

// registrationFlags make the kubelet register with its labels and taints, before any pod can be placed on it.
func registrationFlags(node Node) []string {
	var flags, labels, taints []string
	for _, key := range slices.Sorted(maps.Keys(node.Labels)) {
		labels = append(labels, key+"="+node.Labels[key])
	}
	for _, taint := range node.Taints {
		taints = append(taints, taint.Key+"="+taint.Value+":"+taint.Effect)
	}
	slices.Sort(taints)
	if len(labels) > 0 {
		flags = append(flags, "--node-labels="+strings.Join(labels, ","))
	}
	if len(taints) > 0 {
		flags = append(flags, "--register-with-taints="+strings.Join(taints, ","))
	}
	return flags
}

// executable gives a script the interpreter line that cloud-init needs to run it.
func executable(script string) string {
	if strings.HasPrefix(script, "#!") {
		return script
	}
	return "#!/bin/bash\n" + script
}
