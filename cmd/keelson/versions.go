package main

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/ops/awsapi"
	"github.com/keelson/keelson/internal/ops/inventory"
)

func init() { register(newVersionsCommand) }

type versionList struct {
	// Current is the cluster's version, where a cluster is named.
	Current  string              `json:"current,omitempty"`
	Versions []inventory.Version `json:"versions"`
}

func newVersionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "versions",
		Short:   "List the Kubernetes versions that EKS offers",
		Long:    "List the Kubernetes versions that EKS offers in a region. --cluster or --stack marks that cluster's.",
		Example: "  keelson versions --region eu-west-1\n  keelson versions --stack prod",
		Args:    cobra.NoArgs,
	}
	flags, format := addTargetFlags(command), addFormatFlag(command, "text", "json")
	all := command.Flags().Bool("all", false, "list versions that are past their support too")
	command.RunE = func(command *cobra.Command, _ []string) error {
		target, err := flags.resolve(command)
		if err != nil {
			return err
		}
		var list versionList
		client := eks.NewFromConfig(target.aws)
		if list.Versions, err = inventory.Versions(command.Context(), client, *all); err != nil {
			return err
		}
		if target.cluster != "" {
			// A stack's cluster may not have been built yet.
			cluster, err := awsapi.Cluster(command.Context(), client, target.cluster)
			if err == nil {
				list.Current = aws.ToString(cluster.Version)
			} else if target.stack == nil || !awsapi.IsNotFound(err) {
				return err
			}
		}
		return show(command, format, list, list.render)
	}
	return command
}

func (l versionList) render(page *textPage) {
	page.table("VERSION,SUPPORT,STANDARD ENDS,EXTENDED ENDS,NOTE", tableRows(l.Versions, func(v inventory.Version) []string {
		var notes []string
		if v.Version == l.Current {
			notes = append(notes, "current")
		}
		if v.Default {
			notes = append(notes, "EKS's default")
		}
		return []string{v.Version, v.Support, v.EndOfStandardSupport, v.EndOfExtendedSupport, strings.Join(notes, ", ")}
	}))
}
