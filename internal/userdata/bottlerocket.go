package userdata

import (
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/keelson/keelson/internal/tree"
)

// Bottlerocket renders TOML settings.
type Bottlerocket struct{}

// Render implements Renderer.
func (Bottlerocket) Render(node Node) (string, error) {
	kubernetes, err := kubernetesSettings(node)
	if err != nil {
		return "", err
	}
	ours := map[string]any{}
	if len(kubernetes) > 0 {
		ours["kubernetes"] = kubernetes
	}
	if node.SSH {
		// The host has no SSH server; the admin container does.
		ours["host-containers"] = map[string]any{"admin": map[string]any{"enabled": true}}
	}
	settings := tree.Overlay(plainTable(node.Settings), ours)
	if len(settings) == 0 {
		return "", nil
	}
	text, err := toml.Marshal(map[string]any{"settings": settings})
	if err != nil {
		return "", fmt.Errorf("encode Bottlerocket settings: %w", err)
	}
	return string(text), nil
}

func kubernetesSettings(node Node) (map[string]any, error) {
	settings := map[string]any{}
	if cluster := node.Cluster; cluster != nil {
		services, err := cluster.services()
		if err != nil {
			return nil, err
		}
		settings["cluster-name"] = cluster.Name
		settings["api-server"] = cluster.Endpoint
		settings["cluster-certificate"] = cluster.CertificateAuthority
		settings["cluster-dns-ip"] = dnsAddress(services)
		if len(node.Labels) > 0 {
			settings["node-labels"] = labelTable(node.Labels)
		}
		if len(node.Taints) > 0 {
			settings["node-taints"] = taintTable(node.Taints)
		}
	}
	if node.ClusterDNS != "" {
		settings["cluster-dns-ip"] = node.ClusterDNS
	}
	if node.MaxPods > 0 {
		settings["max-pods"] = node.MaxPods
	}
	return settings, nil
}

func labelTable(labels map[string]string) map[string]any {
	table := map[string]any{}
	for key, value := range labels {
		table[key] = value
	}
	return table
}

// taintTable gives each key a list, since one key may have several effects.
func taintTable(taints []Taint) map[string]any {
	table := map[string]any{}
	for _, taint := range taints {
		effects, _ := table[taint.Key].([]string)
		effects = append(effects, taint.Value+":"+taint.Effect)
		slices.Sort(effects)
		table[taint.Key] = effects
	}
	return table
}
