// Package images is the catalogue of Amazon's node images and their public SSM parameters.
// The release numbers are made up, in the real formats.
package images

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

// The operating systems.
const (
	AL2023       = "al2023"
	Bottlerocket = "bottlerocket"
	Windows      = "windows"
)

// Minors are the Kubernetes versions that have images.
var Minors = []string{"1.30", "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37"}

// Variant is a line of images.
type Variant struct {
	OS, Architecture, Flavour string
}

// Variants maps EKS's AMI types to their images.
var Variants = map[string]Variant{
	"AL2023_x86_64_STANDARD":     {AL2023, "x86_64", "standard"},
	"AL2023_ARM_64_STANDARD":     {AL2023, "arm64", "standard"},
	"AL2023_x86_64_NVIDIA":       {AL2023, "x86_64", "nvidia"},
	"AL2023_ARM_64_NVIDIA":       {AL2023, "arm64", "nvidia"},
	"AL2023_x86_64_NEURON":       {AL2023, "x86_64", "neuron"},
	"BOTTLEROCKET_x86_64":        {Bottlerocket, "x86_64", ""},
	"BOTTLEROCKET_ARM_64":        {Bottlerocket, "arm64", ""},
	"BOTTLEROCKET_x86_64_NVIDIA": {Bottlerocket, "x86_64", "-nvidia"},
	"BOTTLEROCKET_ARM_64_NVIDIA": {Bottlerocket, "arm64", "-nvidia"},
	"BOTTLEROCKET_x86_64_FIPS":   {Bottlerocket, "x86_64", "-fips"},
	"BOTTLEROCKET_ARM_64_FIPS":   {Bottlerocket, "arm64", "-fips"},
	"WINDOWS_CORE_2019_x86_64":   {Windows, "x86_64", "2019-English-Core"},
	"WINDOWS_FULL_2019_x86_64":   {Windows, "x86_64", "2019-English-Full"},
	"WINDOWS_CORE_2022_x86_64":   {Windows, "x86_64", "2022-English-Core"},
	"WINDOWS_FULL_2022_x86_64":   {Windows, "x86_64", "2022-English-Full"},
	"WINDOWS_CORE_2025_x86_64":   {Windows, "x86_64", "2025-English-Core"},
	"WINDOWS_FULL_2025_x86_64":   {Windows, "x86_64", "2025-English-Full"},
}

// Releases returns an OS's releases for a minor, oldest first. The last is not out until it is published.
func Releases(os, minor string) []string {
	if os == Bottlerocket {
		return []string{"1.60.0-3c4f1a2b", "1.61.0-8ef015e0", "1.62.0-5d7e9b10", "1.63.0-a41c7f63"}
	}
	if os == Windows {
		return []string{minor + "-2026.11.10", minor + "-2026.12.08", minor + "-2026.12.22"}
	}
	return []string{minor + ".1-20261103", minor + ".2-20261201", minor + ".2-20261215", minor + ".3-20261224"}
}

// Catalogue is the images that one account sees. The zero value is ready for use.
type Catalogue struct {
	published atomic.Bool
}

// Publish brings out the last release.
func (c *Catalogue) Publish() { c.published.Store(true) }

func (c *Catalogue) releases(os, minor string) []string {
	all := Releases(os, minor)
	if c.published.Load() {
		return all
	}
	return all[:len(all)-1]
}

// Find returns a release of a variant, or the newest for an empty release.
func (c *Catalogue) Find(region string, variant Variant, minor, release string) (moto.Image, bool) {
	releases := c.releases(variant.OS, minor)
	if release == "" {
		release = releases[len(releases)-1]
	}
	return image(region, variant, minor, release), slices.Contains(Minors, minor) && slices.Contains(releases, release)
}

func image(region string, v Variant, minor, release string) moto.Image {
	_, date, _ := strings.Cut(release, "-")
	name := fmt.Sprintf("amazon-eks-node-al2023-%s-%s-%s-v%s", v.Architecture, v.Flavour, minor, date)
	if v.OS == Bottlerocket {
		architecture := strings.Replace(v.Architecture, "arm64", "aarch64", 1)
		name = fmt.Sprintf("bottlerocket-aws-k8s-%s%s-%s-v%s", minor, v.Flavour, architecture, release)
	}
	if v.OS == Windows {
		name = "Windows_Server-" + v.Flavour + "-EKS_Optimized-" + release
	}
	id := fmt.Sprintf("ami-0%.8x", sha256.Sum256([]byte(region+name)))
	return moto.Image{ID: id, Name: name, Architecture: v.Architecture, OS: v.OS, Minor: minor, Release: release}
}
