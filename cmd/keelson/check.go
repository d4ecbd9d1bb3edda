package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/config"
)

func init() { register(newCheckCommand) }

func newCheckCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Check stack files offline",
		Long: "Check stack files with every rule that needs no account. With no FILE, check every " +
			"Pulumi.STACK.yaml in this folder.\nThe exit status is 1 if there is an error, and 2 if a file cannot be opened.",
		Example: "  keelson check\n  keelson check Pulumi.prod.yaml --format github",
	}
	format := addFormatFlag(command, "text", "json", "github")
	command.RunE = func(command *cobra.Command, args []string) error {
		files, err := stackFilesToCheck(args)
		if err != nil {
			return usageError(err)
		}
		findings, checked := config.Findings{}, 0
		var unreadable []error
		for _, file := range files {
			loaded, err := config.LoadFile(file)
			if err != nil {
				unreadable = append(unreadable, err)
				continue
			}
			findings = append(findings, loaded.Check(time.Now())...)
			checked++
		}
		if checked > 0 {
			if err := writeCheckResult(command.OutOrStdout(), format.chosen, findings, checked); err != nil {
				return err
			}
		}
		if len(unreadable) > 0 {
			return usageError(errors.Join(unreadable...))
		}
		if findings.HasErrors() {
			return silentExit(statusFailed)
		}
		return nil
	}
	return command
}

// stackFilesToCheck takes a folder, or no argument, to mean the stack files in it.
func stackFilesToCheck(args []string) ([]string, error) {
	if len(args) == 0 {
		args = []string{"."}
	}
	var files []string
	for _, arg := range args {
		if info, err := os.Stat(arg); err != nil || !info.IsDir() {
			files = append(files, arg)
			continue
		}
		found, err := config.StackFiles(arg)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no Pulumi.STACK.yaml in the folder %q: name a stack file", arg)
		}
		files = append(files, found...)
	}
	return files, nil
}

func writeCheckResult(out io.Writer, format string, findings config.Findings, files int) error {
	if format == "json" {
		return writeJSON(out, map[string]config.Findings{"findings": findings})
	}
	var text strings.Builder
	failures := 0
	for _, finding := range findings {
		if finding.Severity == config.SeverityError {
			failures++
		}
		if format == "github" {
			text.WriteString(githubAnnotation(finding) + "\n")
		} else {
			text.WriteString(finding.String() + "\n")
		}
	}
	_, err := fmt.Fprintf(out, "%s%s checked: %s, %s.\n", text.String(),
		checkCount(files, "file"), checkCount(failures, "error"), checkCount(len(findings)-failures, "warning"))
	return err
}

func checkCount(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// githubAnnotation renders a workflow command. GitHub wants the file's path from the repository's root.
func githubAnnotation(finding config.Finding) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")

	file := filepath.Clean(finding.File)
	if absolute, err := filepath.Abs(file); err == nil {
		if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	message := finding.Message + "\nFix: " + finding.Fix
	if finding.Path != "" {
		message = finding.Path + ": " + message
	}
	return fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s", finding.Severity,
		property.Replace(filepath.ToSlash(file)), finding.Line, property.Replace(finding.Rule), data.Replace(message))
}
