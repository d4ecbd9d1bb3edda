package config

import (
	"fmt"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/schedule"
)

func (c *checker) checkIdentities() {
	holders := map[string]path{}
	for _, w := range c.workloads() {
		if !w.NeedsRole || !c.workloadKnown(w) {
			continue
		}
		holders[w.Namespace+"/"+w.ServiceAccount] = w.at
		if w.via == PodIdentity && c.known(w.at+".via") && c.known("fargateProfiles") {
			if c.captures(w) {
				c.fail(rules.PodIdentityOnFargate, w.at+".via", "its pods run on Fargate, where pod identity gives no credentials.", "remove `via`, or set it to irsa.")
			} else if c.needsAgent() {
				c.checkAgent(w.at + ".via")
			}
		}
	}
	for key, identity := range sorted(c.Identities) {
		at := path("identities").key(key)
		c.checkIdentityRole(at, identity)
		c.checkServiceAccount(at, identity)
		hasNamespace := c.require(identity.Namespace != "", at+".namespace", "add the service account's namespace.")
		hasAccount := c.require(identity.ServiceAccount != "", at+".serviceAccount", "add the service account's name.")
		if !hasNamespace || !hasAccount {
			continue
		}
		c.checkNamespace(at+".namespace", identity.Namespace, "")
		c.checkKubernetesName(at+".serviceAccount", identity.ServiceAccount, 253)
		if c.read.unread.covers(at+".namespace") || c.read.unread.covers(at+".serviceAccount") {
			continue
		}
		account := identity.Namespace + "/" + identity.ServiceAccount
		if holder, taken := holders[account]; taken {
			c.fail(rules.DuplicateIdentity, at+".serviceAccount", fmt.Sprintf("this service account has a role already, through %s.", holder),
				"keep one of them, and give it all the policies.")
		}
		holders[account] = at
		if identity.Via == PodIdentity && c.known(at+".via") {
			c.checkPodIdentity(at+".via", identity.Namespace)
		}
	}
}

func (c *checker) checkIdentityRole(at path, identity Identity) {
	switch {
	case identity.RoleARN == "":
		c.checkPolicies(at, identity.PolicyARNs, identity.Policy, 0)
	case identity.Via == IRSA:
		c.inapplicable(at, "with IRSA a role's own trust policy is the only link, and the stack does not change your role",
			"remove `roleArn` and give policies, or use pod identity.", "roleArn")
	default:
		c.checkARN(at+".roleArn", identity.RoleARN, roleARN)
		c.inapplicable(at, "the stack does not change a role that you supply", "remove it, or remove `roleArn`.", "policyArns", "policy")
	}
}

func (c *checker) checkPodIdentity(at path, namespace string) {
	const fix = "set `via: irsa`."
	if !c.known("fargateProfiles") {
		return
	}
	// The pods' labels are not in the config, so only a selector without labels surely takes them.
	if c.onFargate(namespace, nil) {
		c.fail(rules.PodIdentityOnFargate, at, "a Fargate profile takes every pod of this namespace, and pod identity gives no credentials there.", fix)
		return
	}
	if c.ownCluster() && c.computeKnown() && len(c.FargateProfiles) > 0 && !c.needsAgent() && !On(c.AutoMode.Enabled) {
		c.fail(rules.PodIdentityOnFargate, at, "the cluster has only Fargate, where pod identity gives no credentials.", fix)
		return
	}
	for key, profile := range sorted(c.FargateProfiles) {
		for _, selector := range profile.Selectors {
			if schedule.Matches(selector.Namespace, namespace) {
				c.warn(rules.PodIdentityOnFargate, at, fmt.Sprintf("the Fargate profile %q takes some pods of this namespace, which would get no credentials.", key),
					"set `via: irsa` if they use this service account.")
			}
		}
	}
	if c.needsAgent() {
		c.checkAgent(at)
	}
}

// needsAgent reports whether the stack has nodes on which pod identity goes through the add-on.
func (c *checker) needsAgent() bool {
	return c.hasNodesFor(knownAddons[catalog.PodIdentityAgent])
}

// checkAgent checks that the stack's own nodes can serve a pod identity.
func (c *checker) checkAgent(at path) {
	if c.ownCluster() && c.enabledKnown("addons", catalog.PodIdentityAgent) && !On(c.Addons[catalog.PodIdentityAgent].Enabled) {
		c.fail(rules.PodIdentityAgent, at, "pod identity gives no credentials while the add-on eks-pod-identity-agent is off.",
			"switch that add-on on, or set `via: irsa` here.")
	}
}
