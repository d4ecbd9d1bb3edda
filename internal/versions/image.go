package versions

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/keelson/keelson/internal/instancetype"
)

const (
	bottlerocket = "bottlerocket"
	latest       = "latest"
)

// Image is one line of AWS's node images.
type Image struct {
	// Version is a Kubernetes minor, such as "1.36".
	Version string
	// OS is al2023 or bottlerocket.
	OS string
	// Architecture is amd64 or arm64.
	Architecture string
	Accelerator  instancetype.Accelerator
}

// AMIType is EKS's name for the image, or "" if AWS publishes none.
func (i Image) AMIType() string {
	architecture := "x86_64"
	if i.Architecture == "arm64" {
		if i.Accelerator == instancetype.Neuron {
			return ""
		}
		architecture = "ARM_64"
	}
	switch {
	case i.OS != bottlerocket:
		return "AL2023_" + architecture + "_" + strings.ToUpper(i.variant())
	case i.Accelerator == instancetype.NVIDIA:
		return "BOTTLEROCKET_" + architecture + "_NVIDIA"
	default: // Bottlerocket's plain image has the Neuron driver.
		return "BOTTLEROCKET_" + architecture
	}
}

// IDParameter is the public SSM parameter that holds a release's AMI ID. "" and "latest" mean the newest.
func (i Image) IDParameter(release string) string {
	return i.folder(release) + "/image_id"
}

// ReleaseParameter is the public SSM parameter that holds the name of the newest release.
func (i Image) ReleaseParameter() string {
	if i.OS == bottlerocket {
		return i.folder(latest) + "/image_version"
	}
	return i.folder(latest) + "/release_version"
}

func (i Image) folder(release string) string {
	if release == "" {
		release = latest
	}
	architecture := "x86_64"
	if i.Architecture == "arm64" {
		architecture = "arm64"
	}
	if i.OS == bottlerocket {
		variant := "aws-k8s-" + i.Version
		if i.Accelerator == instancetype.NVIDIA {
			variant += "-nvidia"
		}
		return fmt.Sprintf("/aws/service/bottlerocket/%s/%s/%s", variant, architecture, release)
	}
	name := "recommended"
	if release != latest {
		date := release[strings.LastIndex(release, "-")+1:]
		name = fmt.Sprintf("amazon-eks-node-al2023-%s-%s-%s-v%s", architecture, i.variant(), i.Version, date)
	}
	return fmt.Sprintf("/aws/service/eks/optimized-ami/%s/amazon-linux-2023/%s/%s/%s",
		i.Version, architecture, i.variant(), name)
}

func (i Image) variant() string {
	if i.Accelerator == instancetype.None {
		return "standard"
	}
	return string(i.Accelerator)
}

var (
	al2023Release       = regexp.MustCompile(`^(1\.[0-9]+)\.[0-9]+-[0-9]{8}$`)
	bottlerocketRelease = regexp.MustCompile(`^[0-9]+\.[0-9]+\.[0-9]+-[0-9a-f]{7,8}$`)
)

// ValidRelease reports whether release is named as the OS names them: 1.36.2-20261201, or 1.61.0-8ef015e0.
func ValidRelease(os, release string) bool {
	if os == bottlerocket {
		return bottlerocketRelease.MatchString(release)
	}
	return al2023Release.MatchString(release)
}

// ReleaseMinor is the Kubernetes minor that a release is for. Bottlerocket's serve every minor, and give "".
func ReleaseMinor(os, release string) string {
	parts := al2023Release.FindStringSubmatch(release)
	if os == bottlerocket || parts == nil {
		return ""
	}
	return parts[1]
}
