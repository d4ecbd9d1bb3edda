package main

import (
	"errors"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/ops/token"
)

// addChoiceFlag gives command a flag with a few fixed values, of which the first is the default.
func addChoiceFlag(command *cobra.Command, name, usage string, choices ...string) *format {
	f := &format{chosen: choices[0], choices: choices}
	command.Flags().Var(f, name, usage+": "+strings.Join(choices, ", "))
	completeFlag(command, name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	return f
}

// roleFlag is the value of a --role-arn flag.
type roleFlag struct {
	role arn.ARN
}

func addRoleFlag(command *cobra.Command) *roleFlag {
	f := &roleFlag{}
	command.Flags().Var(f, "role-arn", "sign in to the cluster as the IAM role with this `ARN`")
	completeFlag(command, "role-arn", cobra.NoFileCompletions)
	return f
}

func (f *roleFlag) given() bool { return f.role != arn.ARN{} }

func (f *roleFlag) Type() string { return "string" }

func (f *roleFlag) String() string {
	if !f.given() {
		return ""
	}
	return f.role.String()
}

func (f *roleFlag) Set(text string) (err error) {
	f.role, err = token.ParseRole(text)
	return err
}

// durationFlag is a length of time above zero.
type durationFlag time.Duration

func addDurationFlag(command *cobra.Command, name string, standard time.Duration, usage string) *durationFlag {
	f := new(durationFlag(standard))
	command.Flags().Var(f, name, usage)
	completeFlag(command, name, cobra.NoFileCompletions)
	return f
}

func (f *durationFlag) Type() string { return "duration" }

func (f *durationFlag) String() string { return time.Duration(*f).String() }

func (f *durationFlag) Set(text string) error {
	length, err := time.ParseDuration(text)
	if err != nil || length <= 0 {
		return errors.New("give a time above zero with its unit, such as 90s or 20m")
	}
	*f = durationFlag(length)
	return nil
}
