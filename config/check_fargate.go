package config

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

const fargateWildcards = "*?"

func (c *checker) checkFargate() {
	c.quota("fargateProfiles", len(c.FargateProfiles), 10, "Fargate profiles")
	for key, profile := range sorted(c.FargateProfiles) {
		at := path("fargateProfiles").key(key)
		c.checkKey(at, key)
		c.checkSubnets(at+".subnetIds", profile.SubnetIDs)
		c.checkTags(at+".tags", profile.Tags, c.Tags, false)
		c.checkTagCount(at+".tags", len(names.Merge(c.AWS.DefaultTags, c.stackTags(), profile.Tags)), "the profile")
		c.require(len(profile.Selectors) > 0, at+".selectors", "add one, as in `selectors: [{namespace: jobs}]`.")
		c.quota(at+".selectors", len(profile.Selectors), 5, "selectors in a profile")
		for i, selector := range profile.Selectors {
			c.checkSelector((at + ".selectors").index(i), selector)
		}
	}
}

func (c *checker) checkSelector(at path, selector FargateSelector) {
	if c.require(selector.Namespace != "", at+".namespace", "name a namespace, or write * in quotes for all.") {
		c.checkNamespace(at+".namespace", selector.Namespace, fargateWildcards)
	}
	c.quota(at+".labels", len(selector.Labels), 5, "labels in a selector")
	for key, value := range sorted(selector.Labels) {
		if len(validation.IsQualifiedName(fillIn(key, fargateWildcards)))+len(validation.IsValidLabelValue(fillIn(value, fargateWildcards))) > 0 {
			c.fail(rules.InvalidLabel, (at + ".labels").key(key), fmt.Sprintf("no pod can have the label %q with the value %q.", key, value),
				"use letters, digits and -_. only, with * and ? as wildcards.")
		}
	}
}
