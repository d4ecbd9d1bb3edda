package main

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/spf13/cobra"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

var clusterNamePattern = regexp.MustCompile(`^[0-9A-Za-z][A-Za-z0-9_-]{0,99}$`)

// targetFlags are the flags by which a day-two command is told its account, region and cluster.
type targetFlags struct {
	cluster, stack, region, profile string
	// fallbackRegion serves when nothing names a region.
	fallbackRegion string
}

// target is what the flags come to.
type target struct {
	aws     aws.Config
	cluster string
	profile string
	// stack is nil without --stack.
	stack *config.Loaded
}

func addTargetFlags(command *cobra.Command) *targetFlags {
	f := &targetFlags{}
	flags := command.Flags()
	flags.StringVar(&f.cluster, "cluster", "", "the cluster's `name`")
	flags.StringVarP(&f.stack, "stack", "s", "", "take the cluster, region and profile from Pulumi.`NAME`.yaml in this project")
	flags.StringVar(&f.region, "region", "", "the AWS `region` (default: the stack's, else the environment's)")
	flags.StringVar(&f.profile, "profile", "", "the AWS `profile` (default: the stack's, else the environment's)")
	command.ValidArgsFunction = cobra.NoFileCompletions
	completeFlag(command, "cluster", f.completeCluster)
	completeFlag(command, "stack", completeStack)
	completeFlag(command, "profile", completeProfile)
	completeFlag(command, "region", cobra.NoFileCompletions)
	return f
}

// resolveCluster is resolve for a command that cannot do without a cluster.
func (f *targetFlags) resolveCluster(command *cobra.Command) (*target, error) {
	if f.cluster == "" && f.stack == "" {
		return nil, usageError(errors.New("name the cluster: give --cluster NAME, or --stack NAME in a project folder"))
	}
	return f.resolve(command)
}

func (f *targetFlags) resolve(command *cobra.Command) (*target, error) {
	t := &target{cluster: f.cluster}
	options := awsapi.Options{Region: f.region, Profile: f.profile, FallbackRegion: f.fallbackRegion, AskMFACode: askMFACode(command)}
	if f.stack != "" {
		if err := f.readStack(t, &options); err != nil {
			return nil, usageError(err)
		}
	}
	if t.cluster != "" && !clusterNamePattern.MatchString(t.cluster) {
		return nil, usageError(fmt.Errorf("%q is not a cluster's name, which has letters, digits, - and _ only", t.cluster))
	}
	var err error
	if t.aws, err = awsapi.Connect(command.Context(), options); err != nil {
		return nil, usageError(err)
	}
	t.profile = options.Profile
	return t, nil
}

func askMFACode(command *cobra.Command) func() (string, error) {
	return func() (code string, err error) {
		_, _ = fmt.Fprint(command.ErrOrStderr(), "MFA code: ")
		if _, err := fmt.Fscanln(command.InOrStdin(), &code); err != nil {
			return "", fmt.Errorf("read the MFA code: %w", err)
		}
		return code, nil
	}
}
