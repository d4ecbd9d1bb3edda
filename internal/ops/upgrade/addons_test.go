package upgrade

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/config"
)

func TestOfferAddon(t *testing.T) {
	const old, shared, standard, newest = "v1.8.0-eksbuild.1", "v1.9.0-eksbuild.9", "v1.9.0-eksbuild.10", "v1.10.0-eksbuild.1"
	shelves := map[string]shelf{
		"1.35": {versions: []string{shared, old}, standard: old},
		"1.36": {versions: []string{newest, standard, shared}, standard: standard},
	}
	pinned := func(version string) map[string]config.Addon {
		return map[string]config.Addon{"coredns": {Enabled: new(true), Version: version}}
	}
	for _, test := range []struct {
		name     string
		declared map[string]config.Addon
		to, next string
		edited   bool
		severity config.Severity
	}{
		{name: "not pinned", declared: pinned(""), to: "1.36", next: standard},
		{name: "a pin that is still on offer", declared: pinned(shared), to: "1.36", next: shared},
		{name: "a pin that is not", declared: pinned(old), to: "1.36", next: standard, edited: true, severity: config.SeverityError},
		{name: "a pin past the default", declared: pinned("v1.9.5-eksbuild.1"), to: "1.36", next: newest, edited: true, severity: config.SeverityError},
		{name: "someone else's", to: "1.36", next: standard, severity: config.SeverityWarning},
		{name: "nothing on offer", declared: pinned(old), to: "1.37", severity: config.SeverityError},
		{name: "keeping the version", declared: pinned(old), to: "1.35", next: shared, edited: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := &planner{Plan: &Plan{From: "1.35", To: test.to}, stack: config.Stack{Addons: test.declared}, keepVersion: test.to == "1.35"}
			p.offerAddon(addon{name: "coredns", current: old, shelves: shelves})
			assert.Equal(t, shared, p.Addons[0].Newer)
			assert.Equal(t, test.next, p.Addons[0].Next)
			assert.Equal(t, test.edited, len(p.Edits) == 1)
			var severity config.Severity
			for _, finding := range p.Findings {
				severity = finding.Severity
				assert.Equal(t, test.edited, p.mends(finding))
			}
			assert.Equal(t, test.severity, severity)
		})
	}
}
