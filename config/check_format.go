package config

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keelson/keelson/internal/arn"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/spelling"
)

const regionPath path = "aws:region"

func (c *checker) checkRegion() {
	region := c.AWS.Region
	if !c.require(region != "", regionPath, "add a line such as `aws:region: eu-west-1`.") || slices.Contains(arn.Regions(), region) {
		return
	}
	nearest, likely := spelling.Nearest(region, arn.Regions())
	if arn.Partition(region) == "" {
		if !likely {
			nearest = "eu-west-1"
		}
		c.fail(rules.Region, regionPath, fmt.Sprintf("%q is not a region's name.", region), "write it as in "+nearest+".")
		return
	}
	c.warn(rules.Region, regionPath, fmt.Sprintf("%q is not a region that this release knows.", region),
		"check its spelling. The nearest is "+nearest+".")
}

// partition is the stack's, or "" if the region is in doubt.
func (c *checker) partition() string {
	return arn.Partition(c.AWS.Region)
}

// arnKind is a kind of resource that the config names by ARN.
type arnKind struct {
	what, service, prefix string
	regional              bool
}

var (
	roleARN        = arnKind{"a role", "iam", "role/", false}
	policyARN      = arnKind{"a managed policy", "iam", "policy/", false}
	profileARN     = arnKind{"an instance profile", "iam", "instance-profile/", false}
	keyARN         = arnKind{"a KMS key", "kms", "key/", true}
	keyAliasARN    = arnKind{"a KMS alias", "kms", "alias/", true}
	targetGroupARN = arnKind{"a target group", "elasticloadbalancing", "targetgroup/", true}
)

// checkARN checks an optional ARN.
func (c *checker) checkARN(at path, text string, kind arnKind) {
	if text == "" {
		return
	}
	parsed, ok := arn.Parse(text)
	name, hasPrefix := strings.CutPrefix(parsed.Resource, kind.prefix)
	owned := parsed.Account != "" && (parsed.Account != "aws" || kind == policyARN)
	if ok && parsed.Service == kind.service && hasPrefix && name != "" && owned && kind.regional == (parsed.Region != "") {
		c.checkHome(at, parsed)
		return
	}
	region := ""
	if kind.regional {
		region = "REGION"
	}
	c.fail(rules.InvalidARN, at, fmt.Sprintf("%q is not the ARN of %s.", text, kind.what),
		fmt.Sprintf("write it as arn:PARTITION:%s:%s:ACCOUNT:%s…", kind.service, region, kind.prefix))
}

func (c *checker) checkARNs(at path, texts []string, kind arnKind) {
	c.each(at, texts, func(at path, text string) { c.checkARN(at, text, kind) })
}

// checkHome checks that a resource is in the stack's partition and region.
func (c *checker) checkHome(at path, resource arn.ARN) {
	switch partition := c.partition(); {
	case partition == "":
	case resource.Partition != partition:
		c.fail(rules.WrongRegion, at, fmt.Sprintf("the ARN is in the partition %q, but %s is in %s.", resource.Partition, c.AWS.Region, partition),
			"start it with arn:"+partition+":.")
	case resource.Region != "" && resource.Region != c.AWS.Region:
		c.fail(rules.WrongRegion, at, fmt.Sprintf("the ARN is in %q, but the stack is in %s.", resource.Region, c.AWS.Region),
			"use one in "+c.AWS.Region+".")
	}
}

var hexID = regexp.MustCompile(`^[0-9a-f]{8,17}$`)

// checkID checks an optional EC2 ID, such as that of a subnet.
func (c *checker) checkID(at path, id, prefix string) {
	if digits, ok := strings.CutPrefix(id, prefix+"-"); id != "" && (!ok || !hexID.MatchString(digits)) {
		c.fail(rules.InvalidFormat, at, fmt.Sprintf("%q is not an ID of the kind that is due here.", id),
			"write it as in "+prefix+"-0123456789abcdef0.")
	}
}

func (c *checker) checkIDs(at path, ids []string, prefix string) {
	c.each(at, ids, func(at path, id string) { c.checkID(at, id, prefix) })
}

// parseRange reads a CIDR range. The provider refuses one that has host bits set.
func (c *checker) parseRange(at path, text string) (netip.Prefix, bool) {
	prefix, err := netip.ParsePrefix(text)
	switch address, notAddress := netip.ParseAddr(text); {
	case notAddress == nil:
		c.fail(rules.InvalidRange, at, fmt.Sprintf("%q is an address, not a range.", text),
			fmt.Sprintf("add a prefix length, such as /%d for this one address.", address.BitLen()))
	case err != nil:
		c.fail(rules.InvalidRange, at, fmt.Sprintf("%q is not a CIDR range.", text), "write it as in 10.8.0.0/16.")
	case prefix != prefix.Masked():
		fix := "write " + prefix.Masked().String() + "."
		if c.IsSecret(at.section()) {
			fix = "set the bits past the prefix length to zero."
		}
		c.fail(rules.InvalidRange, at, fmt.Sprintf("%q does not start at the first address of its range.", text), fix)
	default:
		return prefix, true
	}
	return netip.Prefix{}, false
}

// checkSources checks who a security group rule admits, and warns if that is everyone.
func (c *checker) checkSources(at path, sources []string, port string) {
	c.each(at, sources, func(at path, source string) {
		if kind, _, _ := strings.Cut(source, "-"); kind == "sg" || kind == "pl" {
			c.checkID(at, source, kind)
		} else if prefix, ok := c.parseRange(at, source); ok {
			c.checkNotEveryone(at, prefix, port)
		}
	})
}

// checkRuleCount checks a security group's quota, which counts each IP family apart and a group in both.
// It has ours IPv4 rules already. A prefix list counts as one, the least that it can.
func (c *checker) checkRuleCount(at path, sources []string, ours int) {
	ipv4, ipv6 := ours, 0
	for _, source := range sources {
		isIPv6 := strings.Contains(source, ":")
		if !isIPv6 {
			ipv4++
		}
		if isIPv6 || strings.HasPrefix(source, "sg-") {
			ipv6++
		}
	}
	c.quota(at, max(ipv4, ipv6), 60, "inbound rules of one IP family in a security group")
}

func (c *checker) checkNotEveryone(at path, prefix netip.Prefix, what string) {
	if prefix.Bits() == 0 {
		c.warn(rules.OpenToInternet, at, "this opens "+what+" to every address.", "list only the ranges that need it.")
	}
}

// parseURL checks an optional URL. It is never quoted, as it may hold a password.
func (c *checker) parseURL(at path, text string, schemes ...string) (*url.URL, bool) {
	if text == "" {
		return nil, false
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || !slices.Contains(schemes, parsed.Scheme) {
		c.fail(rules.InvalidFormat, at, "this is not a URL of the kind that is due here.",
			"write it as "+strings.Join(schemes, "://HOST or ")+"://HOST.")
		return nil, false
	}
	return parsed, true
}

func (c *checker) checkDuration(at path, text string) {
	if duration, err := time.ParseDuration(text); text != "" && (err != nil || duration < time.Second) {
		c.fail(rules.InvalidFormat, at, fmt.Sprintf("%q is not a length of time of a second or more.", text), "write it with a unit, as in 90s, 15m or 2h.")
	}
}

var awsName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9_-]{0,61}[A-Za-z0-9])?$`)

// checkKey checks the name of a group or a profile. It goes into AWS's names and into a label's value.
func (c *checker) checkKey(at path, key string) {
	if !awsName.MatchString(key) {
		c.fail(rules.InvalidName, at, fmt.Sprintf("%q cannot be used as a name.", key),
			"use up to 63 letters, digits, - and _, with a letter or digit at each end.")
	}
}

// checkKubernetesName checks a DNS subdomain, as the names of most Kubernetes objects are.
func (c *checker) checkKubernetesName(at path, name string, longest int) {
	if len(name) > longest || len(validation.IsDNS1123Subdomain(name)) > 0 {
		c.fail(rules.InvalidName, at, fmt.Sprintf("Kubernetes refuses the name %q.", name),
			fmt.Sprintf("use up to %d lower-case letters, digits, dots and -, with a letter or digit at each end.", longest))
	}
}

// checkNamespace checks a namespace, in which each character of wildcards may stand for any text.
func (c *checker) checkNamespace(at path, namespace, wildcards string) {
	if len(validation.IsDNS1123Label(fillIn(namespace, wildcards))) > 0 {
		c.fail(rules.InvalidName, at, fmt.Sprintf("no namespace can be called %q.", namespace),
			"use up to 63 lower-case letters, digits and -, with a letter or digit at each end.")
	}
}

// fillIn puts a letter in the place of each wildcard.
func fillIn(pattern, wildcards string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(wildcards, r) {
			return 'x'
		}
		return r
	}, pattern)
}
