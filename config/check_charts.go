package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/rules"
)

// releaseNameLimit is Helm's.
const releaseNameLimit = 53

func (c *checker) checkCharts() {
	for name, chart := range sorted(c.Charts) {
		at := path("charts").key(name)
		c.checkKubernetesName(at, name, releaseNameLimit)
		c.checkSpelling(at, name, slices.Sorted(maps.Keys(builtInCharts)))
		if slices.Contains(catalog.ReservedReleases(), name) {
			c.fail(rules.InvalidName, at, "Keelson installs a release called "+name+" by itself.", "use another name, or remove it.")
			continue
		}
		if c.read.unread.covers(at + ".enabled") {
			continue
		}
		c.checkChartPurpose(at, name, chart)
		if !On(chart.Enabled) {
			continue
		}
		c.checkNotAlsoAddon(at, name, chart)
		c.checkChartSource(at, chart)
		c.checkChartLogin(at, chart)
		c.checkNamespace(at+".namespace", chart.Namespace, "")
		c.checkDuration(at+".timeout", chart.Timeout)
		c.checkAfter(at+".after", name, chart)
		c.checkCompatibility(at, name, chart)
		if !builtInCharts[name].NeedsRole {
			c.inapplicable(at, "Keelson makes no role for this chart", "remove it. For a role, add an entry to `keelson:identities`.", "via")
		}
	}
}

// checkChartPurpose checks the built-in charts that only make sense with some kind of compute.
func (c *checker) checkChartPurpose(at path, name string, chart Chart) {
	karpenterKnown := c.known("karpenter.enabled") && c.settled("karpenter.pools")
	switch {
	case name == catalog.Karpenter && karpenterKnown && On(c.Karpenter.Enabled) && !On(chart.Enabled):
		c.fail(rules.ConflictingKeys, at+".enabled", "Karpenter is on, and cannot work without its chart.", "remove this. To switch Karpenter off, set `karpenter.enabled: false`.")
	case name == catalog.Karpenter && karpenterKnown && !On(c.Karpenter.Enabled) && (On(chart.Enabled) || (!c.given("karpenter.enabled") && !c.given(at+".enabled"))):
		c.fail(rules.NotApplicable, at, "this would have no effect: Karpenter is off.", "switch it on under `keelson:karpenter`, or remove this.")
	case name == catalog.ClusterAutoscaler && On(chart.Enabled) && len(c.NodeGroups) == 0 && c.ownCluster() && c.settled("nodeGroups"):
		c.fail(rules.NotApplicable, at, "this would have no effect: there is no node group to scale.", "remove it.")
	}
}

// checkNotAlsoAddon refuses a chart whose objects an add-on of the same name makes too. A second CoreDNS or
// external-dns can stand in another namespace, but a cluster has one metrics API.
func (c *checker) checkNotAlsoAddon(at path, name string, chart Chart) {
	addon, addonAt := c.Addons[name], path("addons").key(name)
	if !On(addon.Enabled) || !c.workloadKnown(c.addonWorkload(name)) || !c.workloadKnown(c.chartWorkload(name)) ||
		(chart.Namespace != addon.Namespace && name != catalog.MetricsServer) {
		return
	}
	place := addonAt
	if !c.given(addonAt) {
		place = at
	}
	c.fail(rules.ConflictingKeys, place, fmt.Sprintf("%s is on both as an add-on and as a chart, and the two would claim the same objects.", name),
		fmt.Sprintf("set `%s.enabled: false` or `%s.enabled: false`. On a running cluster, remove the old one in an `up` of its own.", at, addonAt))
}

func (c *checker) checkChartSource(at path, chart Chart) {
	if !c.known(at + ".chart") {
		return
	}
	if chart.local() {
		c.inapplicable(at, "the chart is a folder of the project", "remove it.", "repository", "version", "credentials")
		c.checkLocalChart(at+".chart", chart.Chart)
		return
	}
	c.checkChartVersion(at+".version", chart.Version)
	switch {
	case chart.reference():
		c.inapplicable(at, "an oci:// reference names its own repository", "remove it.", "repository")
		if reference, ok := c.parseRepository(at+".chart", chart.Chart, "oci"); ok && (len(reference) < 2 || strings.Contains(reference, ":") && !strings.Contains(reference, "@")) {
			c.fail(rules.ChartSource, at+".chart", "a reference is a registry and a chart's path, with no tag.", "write oci://HOST/PATH/NAME, and put the tag in `version`.")
		}
	case strings.ContainsAny(chart.Chart, "/\\: "):
		c.fail(rules.ChartSource, at+".chart", fmt.Sprintf("%q is not a chart's name.", chart.Chart),
			"give the bare name and a `repository`, an oci:// reference, or a folder that starts with ./.")
	case c.Mirror.Charts == "" && c.known("mirror.charts"):
		c.require(chart.Repository != "", at+".repository", "add the repository's URL, or set `chart` to an oci:// reference or a ./folder.")
		fallthrough
	default:
		c.parseRepository(at+".repository", chart.Repository, "https", "http", "oci")
	}
}

// parseRepository checks an optional repository URL, and gives its path.
func (c *checker) parseRepository(at path, text string, schemes ...string) (string, bool) {
	parsed, ok := c.parseURL(at, text, schemes...)
	if !ok {
		return "", false
	}
	if _, hasPassword := parsed.User.Password(); hasPassword {
		c.fail(rules.PlaintextSecret, at, "the URL holds a password, which would be stored in the clear.", "move the login to the chart's `credentials`.")
	}
	return parsed.Path, true
}

func (c *checker) checkLocalChart(at path, chart string) {
	folder := c.inProject(chart)
	if info, err := os.Stat(folder); err == nil && !info.IsDir() && strings.HasSuffix(chart, ".tgz") {
		return
	}
	if _, err := os.Stat(filepath.Join(folder, "Chart.yaml")); err != nil {
		c.fail(rules.ChartSource, at, fmt.Sprintf("there is no Chart.yaml in %q.", chart), "give the chart's folder, from the folder that holds Pulumi.yaml.")
	}
}

func (c *checker) checkChartVersion(at path, version string) {
	if !c.require(version != "", at, "pin the chart's version, so that every run installs the same.") {
		return
	}
	if _, err := semver.NewVersion(version); err == nil {
		return
	}
	if _, err := semver.NewConstraint(version); err == nil {
		c.warn(rules.ChartVersion, at, fmt.Sprintf("%q is a range, so what is installed depends on the day.", version), "pin one version.")
		return
	}
	c.fail(rules.ChartVersion, at, fmt.Sprintf("%q is not a chart's version.", version), "write it as in 6.7.0.")
}

func (c *checker) checkChartLogin(at path, chart Chart) {
	if chart.Credentials == nil || chart.local() {
		return
	}
	at += ".credentials"
	set := "run `pulumi config set --secret --path keelson:" + string(at) + ".password`."
	c.require(chart.Credentials.Username != "", at+".username", "add the user's name.")
	if c.require(chart.Credentials.Password != "", at+".password", set) && (c.read.encrypted || !c.IsSecret("charts")) {
		c.warn(rules.PlaintextSecret, at+".password", "the password is not encrypted.", set)
	}
}

func (c *checker) checkAfter(list path, name string, chart Chart) {
	c.each(list, chart.After, func(at path, other string) {
		switch {
		case !c.enabledKnown("charts", other) || (!c.given(path("charts").key(other)) && !c.computeKnown()):
		case !On(c.Charts[other].Enabled):
			c.fail(rules.ChartOrder, at, fmt.Sprintf("this stack installs no chart %q.", other), "name one that is on, or remove it.")
		case c.waitsFor(other, name, map[string]bool{}):
			c.fail(rules.ChartOrder, at, fmt.Sprintf("%q cannot come first: it waits for this chart.", other), "remove one `after` from the circle.")
		}
	})
}

func (c *checker) waitsFor(name, target string, seen map[string]bool) bool {
	if name == target {
		return true
	}
	if seen[name] || !On(c.Charts[name].Enabled) {
		return false
	}
	seen[name] = true
	return slices.ContainsFunc(c.Charts[name].After, func(next string) bool { return c.waitsFor(next, target, seen) })
}
