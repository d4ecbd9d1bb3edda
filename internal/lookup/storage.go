package lookup

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/kms"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ssm"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// Key is a KMS key. Its values are in KMS's spelling.
type Key struct {
	State   string
	Spec    string
	Manager string
}

// Key returns a key by ARN, ID or alias.
func (c *Client) Key(id string) (*Key, error) {
	return find(c, "kms:DescribeKey", "the key "+id, func() (*kms.LookupKeyResult, error) {
		return kms.LookupKey(c.ctx, &kms.LookupKeyArgs{KeyId: id}, c.options...)
	}, func(result *kms.LookupKeyResult) Key {
		return Key{State: result.KeyState, Spec: result.KeySpec, Manager: result.KeyManager}
	})
}

// LogGroup is a CloudWatch log group.
type LogGroup struct {
	Tags map[string]string
}

// LogGroup returns a log group by name.
func (c *Client) LogGroup(name string) (*LogGroup, error) {
	return find(c, "logs:DescribeLogGroups", "the log group "+name, func() (*cloudwatch.LookupLogGroupResult, error) {
		return cloudwatch.LookupLogGroup(c.ctx, &cloudwatch.LookupLogGroupArgs{Name: name}, c.options...)
	}, func(result *cloudwatch.LookupLogGroupResult) LogGroup { return LogGroup{Tags: result.Tags} })
}

// Parameter returns the value of a plain SSM parameter, or "" if there is none.
func (c *Client) Parameter(name string) (string, error) {
	return orEmpty(find(c, "ssm:GetParameter", "the parameter "+name, func() (*ssm.LookupParameterResult, error) {
		args := ssm.LookupParameterOutputArgs{Name: pulumi.String(name)}
		return await[ssm.LookupParameterResult](c, ssm.LookupParameterOutput(c.ctx, args, c.options...))
	}, func(result *ssm.LookupParameterResult) string { return result.Value }))
}

// Parameters returns the values of all SSM parameters under a path, by name.
func (c *Client) Parameters(path string) (map[string]string, error) {
	return once(c, "ssm:GetParametersByPath", "the parameters under "+path, func() (map[string]string, error) {
		args := ssm.GetParametersByPathOutputArgs{Path: pulumi.String(path), Recursive: pulumi.Bool(true), WithDecryption: pulumi.Bool(false)}
		result, err := await[ssm.GetParametersByPathResult](c, ssm.GetParametersByPathOutput(c.ctx, args, c.options...))
		if err != nil {
			return nil, err
		}
		values := map[string]string{}
		for i := range min(len(result.Names), len(result.Values)) {
			values[result.Names[i]] = result.Values[i]
		}
		return values, nil
	})
}

// await waits for a function's output form. The provider marks every parameter's value as sensitive,
// and the plain form refuses a result that holds a secret.
func await[T any](c *Client, output pulumi.Output) (*T, error) {
	result, err := internals.UnsafeAwaitOutput(c.ctx.Context(), output)
	if err != nil {
		return nil, err
	}
	value, ok := result.Value.(T)
	if !ok || !result.Known {
		return nil, errUnknown
	}
	return &value, nil
}
