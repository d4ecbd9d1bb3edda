package config

import (
	"fmt"

	"github.com/Masterminds/semver/v3"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

// checkCompatibility checks a built-in chart, and what the user overrides in it, against the cluster.
func (c *checker) checkCompatibility(at path, name string, chart Chart) {
	values := at + ".values"
	if name == catalog.MetricsServer && asText(chart.Values["containerPort"]) == "10250" && c.known("fargateProfiles") && c.ChartOnFargate(name) {
		c.fail(rules.ChartCompatibility, values+".containerPort", "metrics-server runs on Fargate here, where port 10250 is the kubelet's.", "remove it, or use 10251.")
	}
	if !c.versionUsable() {
		return
	}
	cluster := c.Cluster.Version
	version, _ := semver.NewVersion(chart.Version)
	switch name {
	case catalog.ClusterAutoscaler:
		tag := asText(dig(chart.Values, "image", "tag"))
		if image, err := semver.NewVersion(tag); err == nil && fmt.Sprintf("%d.%d", image.Major(), image.Minor()) != string(cluster) {
			c.fail(rules.ChartCompatibility, values+".image.tag", fmt.Sprintf("the autoscaler must have the cluster's minor, %s, and %q does not.", cluster, tag),
				"remove the tag, here or in chart-values/, or use "+versions.AutoscalerTag(string(cluster))+".")
		}
	case catalog.MetricsServer:
		const needs Version = "1.34"
		image, _ := semver.NewVersion(asText(dig(chart.Values, "image", "tag")))
		place, tooNew := values+".image.tag", atLeast(image, "0.9")
		if image == nil {
			place, tooNew = at+".version", atLeast(version, "3.14")
		}
		if tooNew && cluster.Minor() < needs.Minor() {
			c.fail(rules.ChartCompatibility, place, fmt.Sprintf("this metrics-server needs Kubernetes %s or newer, and the cluster is on %s.", needs, cluster), "remove the pin.")
		}
	case catalog.Karpenter:
		c.checkKarpenterVersion(at+".version", version)
	}
}

func atLeast(version *semver.Version, oldest string) bool {
	least := semver.MustParse(oldest)
	return version != nil && (version.Major() > least.Major() || (version.Major() == least.Major() && version.Minor() >= least.Minor()))
}

func (c *checker) checkKarpenterVersion(at path, version *semver.Version) {
	cluster, pinned := c.Cluster.Version, builtInCharts[catalog.Karpenter]
	release, _ := versions.Lookup(string(cluster))
	documented := release.OldestKarpenter != ""
	if !documented {
		release, _ = versions.Lookup(versions.Recommended())
	}
	switch {
	case version == nil:
	case !atLeast(version, release.OldestKarpenter):
		c.fail(rules.ChartCompatibility, at, fmt.Sprintf("Karpenter %q is too old for Kubernetes %s.", version.Original(), cluster),
			"use "+release.OldestKarpenter+" or newer, or remove the pin.")
	case !documented && !version.GreaterThan(semver.MustParse(pinned.Version)):
		c.warn(rules.ChartCompatibility, at, fmt.Sprintf("Karpenter %s is known to support Kubernetes up to %s only.", version, pinned.NewestKubernetes),
			"set `charts.karpenter.version` to one that supports "+string(cluster)+".")
	}
}
