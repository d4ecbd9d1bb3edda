// Package instancetype reads what an EC2 instance type's name says about it. AWS's naming scheme is regular,
// so this also works for families that are newer than the table here.
package instancetype

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// Accelerator is the kind of device that needs an image of its own.
type Accelerator string

// The accelerators.
const (
	None   Accelerator = ""
	NVIDIA Accelerator = "nvidia"
	Neuron Accelerator = "neuron"
)

// Type is an instance type, or a family when Size is empty.
type Type struct {
	Name   string
	Family string
	Size   string
	// Architecture is amd64 or arm64.
	Architecture string
	Accelerator  Accelerator
	// Known is false for a family that is misspelt or newer than the table.
	Known bool
}

// The ways in which a name can be wrong.
var (
	ErrFamily = errors.New("not an instance family")
	ErrSize   = errors.New("not an instance size")
)

var (
	// A series, a generation, letters for options, and a suffix: m7gd, c7i-flex, p6e-gb200, u-6tb1.
	familyPattern = regexp.MustCompile(`^([a-z]+)(?:([1-9][0-9]?)([a-z]*)(-[a-z0-9]+)?|-[a-z0-9]+)$`)
	sizePattern   = regexp.MustCompile(`^(nano|micro|small|medium|large|([1-9][0-9]*)?xlarge|metal(-[1-9][0-9]*xl)?)$`)
)

// Parse reads a name such as m7g.large.
func Parse(name string) (Type, error) {
	family, size, _ := strings.Cut(name, ".")
	parsed, err := ParseFamily(family)
	if err != nil {
		return Type{}, err
	}
	if !sizePattern.MatchString(size) {
		return Type{}, ErrSize
	}
	parsed.Name, parsed.Size = name, size
	return parsed, nil
}

// ParseFamily reads a name such as m7g.
func ParseFamily(family string) (Type, error) {
	parts := familyPattern.FindStringSubmatch(family)
	if parts == nil {
		return Type{}, ErrFamily
	}
	series, options, suffix := parts[1], parts[3], parts[4]
	parsed := Type{Name: family, Family: family, Architecture: "amd64", Known: slices.Contains(families, family)}
	// The option g is Graviton, and the suffix gb is NVIDIA's Grace.
	if family == "a1" || strings.HasPrefix(options, "g") || strings.HasPrefix(suffix, "-gb") {
		parsed.Architecture = "arm64"
	}
	switch series {
	case "p", "g", "gr":
		if family != "g4ad" { // AMD's GPUs, which EKS has no image for
			parsed.Accelerator = NVIDIA
		}
	case "inf", "trn":
		parsed.Accelerator = Neuron
	}
	return parsed, nil
}

// Families lists the known families.
func Families() []string {
	return slices.Clone(families)
}

// tinyPods is the pod limit that two interfaces with two addresses each give.
const tinyPods = 4

// FewPods is the pod limit, without address prefixes, of the types that fill up with system pods alone, else 0.
func (t Type) FewPods() int {
	if t.Known && (t.Size == "nano" || t.Size == "micro") {
		return tinyPods
	}
	return 0
}

// Nitro is false for the Xen generations, which cannot be given address prefixes.
func (t Type) Nitro() bool {
	return t.Size == "metal" || !slices.Contains(xenFamilies, t.Family)
}
