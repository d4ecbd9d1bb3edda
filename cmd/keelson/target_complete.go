package main

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"slices"
	"time"

	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/spf13/cobra"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/ops/awsapi"
	"github.com/keelson/keelson/internal/ops/inventory"
)

// completionTimeout keeps a shell from hanging on the Tab key. What cannot be found is simply not offered.
const completionTimeout = 3 * time.Second

var profileHeading = regexp.MustCompile(`(?m)^\s*\[(?:profile\s+)?([^\s\]]+)\]`)

func completeFlag(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, complete))
}

func (f *targetFlags) completeCluster(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
	defer cancel()
	cfg, err := awsapi.Connect(ctx, awsapi.Options{Region: f.region, Profile: f.profile})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	clusters, _ := inventory.ClusterNames(ctx, eks.NewFromConfig(cfg))
	return clusters, cobra.ShellCompDirectiveNoFileComp
}

func completeStack(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	files, _ := config.StackFiles(projectFolder())
	return stackNames(files), cobra.ShellCompDirectiveNoFileComp
}

func completeProfile(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var profiles []string
	for _, file := range []string{
		cmp.Or(os.Getenv("AWS_CONFIG_FILE"), awsconfig.DefaultSharedConfigFilename()),
		cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), awsconfig.DefaultSharedCredentialsFilename()),
	} {
		text, _ := os.ReadFile(file)
		for _, heading := range profileHeading.FindAllSubmatch(text, -1) {
			profiles = append(profiles, string(heading[1]))
		}
	}
	slices.Sort(profiles)
	return slices.Compact(profiles), cobra.ShellCompDirectiveNoFileComp
}
