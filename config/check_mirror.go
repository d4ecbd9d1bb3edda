package config

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/rules"
)

var registryPrefix = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)*/?$`)

func (c *checker) checkMirror() {
	c.parseRepository("mirror.charts", c.Mirror.Charts, "https", "http", "oci")
	if images := c.Mirror.Images; images != "" && !registryPrefix.MatchString(images) {
		c.fail(rules.InvalidFormat, "mirror.images", "this is not a registry prefix.", "write HOST or HOST/PATH in lower case, with no scheme or tag.")
	}
	if !c.newVPC() || c.Network.Egress != EgressNone {
		return
	}
	var publicImages, publicCharts []string
	for _, w := range c.workloads() {
		if !c.known(w.at+".enabled") || !c.settled(w.at+".values") {
			continue
		}
		if w.NeedsEgress {
			c.fail(rules.NeedsEgress, w.at, w.name+" calls a service that this VPC has no endpoint for.", "switch it off, or give the network a way out.")
		}
		if w.at.section() != "charts" {
			continue // EKS's add-ons come from the region's own ECR.
		}
		if w.known && pullsPublicImage(w) {
			publicImages = append(publicImages, w.name)
		}
		if builtIn := builtInCharts[w.name]; w.known && c.Charts[w.name].Repository == builtIn.Repository {
			publicCharts = append(publicCharts, w.name)
		}
	}
	if len(publicImages) > 0 && c.Mirror.Images == "" {
		c.fail(rules.MirrorRequired, "mirror.images", fmt.Sprintf("without egress, nodes cannot pull the public images of %s.", joined(publicImages)),
			"copy them to a private registry and set `mirror.images`, or switch those charts off.")
	}
	if len(publicCharts) > 0 && c.Mirror.Charts == "" {
		c.warn(rules.MirrorRequired, "mirror.charts", fmt.Sprintf("`pulumi up` needs the internet to fetch %s, which a runner inside this VPC lacks.", joined(publicCharts)),
			"copy the charts to a private repository and set `mirror.charts`.")
	}
}

// pullsPublicImage is false for a built-in chart whose values point its image at a private registry.
func pullsPublicImage(w workload) bool {
	image := dig(w.values, "image", "repository")
	if w.name == catalog.Karpenter {
		image = dig(w.values, "controller", "image", "repository")
	}
	host, _, _ := strings.Cut(asText(image), "/")
	return host == "" || host == "registry.k8s.io" || host == "public.ecr.aws"
}
