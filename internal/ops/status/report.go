// Package status reads the live state of a cluster and its parts.
package status

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"golang.org/x/sync/errgroup"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

// Report is the state of a cluster and its parts. Its lists are sorted by name.
type Report struct {
	Cluster         Cluster          `json:"cluster"`
	NodeGroups      []NodeGroup      `json:"nodeGroups"`
	FargateProfiles []FargateProfile `json:"fargateProfiles"`
	Addons          []Addon          `json:"addons"`
}

// State is what the cluster and each of its parts have in common.
type State struct {
	Name   string  `json:"name"`
	Status string  `json:"status"`
	Issues []Issue `json:"issues"`
}

// Issue is a health problem that AWS reports.
type Issue struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Cluster is the control plane.
type Cluster struct {
	State
	Stack           string   `json:"stack"`
	Version         string   `json:"version"`
	PlatformVersion string   `json:"platformVersion"`
	Endpoint        string   `json:"endpoint"`
	PublicEndpoint  bool     `json:"publicEndpoint"`
	SubnetIDs       []string `json:"subnetIds"`
}

// Read describes the cluster, then all its parts side by side.
func Read(ctx context.Context, cfg aws.Config, name string) (*Report, error) {
	client := eks.NewFromConfig(cfg)
	cluster, err := awsapi.Cluster(ctx, client, name)
	if err != nil {
		return nil, err
	}
	report := &Report{Cluster: newCluster(cluster)}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		report.NodeGroups, err = readNodeGroups(ctx, cfg, client, name)
		return err
	})
	group.Go(func() (err error) {
		report.FargateProfiles, err = readFargateProfiles(ctx, client, name)
		return err
	})
	group.Go(func() (err error) {
		report.Addons, err = readAddons(ctx, client, name)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return report, nil
}

func newCluster(live *types.Cluster) Cluster {
	cluster := Cluster{
		State:           newState(live.Name, live.Status),
		Stack:           live.Tags[names.TagStack],
		Version:         aws.ToString(live.Version),
		PlatformVersion: aws.ToString(live.PlatformVersion),
		Endpoint:        aws.ToString(live.Endpoint),
	}
	if vpc := live.ResourcesVpcConfig; vpc != nil {
		cluster.PublicEndpoint, cluster.SubnetIDs = vpc.EndpointPublicAccess, vpc.SubnetIds
	}
	if live.Health != nil {
		for _, issue := range live.Health.Issues {
			cluster.addIssue(string(issue.Code), issue.Message)
		}
	}
	return cluster
}

func newState[Status ~string](name *string, status Status) State {
	return State{Name: aws.ToString(name), Status: string(status), Issues: []Issue{}}
}

func (s *State) addIssue(code string, message *string) {
	s.Issues = append(s.Issues, Issue{Code: code, Message: aws.ToString(message)})
}
