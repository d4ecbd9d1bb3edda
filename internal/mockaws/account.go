// Package mockaws is a made-up AWS account behind Pulumi's mocks. It answers the provider's functions from
// plain maps, and gives new resources IDs that depend on their URN alone.
package mockaws

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/lookup"
)

// Account is what exists. Change it before a run, not during one.
type Account struct {
	facts.Account
	CallerARN string
	// Decisions are the policy simulator's answers, by action. It allows the rest.
	Decisions map[string]lookup.Decision

	Zones   []lookup.Zone
	VPCs    map[string]*lookup.VPC
	Subnets map[string]*lookup.Subnet
	// RouteTables are by the ID of their subnet. A subnet without one uses the table under "main".
	RouteTables map[string]*lookup.RouteTable
	// NATSubnets holds the ID of each subnet that has a NAT gateway of the stack's.
	NATSubnets []string
	// Interfaces holds the description of a network interface, by the ID of its subnet.
	Interfaces    map[string]string
	HasVPNGateway bool
	Gateways      map[string]*lookup.Gateway
	// Attachments holds the VPC that is attached to each transit gateway.
	Attachments    map[string]string
	VPCEndpoints   map[string]*lookup.VPCEndpoint
	SecurityGroups map[string]*SecurityGroup
	// ServiceZones narrows an endpoint service, by its short name, to some zones. An empty list withdraws it.
	ServiceZones map[string][]string

	InstanceTypes map[string]*lookup.InstanceType
	// Offerings narrows an instance type to some zones.
	Offerings map[string][]string
	Images    map[string]*lookup.Image
	// Withdrawn names the images that AWS no longer offers.
	Withdrawn []string
	// KeyPairs holds each one's type, by name.
	KeyPairs map[string]string
	// ImageDay is the day of December 2026 on which the newest of AWS's node images came out.
	ImageDay int
	// Parameters holds the account's own, and overrides AWS's public ones. An empty value hides one.
	Parameters map[string]string

	Clusters map[string]*lookup.Cluster
	Versions map[string]lookup.ClusterVersion
	// Groups holds managed node groups and Auto Scaling groups, by name.
	Groups    map[string]*lookup.Group
	Templates map[string]*lookup.Template
	Addons    map[string]*lookup.Addon
	// AddonVersions overrides an add-on's default version. An empty value withdraws the add-on.
	AddonVersions map[string]string
	// AccessEntries holds each entry's type, by the principal's ARN.
	AccessEntries map[string]string

	// Roles, Users and InstanceProfiles are by name, and Policies and OIDCProviders by ARN.
	Roles            map[string]*lookup.Principal
	Users            map[string]*lookup.Principal
	InstanceProfiles map[string]*lookup.InstanceProfile
	Policies         map[string]bool
	OIDCProviders    map[string]*lookup.OIDCProvider
	Keys             map[string]*lookup.Key
	LogGroups        map[string]*lookup.LogGroup

	// Intercept, if set, runs before each function, such as "ec2/getSubnet". Its error is the function's.
	Intercept func(function string) error

	mutex sync.Mutex
	calls []string
}

// SecurityGroup is an EC2 security group.
type SecurityGroup struct {
	VPCID string
	Tags  map[string]string
}

// Calls lists the functions that were called, each with its arguments, sorted.
func (a *Account) Calls() []string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.Sorted(slices.Values(a.calls))
}

// Group returns the group that runs under a config key, or nil.
func (a *Account) Group(key string) *lookup.Group {
	for _, name := range keys(a.Groups) {
		if a.Groups[name].Tags["keelson/node-group"] == key {
			return a.Groups[name]
		}
	}
	return nil
}

// partitions gives the partition and DNS suffix for the start of a region's name.
var partitions = map[string][2]string{
	"cn-":      {"aws-cn", "amazonaws.com.cn"},
	"us-gov-":  {"aws-us-gov", "amazonaws.com"},
	"us-iso-":  {"aws-iso", "c2s.ic.gov"},
	"us-isob-": {"aws-iso-b", "sc2s.sgov.gov"},
	"eu-isoe-": {"aws-iso-e", "cloud.adc-e.uk"},
	"us-isof-": {"aws-iso-f", "csp.hci.ic.gov"},
	"eusc-":    {"aws-eusc", "amazonaws.eu"},
}

func newAccount(id, region string) *Account {
	identity := facts.Account{ID: id, Region: region, Partition: "aws", DNSSuffix: "amazonaws.com"}
	for start, partition := range partitions {
		if strings.HasPrefix(region, start) {
			identity.Partition, identity.DNSSuffix = partition[0], partition[1]
		}
	}
	return &Account{
		Account: identity, ImageDay: 1,
		VPCs: map[string]*lookup.VPC{}, Subnets: map[string]*lookup.Subnet{}, RouteTables: map[string]*lookup.RouteTable{},
		VPCEndpoints: map[string]*lookup.VPCEndpoint{}, SecurityGroups: map[string]*SecurityGroup{}, ServiceZones: map[string][]string{},
		InstanceTypes: map[string]*lookup.InstanceType{}, Offerings: map[string][]string{}, Images: map[string]*lookup.Image{},
		KeyPairs: map[string]string{}, Gateways: map[string]*lookup.Gateway{}, Attachments: map[string]string{},
		Parameters: map[string]string{},
		Clusters:   map[string]*lookup.Cluster{}, Versions: map[string]lookup.ClusterVersion{}, Groups: map[string]*lookup.Group{},
		Templates: map[string]*lookup.Template{}, Addons: map[string]*lookup.Addon{}, AddonVersions: map[string]string{},
		AccessEntries: map[string]string{},
		Roles:         map[string]*lookup.Principal{}, Users: map[string]*lookup.Principal{},
		InstanceProfiles: map[string]*lookup.InstanceProfile{}, Policies: map[string]bool{},
		OIDCProviders: map[string]*lookup.OIDCProvider{}, Keys: map[string]*lookup.Key{}, LogGroups: map[string]*lookup.LogGroup{},
	}
}

// digest gives hexadecimal digits that depend on seed alone.
func digest(seed string, length int) string {
	sum := sha256.Sum256([]byte(seed))
	return hex.EncodeToString(sum[:])[:length]
}

// ec2ID makes an ID such as vpc-0123456789abcdef0.
func ec2ID(kind, seed string) string {
	return kind + "-0" + digest(kind+seed, 16)
}

func keys[V any](entries map[string]V) []string {
	return slices.Sorted(maps.Keys(entries))
}
