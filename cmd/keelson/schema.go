package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/schema"
)

func init() { register(newSchemaCommand) }

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a stack file, for editors",
		Example: "  keelson schema > stack.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := io.WriteString(command.OutOrStdout(), schema.JSON)
			return err
		},
	}
}
