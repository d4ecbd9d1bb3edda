package survey

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// preinstalled are what EKS puts in a cluster by default, without making them add-ons.
var preinstalled = []string{catalog.VPCCNI, catalog.KubeProxy, catalog.CoreDNS}

// addonChoice is an add-on's version, and the minor for which it was chosen.
type addonChoice struct {
	minor   string
	version string
}

func (s *survey) settleAddons() (versions, notes map[string]string) {
	versions, notes = map[string]string{}, map[string]string{}
	for name, choice := range gather(s.stack.Addons, s.settleAddon) {
		versions[name], notes[name] = choice.version, choice.minor+" "+choice.version
	}
	return versions, notes
}

func (s *survey) settleAddon(name string, addon config.Addon) (addonChoice, bool) {
	at := entry("addons", name)
	if !config.On(addon.Enabled) {
		return addonChoice{}, false
	}
	var live *lookup.Addon
	var err error
	if s.cluster != nil {
		if live, err = s.aws.Addon(s.cluster.Name, name); !s.answered(at, addon.Version == "", err) && addon.Version == "" {
			return addonChoice{}, false
		}
	}
	if live != nil && !s.ours(live.Tags) {
		s.fail(rules.AddonExists, at, fmt.Sprintf("the cluster already has the add-on %q, and it is not this stack's.", name),
			"set `enabled: false` to leave it to its owner, or hand it over with `aws eks delete-addon --preserve --cluster-name "+
				s.cluster.Name+" --addon-name "+name+"`, which leaves its pods running.")
	}
	if s.stack.Cluster.Existing && live == nil && err == nil && slices.Contains(preinstalled, name) {
		s.warn(rules.AddonTakeover, at,
			"the cluster probably runs "+name+" already, outside EKS's add-ons. Installing the add-on resets the settings that its owner has changed.",
			"copy those settings into `values` first.")
	}
	if !s.versionUsable() || !s.sound(at+".version") {
		return addonChoice{}, false
	}
	choice := addonChoice{minor: string(s.stack.Cluster.Version), version: addon.Version}
	kept := s.keptAddon(live)
	switch {
	case addon.Version != "":
		if live == nil || live.Version != addon.Version || kept.minor != choice.minor {
			s.checkAddonPin(at, name, choice)
		}
		return choice, true
	case kept.minor == choice.minor:
		return kept, true
	}

	version, err := s.aws.AddonVersion(name, choice.minor, false)
	if !s.needed(at, err) {
		return choice, false
	}
	if version == "" {
		s.stop(rules.AddonUnavailable, at, fmt.Sprintf("EKS has no default version of %q for Kubernetes %s.", name, choice.minor),
			"check the name with `aws eks describe-addon-versions --kubernetes-version "+choice.minor+"`, or pin a `version`.")
		return choice, false
	}
	// An upgrade of the cluster never takes an add-on back.
	if choice.version = version; minorOf(kept.minor) < minorOf(choice.minor) && compareNumbers(kept.version, version) > 0 {
		choice.version = kept.version
	}
	return choice, true
}

// keptAddon is the last choice for a live add-on. Its tag is written before its version changes,
// so a tag that is ahead shows an update that did not finish.
func (s *survey) keptAddon(live *lookup.Addon) addonChoice {
	if live == nil {
		return addonChoice{}
	}
	minor, version, noted := strings.Cut(live.Tags[names.TagChosen], " ")
	if !noted {
		return addonChoice{s.cluster.Version, live.Version}
	}
	if compareNumbers(live.Version, version) > 0 {
		version = live.Version
	}
	return addonChoice{minor, version}
}

// checkAddonPin checks what it can: the provider gives the newest version for a minor, but not the list.
func (s *survey) checkAddonPin(at, name string, pin addonChoice) {
	newest, err := s.aws.AddonVersion(name, pin.minor, true)
	switch {
	case !s.checked(at, err):
	case newest == "":
		s.fail(rules.AddonUnavailable, at, fmt.Sprintf("EKS has no add-on %q for Kubernetes %s.", name, pin.minor),
			"check the name with `aws eks describe-addon-versions --kubernetes-version "+pin.minor+"`.")
	case compareNumbers(pin.version, newest) > 0:
		// The provider takes the first version that EKS lists for the newest, and EKS promises no order.
		standard, _ := s.aws.AddonVersion(name, pin.minor, false)
		s.failIf(compareNumbers(newest, standard) >= 0, rules.AddonUnavailable, at+".version",
			fmt.Sprintf("the newest version of %s for Kubernetes %s is %s.", name, pin.minor, newest),
			"pin "+cmp.Or(standard, newest)+", or remove `version`.")
	}
}

var number = regexp.MustCompile(`\d+`)

// compareNumbers orders versions such as v1.13.2-eksbuild.10 by the numbers in them.
func compareNumbers(a, b string) int {
	return slices.CompareFunc(number.FindAllString(a, -1), number.FindAllString(b, -1), func(x, y string) int {
		first, _ := strconv.Atoi(x)
		second, _ := strconv.Atoi(y)
		return cmp.Compare(first, second)
	})
}
