package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/spf13/cobra"

	"github.com/keelson/keelson/internal/kubeconfig"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/access"
	"github.com/keelson/keelson/internal/ops/awsapi"
	"github.com/keelson/keelson/internal/ops/kubefile"
)

func init() { register(newKubeconfigCommand) }

type kubeconfigFlags struct {
	as, tokenCommand   *format
	role               *roleFlag
	context, file      string
	merge, keepContext bool
}

func newKubeconfigCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "kubeconfig",
		Short: "Print a kubeconfig, or merge it into yours",
		Long: "Print a kubeconfig that signs in with the cluster's admin or viewer role. It holds no token.\n" +
			"With --merge, add it to your kubeconfig and leave the other entries as they are.",
		Example: "  keelson kubeconfig --stack dev --merge\n  keelson kubeconfig --cluster shop-prod --as viewer > viewer.yaml",
		Args:    cobra.NoArgs,
	}
	targetFlags := addTargetFlags(command)
	f := &kubeconfigFlags{
		as:           addChoiceFlag(command, "as", "whom to sign in as", "admin", "viewer", "self"),
		tokenCommand: addChoiceFlag(command, "token-command", "the program that gets tokens", "keelson", "aws"),
		role:         addRoleFlag(command),
	}
	flags := command.Flags()
	flags.StringVar(&f.context, "context", "", "the context's `name` (default: ROLE@CLUSTER.REGION.ACCOUNT)")
	flags.BoolVar(&f.merge, "merge", false, "merge into your kubeconfig, and switch to the context")
	flags.StringVar(&f.file, "kubeconfig", "", "the `file` to merge into (default: $KUBECONFIG, else ~/.kube/config)")
	flags.BoolVar(&f.keepContext, "keep-context", false, "with --merge, do not switch to the context")
	completeFlag(command, "context", cobra.NoFileCompletions)
	command.MarkFlagsMutuallyExclusive("as", "role-arn")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if !f.merge && (f.file != "" || f.keepContext) {
			return usageError(errors.New("--kubeconfig and --keep-context go with --merge"))
		}
		target, err := targetFlags.resolveCluster(command)
		if err != nil {
			return err
		}
		options, err := f.describe(command.Context(), target)
		if err != nil {
			return err
		}
		// Only the context takes the user's name for it: a cluster or user of that name may serve their other contexts.
		file, name := kubeconfig.New(options), cmp.Or(f.context, options.Context)
		file.Contexts[0].Name, file.CurrentContext = name, name
		text, err := file.YAML()
		if err != nil {
			return err
		}
		if f.merge {
			return f.mergeIn(command, name, text)
		}
		_, err = io.WriteString(command.OutOrStdout(), text)
		return err
	}
	return command
}

func (f *kubeconfigFlags) describe(ctx context.Context, target *target) (kubeconfig.Options, error) {
	options := kubeconfig.Options{
		ClusterName: target.cluster, Region: target.aws.Region, Profile: target.profile,
		RoleARN: f.role.String(), UseKeelson: f.tokenCommand.chosen == "keelson",
	}
	// Your own kubeconfig should go on working in a shell that has another profile. Keys outrank AWS_PROFILE.
	if f.merge && options.Profile == "" && os.Getenv("AWS_ACCESS_KEY_ID") == "" {
		options.Profile = os.Getenv("AWS_PROFILE")
	}
	client := eks.NewFromConfig(target.aws)
	cluster, err := awsapi.Cluster(ctx, client, target.cluster)
	if err != nil {
		return options, err
	}
	if aws.ToString(cluster.Endpoint) == "" || cluster.CertificateAuthority == nil {
		return options, fmt.Errorf("cluster %s is %s and has no endpoint yet: run \"keelson status --wait ready\"", target.cluster, cluster.Status)
	}
	options.Endpoint, options.CertificateAuthority = *cluster.Endpoint, aws.ToString(cluster.CertificateAuthority.Data)
	stack := ""
	if target.stack != nil {
		stack = names.Stack(target.stack.Stack.Project, target.stack.Stack.Name)
		if !target.stack.Unseen("cluster.endpoint.proxyUrl") {
			options.ProxyURL = target.stack.Stack.Cluster.Endpoint.ProxyURL
		}
	}
	who := f.as.chosen
	if f.role.given() {
		who = path.Base(f.role.role.Resource)
	} else if who != "self" {
		if options.RoleARN, err = access.Role(ctx, client, target.cluster, who, stack); err != nil {
			return options, err
		}
	}
	// Clusters of one name in two accounts or regions must not take each other's entries.
	place, _ := arn.Parse(aws.ToString(cluster.Arn))
	options.Context = fmt.Sprintf("%s@%s.%s.%s", who, target.cluster, options.Region, place.AccountID)
	if f.context != "" {
		// Two contexts for one role may differ in profile or token command.
		options.Context = f.context + "." + options.Context
	}
	return options, nil
}

func (f *kubeconfigFlags) mergeIn(command *cobra.Command, name, text string) (err error) {
	if f.file == "" {
		if f.file, err = kubefile.DefaultPath(); err != nil {
			return err
		}
	}
	if err := kubefile.MergeInto(command.Context(), f.file, []byte(text), f.keepContext); err != nil {
		return err
	}
	_, err = fmt.Fprintf(command.OutOrStdout(), "Merged context %s into %s.\n", name, f.file)
	return err
}
