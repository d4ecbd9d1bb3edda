package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/versions"
)

func (c *checker) checkInstanceTypes(at path, group NodeGroup) {
	list := at + ".instanceTypes"
	if !c.require(len(group.InstanceTypes) > 0, list, "name one or more, as in `instanceTypes: [m7g.large]`.") {
		return
	}
	most := 40
	if group.Kind == Managed {
		most = 20
	}
	if len(group.InstanceTypes) > most {
		c.fail(rules.InstanceType, list, fmt.Sprintf("there are %d types, and this kind of group takes %d.", len(group.InstanceTypes), most), "list fewer.")
	}
	var types []instancetype.Type
	c.each(list, group.InstanceTypes, func(at path, name string) {
		parsed, err := instancetype.Parse(name)
		if err != nil {
			c.fail(rules.InstanceType, at, fmt.Sprintf("%q is not an instance type.", name), instanceTypeFix(name, err))
			return
		}
		c.checkFamily(at, parsed, group.OS)
		types = append(types, parsed)
	})
	if len(group.InstanceTypes) == 1 && len(types) == 1 && group.Capacity == Spot {
		c.warn(rules.SingleSpotType, list, "with one instance type, one empty Spot pool stalls the group.", "add types of the same size from other families.")
	}
	c.checkMixedTypes(at, group, types)
}

func instanceTypeFix(name string, err error) string {
	_, size, _ := strings.Cut(name, ".")
	sizes := []string{"large", "xlarge", "2xlarge", "4xlarge", "8xlarge", "12xlarge", "16xlarge", "medium", "small", "micro", "nano", "metal"}
	if nearest, likely := spelling.Nearest(size, sizes); likely && errors.Is(err, instancetype.ErrSize) && !strings.Contains(size, ".") {
		return "check the size. The nearest is " + nearest + "."
	}
	return "write a family, a dot and a size, as in m7g.large, with each type as an entry of its own."
}

func (c *checker) checkFamily(at path, parsed instancetype.Type, os OS) {
	switch {
	case strings.HasPrefix(parsed.Family, "mac") || (parsed.Family == "a1" && os == AL2023):
		c.fail(rules.InstanceType, at, fmt.Sprintf("the node image does not run on %q.", parsed.Name), "use another family, such as m7g or m7i.")
	case os.IsWindows() && !runsWindows(parsed):
		c.fail(rules.InstanceType, at, fmt.Sprintf("Windows nodes do not run on %q.", parsed.Name), "use a current x86 family, such as m7i.")
	case !parsed.Known:
		nearest, _ := spelling.Nearest(parsed.Family, instancetype.Families())
		c.warn(rules.InstanceFamily, at, fmt.Sprintf("this release does not know the family %q, and takes it for %s.", parsed.Family, parsed.Architecture),
			"check its spelling. The nearest known family is "+nearest+".")
	case !parsed.Nitro() && (c.Cluster.IPFamily == IPv6 || c.Network.PrefixDelegation):
		c.fail(rules.NeedsNitro, at, fmt.Sprintf("IPv6 and prefix delegation need Nitro instances, and %q is older.", parsed.Name), "use a newer family, such as t3 or m7i.")
	}
}

func (c *checker) checkMixedTypes(at path, group NodeGroup, types []instancetype.Type) {
	const split = "keep one kind here, and put the other in a group of its own."
	list := at + ".instanceTypes"
	otherSize := ""
	for _, other := range types {
		switch first := types[0]; {
		case other.Architecture != first.Architecture:
			c.fail(rules.MixedArchitectures, list, fmt.Sprintf("%q is %s and %q is %s, and one image cannot boot both.",
				first.Name, first.Architecture, other.Name, other.Architecture), split)
			return
		case other.Accelerator != first.Accelerator && group.Image.ID == "" && c.known(at+".image.id") && !group.OS.IsWindows():
			c.fail(rules.MixedAccelerators, list, fmt.Sprintf("%q and %q need different images, as their accelerators differ.", first.Name, other.Name), split)
			return
		case other.Size != first.Size:
			otherSize = other.Name
		}
	}
	if otherSize != "" && On(group.Autoscale) && On(c.Charts[catalog.ClusterAutoscaler].Enabled) && c.known(at+".autoscale") {
		c.warn(rules.MixedSizes, list, fmt.Sprintf("%q and %q differ in size, and the autoscaler takes all of a group's nodes to be alike.", types[0].Name, otherSize),
			"use types with the same CPU and memory.")
	}
}

func (c *checker) checkGroupVersion(at path, group NodeGroup) {
	cluster, version := c.Cluster.Version, group.Version
	switch {
	case group.Image.ID != "":
		c.inapplicable(at, "a custom AMI decides the nodes' version", "remove it.", "version")
	case !c.versionUsable() || !c.known(at+".version"):
		version = ""
	case version.Minor() > cluster.Minor():
		c.fail(rules.VersionSkew, at+".version", fmt.Sprintf("nodes on %s cannot join a cluster on %s.", version, cluster), "raise `cluster.version` first, or remove this.")
		version = ""
	case !versions.WithinSkew(string(cluster), string(version)):
		c.fail(rules.VersionSkew, at+".version", fmt.Sprintf("nodes on %s are more than %d minors behind a cluster on %s.", version, versions.MaxSkew, cluster),
			"use "+versions.Name(cluster.Minor()-versions.MaxSkew)+" or newer.")
		version = ""
	case version.Minor() < Version(versions.Oldest()).Minor():
		c.warn(rules.StandardSupport, at+".version", fmt.Sprintf("all support for Kubernetes %s has ended.", version), "move the group to a newer version.")
	}
	c.checkImage(at+".image", group.Image, group.OS, version)
}

// checkImage checks an image for nodes of a version, which is "" if it is in doubt.
func (c *checker) checkImage(at path, image Image, os OS, version Version) {
	c.exclusive(at, "id", "release")
	c.checkID(at+".id", image.ID, "ami")
	if image.Release == "" || image.Release == LatestRelease || (os != AL2023 && os != Bottlerocket && !os.IsWindows()) {
		return
	}
	example := cmp.Or(map[OS]string{AL2023: "1.36.2-20261201", Bottlerocket: "1.61.0-8ef015e0"}[os], "1.36-2026.12.08")
	minor := versions.ReleaseMinor(string(os), image.Release)
	switch {
	case !versions.ValidRelease(string(os), image.Release) || (os == Bottlerocket && dated.MatchString(image.Release)):
		c.fail(rules.ImageRelease, at+".release", fmt.Sprintf("%q is not the name of a release of %s.", image.Release, os), "write it as in "+example+", or `latest`.")
	case minor != "" && version != "" && minor != string(version):
		c.fail(rules.ImageRelease, at+".release", fmt.Sprintf("the release %q is not for Kubernetes %s, which these nodes are to run.", image.Release, version),
			"pin a release of "+string(version)+", or hold a node group back with `version`.")
	}
}

// dated tells AL2023's releases from Bottlerocket's, which end in a commit.
var dated = regexp.MustCompile(`-20[2-9][0-9][01][0-9][0-3][0-9]$`)
