package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/ops/sweep"
)

func init() { register(newSweepCommand) }

func newSweepCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sweep",
		Short: "Find and delete what Kubernetes left behind",
		Long: "List the load balancers, target groups, network interfaces, security groups and log group that a cluster\n" +
			"left behind, which block `pulumi destroy` or keep billing. With --yes, delete them.\n" +
			"What is in use, is managed by a stack, or is not provably the cluster's is kept. So is every volume.",
		Example: "  keelson sweep --stack dev\n  keelson sweep --stack dev --yes && pulumi destroy --stack dev",
		Args:    cobra.NoArgs,
	}
	flags, format := addTargetFlags(command), addFormatFlag(command, "text", "json")
	yes := command.Flags().Bool("yes", false, "delete what the list marks for deletion")
	timeout := addDurationFlag(command, "timeout", 10*time.Minute, "how long to wait for AWS to release what deleted resources used")
	command.RunE = func(command *cobra.Command, _ []string) error {
		target, err := flags.resolveCluster(command)
		if err != nil {
			return err
		}
		report, err := sweep.Find(command.Context(), target.aws, target.cluster)
		if err != nil {
			return err
		}
		if *yes {
			report.Delete(command.Context(), time.Duration(*timeout), progressOf(command))
		}
		err = show(command, format, report, func(page *textPage) { renderSweep(page, report, target.aws.Region) })
		if len(report.Errors) > 0 {
			err = errors.Join(err, errors.New("the list is not complete:\n"+strings.Join(report.Errors, "\n")))
		}
		if failed := report.Count(sweep.Failed); failed > 0 {
			err = errors.Join(err, fmt.Errorf("%d could not be deleted; mend the cause that the list gives, and sweep again", failed))
		}
		return err
	}
	return command
}

func renderSweep(page *textPage, report *sweep.Report, region string) {
	if report.ClusterExists {
		page.line("Cluster %s exists in %s, so all that it may still use is kept.", report.Cluster, region)
	} else {
		page.line("There is no cluster %s in %s.", report.Cluster, region)
	}
	page.table("ACTION,KIND,ID,NAME,WHY", tableRows(report.Items, func(item *sweep.Item) []string {
		// The end of an ARN is enough to tell it from others.
		id := item.ID[strings.LastIndex(item.ID, ":")+1:]
		return []string{string(item.Action), string(item.Kind), id, item.Name, item.Reason}
	}))
	page.gap()
	switch kept := report.Count(sweep.Keep); {
	case len(report.Items) == 0:
		page.line("No leftovers were found.")
	case report.Count(sweep.Delete) > 0:
		page.line("%d to delete, %d to keep. Nothing was changed: --yes deletes them.", report.Count(sweep.Delete), kept)
	default:
		page.line("%d deleted, %d failed, %d kept.", report.Count(sweep.Deleted), report.Count(sweep.Failed), kept)
	}
}
