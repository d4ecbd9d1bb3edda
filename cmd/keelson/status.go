package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/ops/status"
)

func init() { register(newStatusCommand) }

func newStatusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status",
		Short: "Show a cluster, its node groups, Fargate profiles and add-ons",
		Long: "Show the live state of a cluster and its parts. It needs no route to the cluster.\n" +
			"With --wait, the exit status is 1 as soon as a part has failed, or when the timeout passes.",
		Example: "  keelson status --stack prod\n  keelson status --cluster shop-prod --wait ready --timeout 20m",
		Args:    cobra.NoArgs,
	}
	flags, format := addTargetFlags(command), addFormatFlag(command, "text", "json")
	wait := addChoiceFlag(command, "wait", "wait until the cluster is", string(status.Ready), string(status.Deleted))
	wait.chosen, command.Flag("wait").DefValue = "", ""
	timeout := addDurationFlag(command, "timeout", 30*time.Minute, "how long --wait waits")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if wait.chosen == "" && command.Flags().Changed("timeout") {
			return usageError(errors.New("--timeout goes with --wait ready or --wait deleted"))
		}
		target, err := flags.resolveCluster(command)
		if err != nil {
			return err
		}
		read := func(ctx context.Context) (*status.Report, error) { return status.Read(ctx, target.aws, target.cluster) }
		var report *status.Report
		if wait.chosen == "" {
			report, err = read(command.Context())
		} else {
			report, err = status.Wait(command.Context(), read, status.Goal(wait.chosen), time.Duration(*timeout), progressOf(command))
		}
		if report == nil && err == nil {
			progressOf(command)(fmt.Sprintf("there is no cluster %s in %s", target.cluster, target.aws.Region))
			return show(command, format, struct {
				Cluster *status.Cluster `json:"cluster"`
			}{}, func(*textPage) {})
		}
		if report == nil {
			return err
		}
		return errors.Join(err, show(command, format, report, func(page *textPage) { renderStatus(page, report) }))
	}
	return command
}

func renderStatus(page *textPage, report *status.Report) {
	var issues [][]string
	state := func(state status.State) string {
		for _, issue := range state.Issues {
			issues = append(issues, []string{state.Name, issue.Code, issue.Message})
		}
		return state.Status
	}
	page.table("CLUSTER,STACK,STATUS,VERSION,PLATFORM,ACCESS,ENDPOINT", tableRows([]status.Cluster{report.Cluster}, func(c status.Cluster) []string {
		reach := "private"
		if c.PublicEndpoint {
			reach = "public"
		}
		return []string{c.Name, c.Stack, state(c.State), c.Version, c.PlatformVersion, reach, c.Endpoint}
	}))
	page.table("NODE GROUP,KEY,KIND,STATUS,VERSION,IMAGE,NODES,MIN,MAX,AUTO SCALING GROUPS", tableRows(report.NodeGroups, func(g status.NodeGroup) []string {
		return []string{
			g.Name, g.Key, g.Kind, state(g.State), g.Version, cmp.Or(g.Image, g.ImageType),
			fmt.Sprintf("%d/%d", g.Size.InService, g.Size.Desired), fmt.Sprint(g.Size.Min), fmt.Sprint(g.Size.Max),
			strings.Join(g.AutoScalingGroups, ","),
		}
	}))
	page.table("FARGATE PROFILE,STATUS,NAMESPACES", tableRows(report.FargateProfiles, func(p status.FargateProfile) []string {
		var namespaces []string
		for _, selector := range p.Selectors {
			namespaces = append(namespaces, selector.Namespace)
		}
		return []string{p.Name, state(p.State), strings.Join(slices.Compact(namespaces), ",")}
	}))
	page.table("ADD-ON,STATUS,VERSION", tableRows(report.Addons, func(a status.Addon) []string {
		return []string{a.Name, state(a.State), a.Version}
	}))
	page.table("HEALTH ISSUE OF,CODE,MESSAGE", issues)
}
