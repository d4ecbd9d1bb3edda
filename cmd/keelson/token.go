package main

import (
	"os"

	"github.com/spf13/cobra"

	_ "github.com/keelson/keelson/internal/ops/quickstart" // token is all start-up.
	"github.com/keelson/keelson/internal/ops/token"
)

func init() { register(newTokenCommand) }

func newTokenCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "token",
		Short: "Print a token for kubectl",
		Long: "Print an ExecCredential, as `aws eks get-token` does, in the API version that kubectl asks for.\n" +
			"With --role-arn, the role's session is named after you, so the audit log shows who acted.",
		Example: "  keelson token --cluster shop-prod --region eu-west-1\n" +
			"  keelson token --stack prod --role-arn arn:aws:iam::111122223333:role/admin",
		Args: cobra.NoArgs,
	}
	flags := addTargetFlags(command)
	flags.fallbackRegion = "aws-global" // EKS takes a token from STS's global endpoint too.
	roleARN := addRoleFlag(command)
	addFormatFlag(command, "json")
	command.RunE = func(command *cobra.Command, _ []string) error {
		apiVersion, err := token.APIVersion(os.Getenv("KUBERNETES_EXEC_INFO"))
		if err != nil {
			return usageError(err)
		}
		target, err := flags.resolveCluster(command)
		if err != nil {
			return err
		}
		if roleARN.given() {
			if target.aws, err = token.Assume(command.Context(), target.aws, roleARN.role); err != nil {
				return err
			}
		}
		credential, err := token.New(command.Context(), target.aws, target.cluster, apiVersion)
		if err != nil {
			return err
		}
		return writeJSON(command.OutOrStdout(), credential)
	}
	return command
}
