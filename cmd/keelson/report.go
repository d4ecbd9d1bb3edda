package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/report"
)

func init() { register(newReportCommand) }

const maxPreviewMiB = 256

func newReportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [FILE]",
		Short: "Turn a preview into a pull request comment",
		Long: `Read the output of "pulumi preview --json" from FILE or standard input, and print a comment in Markdown:
findings first, then replacements and deletions, then the rest.

The exit status is 1 when the preview was refused or failed. The comment is printed then too.`,
		Example: "  pulumi preview --json | keelson report",
		Args:    cobra.MaximumNArgs(1),
	}
	format := addFormatFlag(command, "markdown", "json")

	command.RunE = func(command *cobra.Command, args []string) error {
		name, input, err := readInput(command, append(args, "-")[0], maxPreviewMiB<<20+1)
		if err != nil {
			return err
		}
		if len(input) > maxPreviewMiB<<20 {
			return usageError(fmt.Errorf("reading %s: it is larger than the limit of %d MiB", name, maxPreviewMiB))
		}
		preview, err := report.Read(input)
		if err != nil {
			return usageError(fmt.Errorf("reading %s: %w", name, err))
		}
		if format.chosen == "json" {
			err = writeJSON(command.OutOrStdout(), preview)
		} else {
			_, err = io.WriteString(command.OutOrStdout(), preview.Markdown())
		}
		if err == nil && preview.Failed {
			return silentExit(statusFailed)
		}
		return err
	}
	return command
}
