// Package awsapi holds what every day-two command needs from the AWS SDK: credentials, retries and paging.
package awsapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const (
	callTimeout       = 30 * time.Second
	throttledAttempts = 12
	otherAttempts     = 4
	firstBackoff      = 100 * time.Millisecond
	longestBackoff    = 5 * time.Second
	// profileSession is the AWS CLI's. The SDK's 15 minutes would ask for an MFA code again in the middle of a long command.
	profileSession = time.Hour
)

// ErrNoRegion means that neither the options nor the environment name a region.
var ErrNoRegion = errors.New("no region: give --region, or set AWS_REGION")

// Options choose the account and region. What is empty comes from the usual credential chain.
type Options struct {
	Region  string
	Profile string
	// FallbackRegion serves when nothing else names a region.
	FallbackRegion string
	// RoleARN is a role to assume for every call, as the provider does for aws:assumeRole.
	RoleARN string
	// AskMFACode is called for a profile that has an mfa_serial.
	AskMFACode func() (string, error)
}

// Connect loads the SDK's configuration. It makes no network call.
func Connect(ctx context.Context, options Options) (aws.Config, error) {
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(options.Region),
		config.WithDefaultRegion(options.FallbackRegion),
		config.WithSharedConfigProfile(options.Profile),
		// The mode "auto" would ask the metadata service where it runs.
		config.WithDefaultsMode(aws.DefaultsModeLegacy),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(callTimeout)),
		config.WithRetryer(newRetryer),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			o.TokenProvider = options.AskMFACode
			o.Duration = cmp.Or(o.Duration, profileSession)
		}),
	)
	if err != nil {
		return aws.Config{}, fmt.Errorf("load the AWS configuration: %w", err)
	}
	if cfg.Region == "" {
		return aws.Config{}, ErrNoRegion
	}
	if options.RoleARN != "" {
		cfg.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), options.RoleARN))
	}
	return cfg, nil
}

// newRetryer is patient with throttling, which passes, and brief with other faults, which seldom do.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = throttledAttempts
		// The SDK's retry budget runs out when many concurrent calls are throttled together.
		o.RateLimiter = ratelimit.None
		o.Retryables = append(o.Retryables,
			retry.RetryableHTTPStatusCode{Codes: map[int]struct{}{http.StatusTooManyRequests: {}}})
		o.Backoff = retry.BackoffDelayerFunc(backoff)
	})
}

func backoff(attempt int, cause error) (time.Duration, error) {
	if attempt >= otherAttempts && !isThrottled(cause) {
		return 0, cause
	}
	ceiling := min(firstBackoff<<min(attempt, throttledAttempts), longestBackoff)
	return ceiling/2 + rand.N(ceiling/2), nil
}
