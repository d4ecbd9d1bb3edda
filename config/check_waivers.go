package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
)

func (c *checker) checkWaivers() {
	for i, waiver := range c.Waivers {
		at := path("waivers").index(i)
		c.require(waiver.Reason != "", at+".reason", "say why the rule does not apply.")
		if c.require(waiver.Path != "", at+".path", "copy the finding's path, or one of its parents.") {
			if section := waiver.place().section(); !slices.Contains(sections, section) && !strings.HasPrefix(section, "aws:") {
				nearest, _ := spelling.Nearest(section, sections)
				c.fail(rules.Waiver, at+".path", fmt.Sprintf("no finding has a path that starts with %q.", section), "copy the finding's path. The nearest section is "+nearest+".")
			}
		}
		switch {
		case !c.require(waiver.Rule != "", at+".rule", "copy the name in brackets from the finding."):
		case !slices.Contains(rules.All(), waiver.Rule):
			nearest, _ := spelling.Nearest(waiver.Rule, rules.All())
			c.fail(rules.Waiver, at+".rule", fmt.Sprintf("there is no rule %q.", waiver.Rule), "write `"+nearest+"`, the nearest known rule.")
		case !rules.Waivable(waiver.Rule):
			c.fail(rules.Waiver, at+".rule", "the rule "+waiver.Rule+" cannot be waived, as the config could not be built as meant.", "mend the finding, and remove the waiver.")
		}
	}
}

// checkWaiversUsed finds waivers that would hide a later mistake. Only a run with an account can tell for its rules.
func (c *checker) checkWaiversUsed() {
	// A rule that could not run may be the one that is waived.
	if len(c.read.unread) > 0 || c.partial || c.Cluster.Version == "" {
		return
	}
	for i, waiver := range c.Waivers {
		at := path("waivers").index(i)
		// With the account's ID, role/NAME and its full ARN turn out to be the same principal.
		offlineOnly := slices.Contains(rules.Offline, waiver.Rule) && waiver.Rule != rules.DuplicatePrincipal
		if offlineOnly && !slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.waivedBy(waiver) || path(f.Path).within(at) }) {
			c.warn(rules.UnusedWaiver, at, "no finding of this rule is at or under this path.", "remove the waiver, or mend its path.")
		}
	}
}
