package lookup

import (
	"regexp"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Principal is an IAM role or user.
type Principal struct {
	// ARN includes the path.
	ARN string
	// TrustPolicy is a role's, in JSON.
	TrustPolicy string
	Tags        map[string]string
}

// Role returns a role by its name, without a path.
func (c *Client) Role(name string) (*Principal, error) {
	return find(c, "iam:GetRole", "the role "+name, func() (*iam.LookupRoleResult, error) {
		return iam.LookupRole(c.ctx, &iam.LookupRoleArgs{Name: name}, c.options...)
	}, func(result *iam.LookupRoleResult) Principal {
		return Principal{ARN: result.Arn, TrustPolicy: result.AssumeRolePolicy, Tags: result.Tags}
	})
}

// User returns a user by its name, without a path.
func (c *Client) User(name string) (*Principal, error) {
	return find(c, "iam:GetUser", "the user "+name, func() (*iam.LookupUserResult, error) {
		return iam.LookupUser(c.ctx, &iam.LookupUserArgs{UserName: name}, c.options...)
	}, func(result *iam.LookupUserResult) Principal { return Principal{ARN: result.Arn, Tags: result.Tags} })
}

// RoleARNs returns the roles whose names start with prefix, sorted.
func (c *Client) RoleARNs(prefix string) ([]string, error) {
	return once(c, "iam:ListRoles", "the roles named "+prefix+"*", func() ([]string, error) {
		result, err := iam.GetRoles(c.ctx, &iam.GetRolesArgs{NameRegex: pulumi.StringRef("^" + regexp.QuoteMeta(prefix))}, c.options...)
		if err != nil {
			return nil, err
		}
		return sorted(result.Arns), nil
	})
}

// InstanceProfile is an IAM instance profile. RoleARN is empty if it holds no role.
type InstanceProfile struct {
	RoleARN string
}

// InstanceProfile returns an instance profile by name.
func (c *Client) InstanceProfile(name string) (*InstanceProfile, error) {
	return find(c, "iam:GetInstanceProfile", "the instance profile "+name, func() (*iam.LookupInstanceProfileResult, error) {
		return iam.LookupInstanceProfile(c.ctx, &iam.LookupInstanceProfileArgs{Name: name}, c.options...)
	}, func(result *iam.LookupInstanceProfileResult) InstanceProfile {
		return InstanceProfile{RoleARN: result.RoleArn}
	})
}

// HasPolicy reports whether a managed policy exists.
func (c *Client) HasPolicy(arn string) (bool, error) {
	found, err := find(c, "iam:GetPolicy", "the policy "+arn, func() (*iam.LookupPolicyResult, error) {
		return iam.LookupPolicy(c.ctx, &iam.LookupPolicyArgs{Arn: &arn}, c.options...)
	}, func(result *iam.LookupPolicyResult) string { return result.Arn })
	return found != nil, err
}

// OIDCProvider is IAM's record of an OpenID Connect issuer.
type OIDCProvider struct {
	Tags map[string]string
}

// OIDCProvider returns a provider by ARN.
func (c *Client) OIDCProvider(arn string) (*OIDCProvider, error) {
	return find(c, "iam:GetOpenIDConnectProvider", "the OIDC provider "+arn, func() (*iam.LookupOpenIdConnectProviderResult, error) {
		return iam.LookupOpenIdConnectProvider(c.ctx, &iam.LookupOpenIdConnectProviderArgs{Arn: &arn}, c.options...)
	}, func(result *iam.LookupOpenIdConnectProviderResult) OIDCProvider {
		return OIDCProvider{Tags: result.Tags}
	})
}

// Decision is what IAM's policy simulator makes of a request.
type Decision int

// The decisions.
const (
	Allowed Decision = iota
	// NotAllowed means that no policy of the principal allows the request, or that one denies it.
	NotAllowed
	// Undecided means that it turns on a condition, such as MFA, that the simulator cannot see.
	Undecided
)

// Simulate returns whether a principal's policies allow an action, on resources that need not exist.
func (c *Client) Simulate(principalARN, action string, resourceARNs ...string) (Decision, error) {
	return once(c, "iam:SimulatePrincipalPolicy", "whether "+principalARN+" may call "+strings.Join(append([]string{action}, resourceARNs...), " on "), func() (Decision, error) {
		result, err := iam.LookupPrincipalPolicySimulation(c.ctx, &iam.LookupPrincipalPolicySimulationArgs{
			PolicySourceArn: principalARN, ActionNames: []string{action}, ResourceArns: resourceARNs,
		}, c.options...)
		if err != nil {
			return Undecided, err
		}
		switch {
		case result.AllAllowed:
			return Allowed, nil
		case len(result.Results) == 0 || len(result.Results[0].MissingContextKeys) > 0:
			return Undecided, nil
		default:
			return NotAllowed, nil
		}
	})
}
