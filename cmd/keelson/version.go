package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// releaseVersion is set by `make dist`, with -ldflags -X.
var releaseVersion string

func init() { register(newVersionCommand) }

type buildVersion struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func newVersionCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "version",
		Short:   "Print the version of this command",
		Example: "  keelson version\n  keelson version --format json",
		Args:    cobra.NoArgs,
	}
	format := addFormatFlag(command, "text", "json")
	command.RunE = func(command *cobra.Command, _ []string) error {
		build := buildVersion{Version: ownVersion(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
		if format.chosen == "json" {
			return writeJSON(command.OutOrStdout(), build)
		}
		_, err := fmt.Fprintf(command.OutOrStdout(), "keelson %s (%s, %s)\n", build.Version, build.Go, build.Platform)
		return err
	}
	return command
}

// ownVersion is the release's version, or the one that Go records for `go install` and for a git checkout.
func ownVersion() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
