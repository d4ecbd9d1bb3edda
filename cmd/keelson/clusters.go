package main

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/ops/inventory"
)

func init() { register(newClustersCommand) }

func newClustersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "clusters",
		Short: "List the region's clusters",
		Long: "List the clusters that Keelson built in a region, with the day on which each one's support ends.\n" +
			"From that day AWS upgrades the control plane by itself. --cluster or --stack narrows the list to one.",
		Example: "  keelson clusters --region eu-west-1\n  keelson clusters --all --format json",
		Args:    cobra.NoArgs,
	}
	flags, format := addTargetFlags(command), addFormatFlag(command, "text", "json")
	all := command.Flags().Bool("all", false, "list every cluster, whoever built it")
	command.RunE = func(command *cobra.Command, _ []string) error {
		target, err := flags.resolve(command)
		if err != nil {
			return err
		}
		clusters, err := inventory.Clusters(command.Context(), eks.NewFromConfig(target.aws), *all || target.cluster != "")
		if err != nil {
			return err
		}
		if target.cluster != "" && !*all {
			clusters = slices.DeleteFunc(clusters, func(cluster inventory.Cluster) bool { return cluster.Name != target.cluster })
		}
		return show(command, format, map[string][]inventory.Cluster{"clusters": clusters}, func(page *textPage) {
			page.table("NAME,STACK,STATUS,VERSION,SUPPORT,END OF SUPPORT", tableRows(clusters, func(c inventory.Cluster) []string {
				return []string{c.Name, c.Stack, c.Status, c.Version, c.Support, c.EndOfSupport}
			}))
			if len(clusters) == 0 && *all {
				page.line("There are no clusters in %s.", target.aws.Region)
			} else if len(clusters) == 0 {
				page.line("None found in %s. --all lists every cluster there.", target.aws.Region)
			}
		})
	}
	return command
}
