package main

import (
	"errors"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/ops/tunnel"
)

func init() { register(newTunnelCommand) }

func newTunnelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "tunnel [flags] -- COMMAND [ARGUMENT...]",
		Short: "Run a command with the cluster's private endpoint in reach",
		Long: "Run a command with the cluster's private endpoint in reach, through Session Manager and one of the\n" +
			"cluster's nodes. It connects on first use, so the cluster need not exist yet, and it needs AWS's\n" +
			"session-manager-plugin. The exit status is the command's.",
		Example: "  keelson tunnel --stack dev -- pulumi up --stack dev\n" +
			"  keelson tunnel --cluster shop-prod -- kubectl get nodes\n  keelson tunnel --stack dev -- $SHELL",
	}
	flags := addTargetFlags(command)
	patience := addDurationFlag(command, "timeout", 3*time.Minute, "how long a connection waits for a node that is starting")
	// What follows the command's name is the command's, even without "--".
	command.Flags().SetInterspersed(false)
	command.ValidArgsFunction = nil
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError(errors.New("give the command to run, as in: keelson tunnel --stack dev -- pulumi up"))
		}
		target, err := flags.resolveCluster(command)
		if err != nil {
			return err
		}
		progress := progressOf(command)
		if target.stack != nil {
			warnOfUselessTunnel(target.stack, progress)
		}
		child := exec.Command(args[0], args[1:]...)
		child.Stdin, child.Stdout, child.Stderr = command.InOrStdin(), command.OutOrStdout(), command.ErrOrStderr()
		exit, err := tunnel.Run(command.Context(), tunnel.Options{
			AWS: target.aws, Cluster: target.cluster, Patience: time.Duration(*patience), Progress: progress,
		}, child)
		if exit == 0 {
			return nil
		}
		return &exitError{status: exit, cause: err}
	}
	return command
}

// warnOfUselessTunnel says now what would otherwise show only after a cluster had been built.
func warnOfUselessTunnel(loaded *config.Loaded, warn func(string)) {
	stack := loaded.Stack
	if stack.Cluster.Endpoint.ProxyURL != "" {
		warn("the stack's kubeconfig uses cluster.endpoint.proxyUrl and not this tunnel; remove that key to change it")
	}
	if len(stack.NodeGroups) == 0 && !stack.Cluster.Existing && !loaded.Unseen("nodeGroups") {
		warn("the stack has no node group, and Session Manager cannot enter Fargate or Auto Mode nodes; add one with size.min of 1 or more")
	}
}
