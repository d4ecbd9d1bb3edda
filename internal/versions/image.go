package versions

import (
	"cmp"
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
	// OS is al2023, bottlerocket, or a Windows such as windows-2022-core.
	OS string
	// Architecture is amd64 or arm64.
	Architecture string
	Accelerator  instancetype.Accelerator
}

// AMIType is EKS's name for the image, or "" if AWS publishes none.
func (i Image) AMIType() string {
	if IsWindows(i.OS) {
		return i.windowsAMIType()
	}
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

// IDParameter is the public SSM parameter that holds a release's AMI ID. "" and "latest" mean the newest,
// which is all that there is a parameter for with Windows.
func (i Image) IDParameter(release string) string {
	return i.folder(release) + "/image_id"
}

// Newest gives the name of the newest release, or "". read gives a public SSM parameter, or "" if there is none.
func (i Image) Newest(read func(parameter string) (string, error)) (string, error) {
	switch {
	case IsWindows(i.OS):
		described, err := read(i.folder(latest))
		return windowsReleaseIn(described), err
	case i.OS == bottlerocket:
		return read(i.folder(latest) + "/image_version")
	}
	return read(i.folder(latest) + "/release_version")
}

// RootDevice is the device that AWS's images of an OS boot from.
func RootDevice(os string) string {
	if IsWindows(os) {
		return "/dev/sda1"
	}
	return "/dev/xvda"
}

// DataDevice is the device that holds images and pods. root is a custom AMI's root device, or "".
func DataDevice(os, root string) string {
	if os == bottlerocket {
		return "/dev/xvdb"
	}
	return cmp.Or(root, RootDevice(os))
}

func (i Image) folder(release string) string {
	if IsWindows(i.OS) {
		return i.windowsFolder()
	}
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

// ValidRelease reports whether release is named as the OS names them: 1.36.2-20261201, 1.61.0-8ef015e0
// or 1.36-2026.12.08.
func ValidRelease(os, release string) bool {
	return releasePattern(os).MatchString(release)
}

// ReleaseMinor is the Kubernetes minor that a release is for. Bottlerocket's serve every minor, and give "".
func ReleaseMinor(os, release string) string {
	if parts := releasePattern(os).FindStringSubmatch(release); len(parts) > 1 {
		return parts[1]
	}
	return ""
}

func releasePattern(os string) *regexp.Regexp {
	switch {
	case IsWindows(os):
		return windowsRelease
	case os == bottlerocket:
		return bottlerocketRelease
	}
	return al2023Release
}
