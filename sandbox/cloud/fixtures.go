package cloud

import (
	"context"
	"fmt"
	"path"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/identity"
	"github.com/keelson/keelson/sandbox/cloud/internal/images"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

// Network is a VPC, 10.0.0.0/16, whose private subnets share a NAT gateway. Subnets are in the order
// of Zones, and have the tag scope=private or scope=public.
type Network = moto.Network

// NewUser makes an IAM user with no policies. The name may start with a path.
func (a *Account) NewUser(_ context.Context, name string) (Credentials, error) {
	arn, err := a.home.AddUser(path.Split("/" + name))
	if err != nil {
		return Credentials{}, fmt.Errorf("make user %s: %w", name, err)
	}
	caller, err := a.issue(arn, "")
	return caller.Credentials, err
}

// NewRole makes an IAM role with no policies, and returns a session of it. The name may start with a path.
func (a *Account) NewRole(_ context.Context, name string) (Credentials, error) {
	caller, err := a.newRole(name)
	return caller.Credentials, err
}

func (a *Account) newRole(name string, policies ...string) (identity.Caller, error) {
	folder, base := path.Split("/" + name)
	arn, err := a.home.AddRole(folder, base, "", policies...)
	if err != nil {
		return identity.Caller{}, fmt.Errorf("make role %s: %w", name, err)
	}
	return a.issue(arn, "sandbox")
}

func (a *Account) issue(arn, session string) (identity.Caller, error) {
	principal, err := a.home.Principal(arn)
	if err != nil {
		return identity.Caller{}, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.given[arn] = true
	return a.cloud.keys.Issue(a.home.Scope, *principal, session, time.Time{}), nil
}

// NewServiceRole makes a role that a service such as "ec2.amazonaws.com" may assume, with AWS-managed
// policies by name, and returns its ARN.
func (a *Account) NewServiceRole(_ context.Context, name, service string, policies ...string) (string, error) {
	return a.home.AddRole("/", name, service, policies...)
}

// NewNetwork makes a network over the region's first zones, as another team would have.
func (a *Account) NewNetwork(_ context.Context, zones int) (Network, error) {
	return a.home.AddNetwork(zones)
}

// OptIn gives the account a Local Zone, which offers the instance types of the region's first zone.
func (a *Account) OptIn(_ context.Context, zone string) error {
	return a.home.OptIn(zone)
}

// NewImage makes a custom AMI of the account's own, and returns its ID. The OS is "al2023",
// "bottlerocket" or "windows", the architecture "x86_64" or "arm64", and the minor that of its kubelet.
func (a *Account) NewImage(_ context.Context, os, architecture, minor string) (string, error) {
	image := moto.Image{
		ID: "ami-" + awsapi.Hex(17), Name: fmt.Sprintf("custom-%s-%s-%s", os, architecture, minor),
		Architecture: architecture, OS: os, Minor: minor,
	}
	return image.ID, a.home.AddImage(image, false)
}

// ReleasesOf returns the releases of "al2023" or "bottlerocket" for a minor, oldest first.
// The last exists only after PublishImages.
func ReleasesOf(os, minor string) []string { return images.Releases(os, minor) }

// PublishImages brings out a newer release of every image, and moves "recommended" and "latest" to it.
func (a *Account) PublishImages() { a.images.Publish() }
