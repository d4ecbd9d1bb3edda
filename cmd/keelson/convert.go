package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/convert"
	"github.com/keelson/keelson/internal/tree"
)

func init() { register(newConvertCommand) }

func newConvertCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "convert FILE",
		Short: "Turn an eksctl ClusterConfig into a stack file",
		Long: `Print a stack file for a new cluster like the one in an eksctl file, which may be YAML or JSON, or - for
standard input. A report on standard error says what became of every key.

The exit status is 0 when the stack file passes "keelson check" and nothing was left out. Otherwise it is 1,
and what could be converted is still printed.`,
		Example: "  keelson convert cluster.yaml > Pulumi.shop.yaml",
		Args:    cobra.ExactArgs(1),
	}
	cluster := command.Flags().String("cluster", "", "the name of the ClusterConfig, in a file that has several")
	format := addFormatFlag(command, "text", "json")

	command.RunE = func(command *cobra.Command, args []string) error {
		name, input, err := readInput(command, args[0], tree.MaxBytes+1)
		if err != nil {
			return err
		}
		result, err := convert.Convert(input, convert.Options{Cluster: *cluster, Now: time.Now(), ReadFile: readKeyFile})
		if err != nil {
			return usageError(fmt.Errorf("reading %s: %w", name, err))
		}
		if format.chosen == "json" {
			err = writeJSON(command.OutOrStdout(), result)
		} else if _, err = io.WriteString(command.OutOrStdout(), result.StackFile); err == nil {
			_, err = io.WriteString(command.ErrOrStderr(), result.Report())
		}
		if err == nil && !result.Complete {
			return silentExit(statusFailed)
		}
		return err
	}
	return command
}

// readKeyFile reads a path as eksctl does, with ~ for the home folder.
func readKeyFile(path string) ([]byte, error) {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(home, rest)
	}
	// A device or a pipe could block for ever.
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > tree.MaxBytes) {
		return nil, fmt.Errorf("%s is not a key file", path)
	}
	return os.ReadFile(path)
}

// readInput reads at most limit bytes of a file, or of standard input for "-", and returns a name for it.
func readInput(command *cobra.Command, path string, limit int64) (string, []byte, error) {
	name, source := "stdin", command.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", nil, usageError(err)
		}
		defer func() { _ = file.Close() }()
		name, source = path, file
	}
	input, err := io.ReadAll(io.LimitReader(source, limit))
	if err != nil {
		return "", nil, usageError(err)
	}
	return name, input, nil
}
