// Package userdata renders what a node reads at boot to join its cluster: one pure renderer for each OS.
// A change to what they render rolls every node that uses it.
package userdata

import (
	"fmt"
	"net/netip"

	"github.com/keelson/keelson/internal/versions"
)

// Limit is the most user data that EC2 takes, in bytes before base64.
const Limit = 16 * 1024

// Renderer renders one operating system's user data. It gives "" when there is nothing to say.
type Renderer interface {
	Render(node Node) (string, error)
}

// For gives the renderer of an operating system, as the config names it.
func For(os string) Renderer {
	switch {
	case versions.IsWindows(os):
		return Windows{}
	case os == "bottlerocket":
		return Bottlerocket{}
	}
	return AL2023{}
}

// Node is what a node must be told.
type Node struct {
	// Cluster is nil where EKS merges in its own user data: on a managed group without a custom AMI.
	// EKS then sets the labels and taints too, so those here are not rendered.
	Cluster    *Cluster
	Labels     map[string]string
	Taints     []Taint
	MaxPods    int
	ClusterDNS string

	// KubeletConfig is for AL2023, and the other two for Windows too.
	KubeletFlags  []string
	KubeletConfig map[string]any
	PreBootstrap  string

	// Settings and SSH are for Bottlerocket.
	Settings map[string]any
	SSH      bool
}

// Cluster is how a node finds and trusts its cluster.
type Cluster struct {
	Name     string
	Endpoint string
	// CertificateAuthority is in base64, as EKS returns it.
	CertificateAuthority string
	ServiceCIDR          string
}

// Taint is a Kubernetes taint.
type Taint struct {
	Key, Value, Effect string
}

// services is the service range without host bits, which nodeadm would carry into the DNS address.
func (c Cluster) services() (netip.Prefix, error) {
	services, err := netip.ParsePrefix(c.ServiceCIDR)
	if err != nil {
		return netip.Prefix{}, fmt.Errorf("read the cluster's service range: %w", err)
	}
	return services.Masked(), nil
}

// dnsAddress is where EKS puts the DNS service: ten addresses into the service range.
func dnsAddress(services netip.Prefix) string {
	address := services.Addr()
	for range 10 {
		address = address.Next()
	}
	return address.String()
}

// plain returns value with whole numbers as integers and without nulls. Config that came through JSON holds
// every number as a float, which the node's parsers would refuse for an integer field.
func plain(value any) any {
	switch value := value.(type) {
	case float64:
		if whole := int64(value); float64(whole) == value {
			return whole
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = plain(item)
		}
		return items
	case map[string]any:
		return plainTable(value)
	}
	return value
}

func plainTable(table map[string]any) map[string]any {
	entries := map[string]any{}
	for key, value := range table {
		if value != nil {
			entries[key] = plain(value)
		}
	}
	return entries
}
