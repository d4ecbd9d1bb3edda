package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/keelson/keelson/internal/arn"
	"github.com/keelson/keelson/internal/policy"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
)

// checkPolicies checks the `policyArns` and `policy` under a path, for a role to which we attach some of our own.
func (c *checker) checkPolicies(at path, arns []string, document Document, ours int) {
	c.checkARNs(at+".policyArns", arns, policyARN)
	const usualQuota = 10
	if count := len(arns) + ours; count > usualQuota {
		c.warn(rules.Quota, at+".policyArns", fmt.Sprintf("the role would have %d managed policies, and many accounts allow %d.", count, usualQuota),
			"check your IAM quota, or move some into `policy`.")
	}
	if len(document) == 0 {
		return
	}
	at += ".policy"
	const limit = 10240
	text, _ := policy.FromDocument(document) // It came from JSON or YAML, so it can be encoded.
	if size := utf8.RuneCountInString(strings.ReplaceAll(text, " ", "")); size > limit {
		c.fail(rules.PolicySize, at, fmt.Sprintf("the policy has %d characters, and a role's inline policies may have %d.", size, limit),
			"move a part into a managed policy, and list it in `policyArns`.")
	}
	spelt := c.checkElements(at, document, "Version", "Id", "Statement")
	if version, has := document["Version"]; has && version != "2012-10-17" && version != "2008-10-17" {
		c.fail(rules.PolicyDocument, at+".Version", "IAM does not know this version of its language.", "write 2012-10-17, or remove it.")
	}
	switch statements := document["Statement"].(type) {
	case []any:
		seen := map[string]bool{}
		for i, statement := range statements {
			place, sid := (at + ".Statement").index(i), asText(dig(statement, "Sid"))
			c.checkStatement(place, asMap(statement))
			if sid != "" && seen[sid] {
				c.fail(rules.PolicyDocument, place+".Sid", fmt.Sprintf("another statement has the Sid %q.", sid), "give each its own, or remove it.")
			}
			seen[sid] = true
		}
	case map[string]any:
		c.checkStatement(at+".Statement", statements)
	default:
		if spelt && !c.partial {
			c.fail(rules.PolicyDocument, at+".Statement", "a policy needs a list of statements.", "add `Statement`, with an Effect, an Action and a Resource in each item.")
		}
	}
}

// checkElements reports whether an object has only keys that IAM knows, in IAM's own case.
func (c *checker) checkElements(at path, object map[string]any, elements ...string) bool {
	spelt := true
	for key := range sorted(object) {
		if slices.Contains(elements, key) {
			continue
		}
		spelt = false
		nearest, _ := spelling.Nearest(key, elements)
		fix := "write `" + nearest + "`, the nearest known key."
		if strings.HasSuffix(key, "Principal") {
			fix = "remove it: a role's own policy applies to that role."
		}
		c.fail(rules.PolicyDocument, at.key(key), fmt.Sprintf("IAM refuses the key %q here.", key), fix)
	}
	return spelt
}

var (
	actionPattern = regexp.MustCompile(`^(\*|[A-Za-z0-9-]+:[A-Za-z0-9*?_-]+)$`)
	sidPattern    = regexp.MustCompile(`^[A-Za-z0-9]*$`)
)

func (c *checker) checkStatement(at path, statement map[string]any) {
	if !c.checkElements(at, statement, "Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Condition") {
		return
	}
	if effect := statement["Effect"]; effect != "Allow" && effect != "Deny" {
		c.fail(rules.PolicyDocument, at+".Effect", "a statement needs an Effect.", "write Allow or Deny, with a capital.")
	}
	if !sidPattern.MatchString(asText(statement["Sid"])) {
		c.fail(rules.PolicyDocument, at+".Sid", "IAM refuses this Sid.", "use letters and digits only.")
	}
	c.checkCondition(at+".Condition", statement["Condition"])
	c.checkEither(at, statement, "Action", func(at path, action string) {
		if !actionPattern.MatchString(action) {
			c.fail(rules.PolicyDocument, at, fmt.Sprintf("%q is not an action.", action), "write it as in s3:GetObject.")
		}
	})
	c.checkEither(at, statement, "Resource", func(at path, resource string) {
		parts := strings.Split(resource, ":")
		if resource != "*" && (len(parts) < 3 || parts[0] != "arn") {
			c.fail(rules.PolicyDocument, at, fmt.Sprintf("%q is not a resource.", resource), "write an ARN, or * in quotes.")
		} else if resource != "*" && !strings.ContainsAny(parts[1], "*?$") {
			c.checkHome(at, arn.ARN{Partition: parts[1]})
		}
	})
}

var conditionOperators = strings.Fields(`
	StringEquals StringNotEquals StringEqualsIgnoreCase StringNotEqualsIgnoreCase StringLike StringNotLike
	NumericEquals NumericNotEquals NumericLessThan NumericLessThanEquals NumericGreaterThan NumericGreaterThanEquals
	DateEquals DateNotEquals DateLessThan DateLessThanEquals DateGreaterThan DateGreaterThanEquals
	Bool BinaryEquals IpAddress NotIpAddress ArnEquals ArnLike ArnNotEquals ArnNotLike Null
`)

func (c *checker) checkCondition(at path, condition any) {
	const shape = "write it as in {StringEquals: {aws:RequestedRegion: eu-west-1}}."
	if condition != nil && asMap(condition) == nil {
		c.fail(rules.PolicyDocument, at, "a Condition is a mapping of operators.", shape)
	}
	for written, tests := range sorted(asMap(condition)) {
		operator := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(written, "ForAllValues:"), "ForAnyValue:"), "IfExists")
		if !slices.ContainsFunc(conditionOperators, func(known string) bool { return strings.EqualFold(known, operator) }) {
			nearest, _ := spelling.Nearest(operator, conditionOperators)
			c.fail(rules.PolicyDocument, at.key(written), fmt.Sprintf("IAM has no condition operator %q.", written), "check its spelling. The nearest is "+nearest+".")
		} else if asMap(tests) == nil {
			c.fail(rules.PolicyDocument, at.key(written), "an operator takes a mapping of condition keys.", shape)
		}
	}
}

// checkEither checks the values of an element or of its negation, of which a statement has exactly one.
func (c *checker) checkEither(at path, statement map[string]any, element string, check func(path, string)) {
	if (statement[element] == nil) == (statement["Not"+element] == nil) {
		c.fail(rules.PolicyDocument, at.key(element), fmt.Sprintf("a statement needs either %s or Not%s.", element, element), "give exactly one of them.")
		return
	}
	if statement[element] == nil {
		element = "Not" + element
	}
	values, isList := statement[element].([]any)
	if !isList || len(values) == 0 {
		check(at.key(element), asText(statement[element]))
	}
	for i, value := range values {
		check(at.key(element).index(i), asText(value))
	}
}
