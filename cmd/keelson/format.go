package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// format is the value of a --format flag.
type format struct {
	chosen  string
	choices []string
}

// addFormatFlag gives command a --format flag whose default is the first choice.
func addFormatFlag(command *cobra.Command, choices ...string) *format {
	f := &format{chosen: choices[0], choices: choices}
	command.Flags().Var(f, "format", "output format: "+strings.Join(choices, ", "))
	cobra.CheckErr(command.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
	return f
}

func (f *format) String() string { return f.chosen }

func (f *format) Type() string { return "string" }

func (f *format) Set(value string) error {
	if !slices.Contains(f.choices, value) {
		return fmt.Errorf("use one of %s", strings.Join(f.choices, ", "))
	}
	f.chosen = value
	return nil
}

func writeJSON[T any](out io.Writer, document T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
