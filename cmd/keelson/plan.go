package main

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/plan"
)

func init() { register(newPlanCommand) }

func newPlanCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "plan FILE",
		Short: "Show what a stack file would build, offline",
		Long: "Run the real program against a made-up, healthy account, and show every resource that it would create. " +
			"It needs no credentials and no Pulumi CLI, and prints the same on every run.\n" +
			"Findings go to standard error. The exit status is 1 if there is an error, and 2 if the file cannot be opened.",
		Example: "  keelson plan Pulumi.prod.yaml\n  keelson plan Pulumi.prod.yaml --format mermaid",
		Args:    cobra.ExactArgs(1),
	}
	format := addFormatFlag(command, "text", "json", "mermaid")
	command.RunE = func(command *cobra.Command, args []string) error {
		loaded, err := config.LoadFile(args[0])
		if err != nil {
			return usageError(err)
		}
		planned, err := plan.File(command.Context(), loaded, time.Now())
		refused := errors.Is(err, plan.ErrRefused)
		if err != nil && !refused {
			return err
		}
		if len(planned.Findings) > 0 {
			_, _ = fmt.Fprintln(command.ErrOrStderr(), planned.Findings)
		}
		if err := writePlan(command.OutOrStdout(), format.chosen, planned, refused); err != nil || !refused {
			return err
		}
		return silentExit(statusFailed)
	}
	return command
}

func writePlan(out io.Writer, format string, planned *plan.Plan, refused bool) (err error) {
	// Warnings can depend on the date, so a plan's JSON has findings only to say why it has no resources.
	type document struct {
		Resources []plan.Resource `json:"resources"`
		Findings  config.Findings `json:"findings,omitempty"`
	}
	switch {
	case format == "json" && refused:
		err = writeJSON(out, document{Resources: []plan.Resource{}, Findings: planned.Findings})
	case format == "json":
		err = writeJSON(out, document{Resources: planned.Resources})
	case refused:
	case format == "mermaid":
		_, err = io.WriteString(out, planned.Mermaid())
	default:
		_, err = io.WriteString(out, planned.Text())
	}
	return err
}
