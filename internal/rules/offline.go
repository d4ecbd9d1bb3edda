// Package rules names every check. The names appear in findings, waivers and the docs, so they never change.
package rules

import "slices"

// Rules of reading.
const (
	Syntax         = "syntax"
	FileLimit      = "file-limit"
	UnknownKey     = "unknown-key"
	DuplicateKey   = "duplicate-key"
	MisplacedKey   = "misplaced-key"
	OtherNamespace = "other-namespace"
	InvalidValue   = "invalid-value"
	EmptyValue     = "empty-value"
	NeedsQuotes    = "needs-quotes"
	ValuesFile     = "values-file"
	NotChecked     = "not-checked"
)

// Rules for any section.
const (
	Required        = "required"
	NotApplicable   = "not-applicable"
	ConflictingKeys = "conflicting-keys"
	OutOfRange      = "out-of-range"
	InvalidName     = "invalid-name"
	InvalidFormat   = "invalid-format"
	InvalidARN      = "invalid-arn"
	InvalidRange    = "invalid-range"
	DuplicateEntry  = "duplicate-entry"
	Quota           = "quota"
	Region          = "region"
	WrongRegion     = "wrong-region"
	MisspeltName    = "misspelt-name"
	Waiver          = "waiver"
	UnusedWaiver    = "unused-waiver"
)

// Rules for the cluster and its network.
const (
	UnsupportedVersion = "unsupported-version"
	NewVersion         = "new-version"
	StandardSupport    = "standard-support"
	ServiceRange       = "service-range"
	RemoteRange        = "remote-range"
	RemoteRoute        = "remote-route"
	VPCRange           = "vpc-range"
	ZoneCount          = "zone-count"
	ZoneName           = "zone-name"
	PublicEndpoint     = "public-endpoint"
	OpenToInternet     = "open-to-internet"
	LogRetention       = "log-retention"
	NoPublicSubnets    = "no-public-subnets"
	MirrorRequired     = "mirror-required"
	NeedsEgress        = "needs-egress"
)

// Rules for access and identities.
const (
	Principal            = "principal"
	DuplicatePrincipal   = "duplicate-principal"
	AccessPolicy         = "access-policy"
	ReservedSubject      = "reserved-subject"
	PolicyDocument       = "policy-document"
	PolicySize           = "policy-size"
	DuplicateIdentity    = "duplicate-identity"
	PodIdentityOnFargate = "pod-identity-on-fargate"
	PodIdentityAgent     = "pod-identity-agent"
)

// Rules for nodes.
const (
	NoCompute          = "no-compute"
	InstanceType       = "instance-type"
	InstanceFamily     = "instance-family"
	MixedArchitectures = "mixed-architectures"
	MixedAccelerators  = "mixed-accelerators"
	MixedSizes         = "mixed-sizes"
	SingleSpotType     = "single-spot-type"
	NeedsNitro         = "needs-nitro"
	GroupSize          = "group-size"
	VersionSkew        = "version-skew"
	ImageRelease       = "image-release"
	Disk               = "disk"
	InvalidLabel       = "invalid-label"
	ReservedLabel      = "reserved-label"
	InvalidTaint       = "invalid-taint"
	InvalidTag         = "invalid-tag"
	ReservedTag        = "reserved-tag"
	TagCount           = "tag-count"
	NodeRole           = "node-role"
	Kubelet            = "kubelet"
	Bootstrap          = "bootstrap"
	Windows            = "windows"
	UserDataSize       = "user-data-size"
)

// Rules for add-ons and charts.
const (
	SystemPods         = "system-pods"
	EssentialAddon     = "essential-addon"
	AutoModeOverlap    = "auto-mode-overlap"
	AddonVersion       = "addon-version"
	ChartSource        = "chart-source"
	ChartVersion       = "chart-version"
	ChartCompatibility = "chart-compatibility"
	ChartOrder         = "chart-order"
	PlaintextSecret    = "plaintext-secret"
)

// Offline lists the rules that need only the config.
var Offline = []string{
	Syntax, FileLimit, UnknownKey, DuplicateKey, MisplacedKey, OtherNamespace, InvalidValue, NeedsQuotes,
	ValuesFile, NotChecked, EmptyValue,
	Required, NotApplicable, ConflictingKeys, OutOfRange, InvalidName, InvalidFormat, InvalidARN, InvalidRange,
	DuplicateEntry, Quota, Region, WrongRegion, MisspeltName, Waiver, UnusedWaiver,
	UnsupportedVersion, NewVersion, StandardSupport, ServiceRange, RemoteRange, RemoteRoute, VPCRange, ZoneCount, ZoneName, PublicEndpoint,
	OpenToInternet, LogRetention, NoPublicSubnets, MirrorRequired, NeedsEgress,
	Principal, DuplicatePrincipal, AccessPolicy, ReservedSubject, PolicyDocument, PolicySize, DuplicateIdentity,
	PodIdentityOnFargate, PodIdentityAgent,
	NoCompute, InstanceType, InstanceFamily, MixedArchitectures, MixedAccelerators, MixedSizes, SingleSpotType,
	NeedsNitro, GroupSize, VersionSkew, ImageRelease, Disk, InvalidLabel, ReservedLabel, InvalidTaint, InvalidTag,
	ReservedTag, TagCount, NodeRole, Kubelet, Bootstrap, Windows, UserDataSize,
	SystemPods, EssentialAddon, AutoModeOverlap, AddonVersion, ChartSource, ChartVersion, ChartCompatibility,
	ChartOrder, PlaintextSecret,
}

// All lists every rule.
func All() []string {
	return slices.Concat(Offline, Account)
}

// Waivable is false for the rules that mean the config was not read, or lacks what nothing can be built without.
func Waivable(rule string) bool {
	return !slices.Contains([]string{Syntax, FileLimit, UnknownKey, DuplicateKey, InvalidValue, NeedsQuotes, ValuesFile, Required, Waiver}, rule)
}
