package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

// textPage builds a command's text output from lines and tables.
type textPage struct {
	text strings.Builder
}

func (p *textPage) line(format string, values ...any) {
	fmt.Fprintf(&p.text, format+"\n", values...)
}

// gap leaves an empty line, except at the top.
func (p *textPage) gap() {
	if p.text.Len() > 0 {
		p.line("")
	}
}

// table aligns rows under headings, which are separated by commas. With no rows it adds nothing.
func (p *textPage) table(headings string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.gap()
	columns := tabwriter.NewWriter(&p.text, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{strings.Split(headings, ",")}, rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(strings.Join(strings.Fields(cell), " "), "-")
		}
		_, _ = io.WriteString(columns, strings.Join(cells, "\t")+"\n") // A Builder cannot fail.
	}
	_ = columns.Flush()
}

func tableRows[T any](items []T, row func(T) []string) [][]string {
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return rows
}

// show prints a result as JSON, or as the text that render makes of it.
func show[T any](command *cobra.Command, format *format, result T, render func(*textPage)) error {
	if format.chosen == "json" {
		return writeJSON(command.OutOrStdout(), result)
	}
	var page textPage
	render(&page)
	_, err := io.WriteString(command.OutOrStdout(), page.text.String())
	return err
}

// progressOf writes lines to standard error, which leaves standard output to the result.
func progressOf(command *cobra.Command) func(string) {
	return func(line string) { _, _ = fmt.Fprintf(command.ErrOrStderr(), "%s: %s\n", command.CommandPath(), line) }
}
