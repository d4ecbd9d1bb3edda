package versions

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"time"
)

var (
	windowsOS      = regexp.MustCompile(`^windows-([0-9]{4})-(core|full)$`)
	windowsRelease = regexp.MustCompile(`^(1\.[0-9]+)-([0-9]{4}\.[0-9]{2}\.[0-9]{2})$`)
)

// IsWindows reports whether an OS, such as windows-2022-core, is a Windows Server.
func IsWindows(os string) bool { return windowsOS.MatchString(os) }

// WindowsYear gives 2022 for windows-2022-core, and "" for Linux.
func WindowsYear(os string) string {
	year, _ := splitWindows(os)
	return year
}

func splitWindows(os string) (year, installation string) {
	if parts := windowsOS.FindStringSubmatch(os); parts != nil {
		return parts[1], parts[2]
	}
	return "", ""
}

// SystemLabels are the labels by which pods choose a Windows node, which its kubelet sets. Linux has none.
func SystemLabels(os string) map[string]string {
	if !IsWindows(os) {
		return nil
	}
	builds := map[string]string{"2019": "10.0.17763", "2022": "10.0.20348", "2025": "10.0.26100"}
	return map[string]string{"kubernetes.io/os": "windows", "node.kubernetes.io/windows-build": builds[WindowsYear(os)]}
}

// WindowsAddresses is the extended resource that each Windows pod takes one of.
const WindowsAddresses = "vpc.amazonaws.com/PrivateIPv4Address"

// Withdrawal is the day on which AWS makes a Windows release private. It is false for other releases.
func Withdrawal(release string) (time.Time, bool) {
	const monthsOnOffer = 4
	parts := windowsRelease.FindStringSubmatch(release)
	if parts == nil {
		return time.Time{}, false
	}
	published, err := time.Parse("2006.01.02", parts[2])
	return published.AddDate(0, monthsOnOffer, 0), err == nil
}

func (i Image) windowsAMIType() string {
	if i.Architecture == "arm64" {
		return ""
	}
	year, installation := splitWindows(i.OS)
	return "WINDOWS_" + strings.ToUpper(installation) + "_" + year + "_x86_64"
}

func (i Image) windowsFolder() string {
	return "/aws/service/ami-windows-latest/" + i.WindowsName(i.Version)
}

// WindowsName is the name of the AMI of a Windows release.
func (i Image) WindowsName(release string) string {
	year, installation := splitWindows(i.OS)
	installation = strings.ToUpper(installation[:1]) + installation[1:]
	return "Windows_Server-" + year + "-English-" + installation + "-EKS_Optimized-" + release
}

// windowsReleaseIn reads the release from the JSON that describes an image, as it has no parameter of its own.
func windowsReleaseIn(description string) string {
	var image struct {
		Release string `json:"release_version"`
		Name    string `json:"image_name"`
	}
	if json.Unmarshal([]byte(description), &image) != nil {
		return ""
	}
	_, inName, _ := strings.Cut(image.Name, "EKS_Optimized-")
	return cmp.Or(image.Release, inName)
}
