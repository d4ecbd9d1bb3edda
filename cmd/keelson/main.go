// Command keelson checks and plans stack files offline, and operates the clusters that they build.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// commands holds a constructor for each subcommand; each file registers its own.
var commands []func() *cobra.Command

func register(command func() *cobra.Command) {
	commands = append(commands, command)
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run executes one command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "keelson",
		Short:         "Check, plan and operate Amazon EKS clusters built with Keelson",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	// Cobra reports a bad flag or argument before any command starts.
	started := false
	markStart(root, &started)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !started {
		err = usageError(fmt.Errorf("%w\nRun '%s --help' for usage", err, command.CommandPath()))
	}
	exit := &exitError{status: statusFailed, cause: err}
	errors.As(err, &exit)
	if exit.cause != nil {
		_, _ = fmt.Fprintln(stderr, "keelson:", err)
	}
	return exit.status
}

func markStart(command *cobra.Command, started *bool) {
	if action := command.RunE; action != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			*started = true
			return action(command, args)
		}
	}
	for _, child := range command.Commands() {
		markStart(child, started)
	}
}
