package bootstrap

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Bottlerocket reads the user data of Bottlerocket.
func Bottlerocket(userData []byte) (Config, error) {
	var document struct {
		Settings struct {
			Kubernetes struct {
				Name        string            `toml:"cluster-name"`
				Server      string            `toml:"api-server"`
				Certificate string            `toml:"cluster-certificate"`
				MaxPods     int               `toml:"max-pods"`
				Labels      map[string]string `toml:"node-labels"`
				Taints      map[string]any    `toml:"node-taints"`
			} `toml:"kubernetes"`
		} `toml:"settings"`
	}
	if err := toml.Unmarshal(userData, &document); err != nil {
		return Config{}, fmt.Errorf("read TOML: %w", err)
	}
	settings := document.Settings.Kubernetes
	config := Config{
		Cluster: settings.Name, Endpoint: settings.Server, CertificateAuthority: settings.Certificate,
		MaxPods: settings.MaxPods, Labels: settings.Labels,
	}
	for _, key := range slices.Sorted(maps.Keys(settings.Taints)) {
		for _, text := range texts(settings.Taints[key]) {
			value, effect, _ := strings.Cut(text, ":")
			config.Taints = append(config.Taints, Taint{key, value, effect})
		}
	}
	return config, config.check()
}

// texts reads a setting that is one string or a list of them.
func texts(setting any) []string {
	if setting == nil {
		return nil
	}
	list, ok := setting.([]any)
	if !ok {
		list = []any{setting}
	}
	var all []string
	for _, item := range list {
		all = append(all, fmt.Sprint(item))
	}
	return all
}
