package names

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

// The longest prefixes that leave room for the 26 characters that the provider appends.
const (
	RolePrefixLimit      = 38
	NodeGroupPrefixLimit = 37
	// LongPrefixLimit suits launch templates, policies, instance profiles, and security and Auto Scaling groups.
	LongPrefixLimit = 99
)

const digestLength = 6

var outsideAlphabet = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// Prefix joins parts into a name prefix that ends in "-" and is at most limit characters long.
// A change to its result would replace every resource that is named by it.
func Prefix(limit int, parts ...string) string {
	return Fit(limit-1, strings.Join(parts, "-")) + "-"
}

// Fit makes name at most limit characters long, in the alphabet that all of AWS's names share.
// A long name keeps both its ends, which say most, around a digest that keeps it distinct.
func Fit(limit int, name string) string {
	clean := outsideAlphabet.ReplaceAllString(name, "-")
	if len(clean) <= limit {
		return clean
	}
	digest := sha256.Sum256([]byte(name))
	room := limit - digestLength - len("--")
	head, tail := clean[:room/2], clean[len(clean)-(room-room/2):]
	return head + "-" + hex.EncodeToString(digest[:])[:digestLength] + "-" + tail
}

// IAMResource shortens an IAM ARN to ACCOUNT/TYPE/NAME, for a logical name: URNs are split at "::".
func IAMResource(arn string) string {
	_, rest, _ := strings.Cut(arn, "::")
	return strings.Replace(rest, ":", "/", 1)
}

// EntryRecord is the logical name of the record that marks a principal's access entry as the stack's.
func EntryRecord(principalARN string) string {
	return "access/" + IAMResource(principalARN)
}

// Constant spells a config value as the EKS API does: on-demand becomes ON_DEMAND.
func Constant(value string) string {
	return strings.ToUpper(strings.ReplaceAll(value, "-", "_"))
}
