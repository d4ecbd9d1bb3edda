package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/ops/stackedit"
	"github.com/keelson/keelson/internal/ops/upgrade"
)

func init() { register(newUpgradeCommand) }

func newUpgradeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "upgrade",
		Short: "Say what blocks the next Kubernetes version, and edit the stack file for it",
		Long: "Say what blocks the next minor version, and which newer images and add-on versions exist.\n" +
			"It never changes the cluster: --write edits the stack file, and `pulumi up` does the upgrade.\n" +
			"The exit status is 1 if something blocks it.",
		Example: "  keelson upgrade --cluster shop-prod\n  keelson upgrade --stack prod --write\n" +
			"  keelson upgrade --stack prod --keep-version --write",
		Args: cobra.NoArgs,
	}
	flags, format := addTargetFlags(command), addFormatFlag(command, "text", "json")
	write := command.Flags().Bool("write", false, "make the edits in the stack file")
	keep := command.Flags().Bool("keep-version", false, "stay on this minor, and move pinned images and add-ons to their newest")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *write && flags.stack == "" {
			return usageError(errors.New("--write edits a stack file: give --stack NAME"))
		}
		target, err := flags.resolveCluster(command)
		if err != nil {
			return err
		}
		if *write && !*keep && target.stack.Stack.Cluster.Existing {
			return usageError(errors.New("this stack does not own the cluster: once its owner has upgraded it, run this with --keep-version"))
		}
		plan, err := upgrade.New(command.Context(), target.aws, upgrade.Options{Cluster: target.cluster, Stack: target.stack, KeepVersion: *keep})
		if err != nil {
			return err
		}
		if target.stack != nil {
			err = plan.Edit(target.stack.File, *write)
		}
		err = errors.Join(err, show(command, format, plan, func(page *textPage) { renderUpgrade(page, plan, *keep) }))
		if err == nil && plan.Findings.HasErrors() {
			return silentExit(statusFailed)
		}
		return err
	}
	return command
}

func renderUpgrade(page *textPage, plan *upgrade.Plan, keepVersion bool) {
	switch {
	case keepVersion:
		page.line("Cluster %s stays on %s.", plan.Cluster, plan.From)
	case plan.To == plan.From:
		page.line("Cluster %s runs %s, and EKS offers nothing newer.", plan.Cluster, plan.From)
	case plan.Findings.HasErrors():
		page.line("Cluster %s runs %s. The upgrade to %s is blocked.", plan.Cluster, plan.From, plan.To)
	default:
		page.line("Cluster %s runs %s. Nothing blocks the upgrade to %s.", plan.Cluster, plan.From, plan.To)
	}
	if len(plan.Findings) > 0 {
		page.gap()
		page.line("%s", plan.Findings)
	}
	offer := func(o upgrade.Offer) []string {
		if o.Pinned {
			o.Current += " (pinned)"
		}
		return []string{o.Name, o.Current, o.Newer, o.Next}
	}
	page.table("NODES,IMAGE,NEWER,AFTERWARDS", tableRows(plan.Images, offer))
	page.table("ADD-ON,VERSION,NEWER,AFTERWARDS", tableRows(plan.Addons, offer))
	page.table("EDIT,FROM,TO", tableRows(plan.Edits, func(e stackedit.Edit) []string { return []string{e.Path, e.From, e.To} }))
	if plan.Written {
		page.line("\nThe stack file has these edits. Review them, then run `pulumi up`.")
	} else if len(plan.Edits) > 0 {
		page.line("\nThe stack file is unchanged. --write makes these edits, unless something else blocks the upgrade.")
	}
}
