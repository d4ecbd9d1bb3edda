// Package upgrade works out what stands between a cluster and its next minor version, and which edits take it there.
package upgrade

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/ops/inventory"
	"github.com/keelson/keelson/internal/ops/stackedit"
	"github.com/keelson/keelson/internal/ops/status"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

// Options say what to plan for.
type Options struct {
	Cluster string
	// Stack is the cluster's stack file. Without one there are no pins to judge and no edits.
	Stack *config.Loaded
	// KeepVersion plans no new minor, and moves the pins to the newest on offer for the present one.
	KeepVersion bool
}

// Plan is the way from one version to the next.
type Plan struct {
	Cluster string `json:"cluster"`
	From    string `json:"from"`
	// To equals From where EKS offers nothing newer, or the version is to be kept.
	To string `json:"to"`
	// Findings of severity error block the upgrade.
	Findings config.Findings  `json:"findings"`
	Images   []Offer          `json:"images"`
	Addons   []Offer          `json:"addons"`
	Edits    []stackedit.Edit `json:"edits"`
	// Written says that the stack file now has the edits.
	Written bool `json:"written"`
}

// Offer sets a node group's image, or an add-on's version, beside what AWS has.
type Offer struct {
	Name    string `json:"name"`
	Current string `json:"current"`
	Pinned  bool   `json:"pinned"`
	// Newer is the newest for the present Kubernetes version, and empty if that is the current one.
	Newer string `json:"newer"`
	// Next is what it gets with the upgrade.
	Next string `json:"next"`
}

type planner struct {
	*Plan
	keepVersion bool
	// stack has its defaults, and is empty without a stack file. written is the same without the defaults.
	stack, written config.Stack
	live           *status.Report

	eks *eks.Client
	ec2 *ec2.Client
	ssm *ssm.Client
}

// New reads the cluster and makes the plan. It changes nothing.
func New(ctx context.Context, cfg aws.Config, options Options) (*Plan, error) {
	live, err := status.Read(ctx, cfg, options.Cluster)
	if err != nil {
		return nil, err
	}
	p := &planner{
		Plan: &Plan{
			Cluster: options.Cluster, From: live.Cluster.Version, To: live.Cluster.Version,
			Findings: config.Findings{}, Images: []Offer{}, Addons: []Offer{}, Edits: []stackedit.Edit{},
		},
		keepVersion: options.KeepVersion, live: live,
		eks: eks.NewFromConfig(cfg), ec2: ec2.NewFromConfig(cfg), ssm: ssm.NewFromConfig(cfg),
	}
	if options.Stack != nil {
		p.written, p.stack = options.Stack.Stack, options.Stack.Stack.WithDefaults()
	}
	for _, step := range []func(context.Context) error{p.chooseVersion, p.findBlockers, p.offerImages, p.offerAddons} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if options.Stack != nil {
		p.Findings = options.Stack.Resolve(p.Findings...)
	}
	return p.Plan, nil
}

func (p *planner) moving() bool { return p.To != p.From }

func (p *planner) chooseVersion(ctx context.Context) error {
	if !p.keepVersion {
		offered, err := inventory.Versions(ctx, p.eks, true)
		if err != nil {
			return err
		}
		next := versions.Name(minor(p.From) + 1)
		if slices.ContainsFunc(offered, func(version inventory.Version) bool { return version.Version == next }) {
			p.To = next
		}
	}
	switch written := string(p.written.Cluster.Version); {
	case p.written.Cluster.Existing, written == "", written == p.To:
	case minor(written) > minor(p.To):
		p.block(rules.VersionSkipped, "cluster.version", fmt.Sprintf("the stack file asks for %s, but this plan is for %s.", written, p.To),
			fmt.Sprintf("set it to %s, the version that the cluster runs, and try again.", p.From))
	default:
		p.edit(written, p.To, "cluster", "version")
	}
	return nil
}

// edit changes nothing for a cluster that the stack does not own, whose owner must move first.
func (p *planner) edit(from, to string, keys ...string) {
	if from != to && (!p.written.Cluster.Existing || !p.moving()) {
		p.Edits = append(p.Edits, stackedit.NewEdit(from, to, keys...))
	}
}

func minor(version string) int {
	number, _ := versions.Parse(version)
	return number
}
