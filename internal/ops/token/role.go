package token

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

const longestSessionName = 64

var notInSessionName = regexp.MustCompile(`[^\w+=,.@-]`)

// ParseRole reads the ARN of an IAM role.
func ParseRole(text string) (arn.ARN, error) {
	role, err := arn.Parse(text)
	if err != nil || role.Service != "iam" || !strings.HasPrefix(role.Resource, "role/") {
		return arn.ARN{}, fmt.Errorf("%q is not a role's ARN, such as arn:aws:iam::111122223333:role/admin", text)
	}
	return role, nil
}

// Assume returns cfg with the role's credentials. The session is named after the caller,
// because that name is all that the cluster's audit log shows of who is behind a shared role.
func Assume(ctx context.Context, cfg aws.Config, role arn.ARN) (aws.Config, error) {
	client := sts.NewFromConfig(cfg)
	identity, err := client.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return cfg, fmt.Errorf("identify the caller: %w", err)
	}
	caller, err := arn.Parse(aws.ToString(identity.Arn))
	if err != nil {
		return cfg, fmt.Errorf("identify the caller: %w", err)
	}
	// A role may not assume itself unless its trust policy says so.
	if caller.AccountID == role.AccountID && strings.HasPrefix(caller.Resource, "assumed-role/"+path.Base(role.Resource)+"/") {
		return cfg, nil
	}
	cfg.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(client, role.String(),
		func(o *stscreds.AssumeRoleOptions) { o.RoleSessionName = sessionName(caller) }))
	switch _, err := cfg.Credentials.Retrieve(ctx); {
	case awsapi.IsDenied(err):
		return cfg, fmt.Errorf("%s may not assume %s; add it to access.admins, access.viewers or access.deployers, "+
			"or attach the stack's assume-role policy to it: %w", caller, role, err)
	case err != nil:
		return cfg, fmt.Errorf("assume %s: %w", role, err)
	}
	return cfg, nil
}

func sessionName(caller arn.ARN) string {
	parts := strings.Split(caller.Resource, "/")
	name := parts[len(parts)-1]
	// An SSO session is named after the person. Other sessions often have generated names, so the role says more.
	if len(parts) == 3 && parts[0] == "assumed-role" && !strings.HasPrefix(parts[1], "AWSReservedSSO_") {
		if room := longestSessionName - len(name) - 1; room > 0 {
			name = parts[1][:min(room, len(parts[1]))] + "." + name
		}
	}
	name = notInSessionName.ReplaceAllString(name, "-")
	if len(name) < 2 {
		name = "user-" + name
	}
	return name[:min(len(name), longestSessionName)]
}
