package config

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/keelson/keelson/internal/rules"
)

// Check gives every finding that needs only the config. The date decides warnings only.
func (l *Loaded) Check(now time.Time) Findings {
	if l.unreadable {
		return l.ReadFindings()
	}
	c := &checker{Stack: l.Stack.WithDefaults(), written: l.Stack, read: l.read, partial: l.partial, now: now}
	for _, check := range []func(){
		c.checkRegion, c.checkCluster, c.checkAutoMode, c.checkNetwork, c.checkHybridNodes, c.checkAccess, c.checkStackTags,
		c.checkNodeGroups, c.checkFargate, c.checkKarpenter, c.checkIdentities, c.checkAddons, c.checkCharts,
		c.checkMirror, c.checkCompute, c.checkWaivers,
	} {
		check()
	}
	// Nothing can be said of a value that was not read, or of one that an environment may supply.
	c.Findings = slices.DeleteFunc(c.Findings, func(finding Finding) bool {
		return l.read.unread.covers(path(finding.Path)) || (l.partial && finding.Rule == rules.Required)
	})
	c.Findings = append(c.Findings, l.read.findings...)
	c.checkWaiversUsed()
	return l.Resolve(c.Findings...)
}

// checker runs the offline rules on a copy of the stack that has its defaults.
type checker struct {
	Stack
	Findings
	// written is the stack without its defaults.
	written Stack
	read    *decoder
	partial bool
	now     time.Time
}

// given reports whether the user wrote something at a path.
func (c *checker) given(at path) bool {
	return c.read.given[at.flat()]
}

// known reports whether the values at and under these paths are surely as loaded.
// A check that reports at one path because of the value at another must ask first.
func (c *checker) known(paths ...path) bool {
	return !slices.ContainsFunc(paths, func(at path) bool {
		return c.read.doubtful[at.flat()] || !c.settled(at)
	})
}

// settled is like known for the value at a path, such as a map's keys, whatever is further down.
func (c *checker) settled(at path) bool {
	_, scalar := c.read.texts[at.flat()]
	return !c.read.unread.covers(at) && (scalar || !c.partial)
}

// ownCluster reports whether the stack surely makes the cluster.
func (c *checker) ownCluster() bool {
	return !c.Cluster.Existing && !c.read.unread.covers("cluster.existing")
}

// newVPC reports whether the stack surely makes the VPC.
func (c *checker) newVPC() bool {
	return c.ownCluster() && c.Network.Existing == nil && c.settled("network.existing")
}

func (c *checker) require(present bool, at path, fix string) bool {
	if !present {
		c.fail(rules.Required, at, "this key is required.", fix)
	}
	return present
}

// inapplicable refuses those of the keys under a path that are set, since they would be ignored.
func (c *checker) inapplicable(at path, why, fix string, keys ...path) {
	for _, key := range keys {
		if place := at + "." + key; c.given(place) {
			c.fail(rules.NotApplicable, place, "this would have no effect: "+why+".", fix)
		}
	}
}

// exclusive refuses two keys under a path that cannot both be set.
func (c *checker) exclusive(at path, first, second string) {
	if c.given(at.key(first)) && c.given(at.key(second)) && !c.read.doubtful[at.key(second).flat()] {
		c.fail(rules.ConflictingKeys, at.key(second), fmt.Sprintf("`%s` and `%s` exclude each other.", first, second), "keep one of them.")
	}
}

// between checks a number that the user wrote. A written 0 would otherwise pass for "use the default".
func (c *checker) between(at path, written, least, most int) bool {
	if !c.given(at) || (written >= least && written <= most) {
		return true
	}
	c.fail(rules.OutOfRange, at, fmt.Sprintf("%d is out of range.", written), fmt.Sprintf("use a number from %d to %d.", least, most))
	return false
}

// quota checks one of AWS's default quotas.
func (c *checker) quota(at path, count, most int, what string) {
	if count > most {
		c.fail(rules.Quota, at, fmt.Sprintf("that makes %d %s, and AWS's quota is %d.", count, what, most),
			"use fewer, or waive this rule if AWS has raised your quota.")
	}
}

// distinct refuses a list that has an entry twice.
func distinct[T ~string](c *checker, at path, items []T) {
	seen := map[T]bool{}
	for i, item := range items {
		if seen[item] && c.known(at.index(i)) {
			c.fail(rules.DuplicateEntry, at.index(i), fmt.Sprintf("%q is listed twice.", item), "remove one.")
		}
		seen[item] = true
	}
}

// each checks the entries of a list that holds no entry twice.
func (c *checker) each(at path, items []string, check func(at path, item string)) {
	distinct(c, at, items)
	for i, item := range items {
		check(at.index(i), item)
	}
}

func joined[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ", ")
}
