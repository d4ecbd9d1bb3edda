package config

import (
	"strings"

	"github.com/keelson/keelson/internal/rules"
)

func (c *checker) checkServiceAccount(at path, identity Identity) {
	if !identity.CreateServiceAccount {
		if c.known(at + ".createServiceAccount") {
			c.inapplicable(at, "the stack does not make this service account", "set `createServiceAccount: true`, or remove it.", "labels", "annotations")
		}
		return
	}
	if identity.ServiceAccount == "default" {
		c.fail(rules.NotApplicable, at+".createServiceAccount", `Kubernetes makes the service account "default" itself, so this would fail.`,
			"remove it, or use a service account of another name.")
	}
	for key, value := range sorted(identity.Labels) {
		place := (at + ".labels").key(key)
		c.checkPair(rules.InvalidLabel, place, place, key, value)
	}
	for key := range sorted(identity.Annotations) {
		// An annotation's key may be in any case, and its value is free.
		place := (at + ".annotations").key(key)
		c.checkPair(rules.InvalidLabel, place, place, strings.ToLower(key), "")
	}
}
