// Package sweep finds and deletes what Kubernetes left behind in an account.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

// Kind is a type of resource.
type Kind string

// The kinds.
const (
	LoadBalancer     Kind = "load-balancer"
	TargetGroup      Kind = "target-group"
	NetworkInterface Kind = "network-interface"
	SecurityGroup    Kind = "security-group"
	LogGroup         Kind = "log-group"
	Volume           Kind = "volume"
	Instance         Kind = "instance"
)

// kindOrder puts each kind before those that it holds on to.
var kindOrder = []Kind{LoadBalancer, TargetGroup, NetworkInterface, SecurityGroup, LogGroup, Volume, Instance}

// Action is what is to happen to an item, or what happened.
type Action string

// The actions.
const (
	Delete  Action = "delete"
	Keep    Action = "keep"
	Deleted Action = "deleted"
	Failed  Action = "failed"
)

// Item is a resource that is tagged for the cluster.
type Item struct {
	Kind   Kind   `json:"kind"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	Action Action `json:"action"`
	// Reason is the proof of ownership, the reason to keep it, or the error.
	Reason string `json:"reason"`

	// holders must go before it can.
	holders []*Item
	// namers must release it before it can go.
	namers []*Item
	// release lets go of other items of its kind, and is nil once that is done.
	release func(context.Context) error
	remove  func(context.Context) error
}

// keepIf spares the item if there is a reason to. The first reason stands.
func (i *Item) keepIf(reason string) {
	if reason != "" && i.Action == Delete {
		i.Action, i.Reason = Keep, reason
	}
}

// Report is the cluster's leftovers, in the order of deletion.
type Report struct {
	Cluster       string  `json:"cluster"`
	ClusterExists bool    `json:"clusterExists"`
	Items         []*Item `json:"items"`
	// Errors are the look-ups that failed. Items of that kind are then missing.
	Errors []string `json:"errors"`
}

// Count is the number of items with the action.
func (r *Report) Count(action Action) (count int) {
	for _, item := range r.Items {
		if item.Action == action {
			count++
		}
	}
	return count
}

type finder struct {
	owner
	ec2     *ec2.Client
	elb     *elb.Client
	classic *classic.Client
	logs    *cloudwatchlogs.Client
	// found holds the items so far, from the kinds that come earlier.
	found []*Item
}

// Find changes nothing. A look-up that fails hides items, and so can only make others be kept.
func Find(ctx context.Context, cfg aws.Config, cluster string) (*Report, error) {
	_, err := awsapi.Cluster(ctx, eks.NewFromConfig(cfg), cluster)
	if err != nil && !errors.Is(err, awsapi.ErrNoCluster) {
		return nil, err
	}
	f := &finder{
		owner: owner{cluster: cluster, live: err == nil},
		ec2:   ec2.NewFromConfig(cfg), elb: elb.NewFromConfig(cfg), classic: classic.NewFromConfig(cfg),
		logs:  cloudwatchlogs.NewFromConfig(cfg),
		found: []*Item{},
	}
	report := &Report{Cluster: cluster, ClusterExists: f.live, Errors: []string{}}
	for _, find := range []func(context.Context) ([]*Item, error){
		f.classicLoadBalancers, f.loadBalancersAndTargetGroups, f.interfaces, f.securityGroups, f.logGroup, f.volumes, f.instances,
	} {
		items, err := find(ctx)
		if err != nil {
			report.Errors = append(report.Errors, err.Error())
			continue
		}
		f.found = append(f.found, items...)
	}
	report.Items = f.found
	slices.SortFunc(report.Items, func(a, b *Item) int {
		return cmp.Or(slices.Index(kindOrder, a.Kind)-slices.Index(kindOrder, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return report, nil
}

// hold records that the resource called name uses the item. holder is nil if that resource is not the cluster's.
func (i *Item) hold(name string, holder *Item) {
	if holder == nil || holder.Action != Delete {
		i.keepIf("in use by " + name)
		return
	}
	i.holders = append(i.holders, holder)
}

func byID(items []*Item, id string) *Item {
	if at := slices.IndexFunc(items, func(item *Item) bool { return item.ID == id }); at >= 0 {
		return items[at]
	}
	return nil
}
