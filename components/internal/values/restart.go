package values

import (
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/names"
)

// RestartOnUpgrade is for pods on Fargate, which keep the kubelet that they started with.
// EKS refuses to upgrade a control plane that has left them too far behind.
func RestartOnUpgrade(version config.Version) Map {
	return At(string(version), "podAnnotations", names.TagPrefix+"kubernetes-version")
}
