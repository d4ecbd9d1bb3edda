package awsapi

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// HasCode reports whether AWS answered with one of the error codes.
func HasCode(err error, codes ...string) bool {
	return slices.Contains(codes, code(err))
}

// IsNotFound reports whether AWS said that the thing does not exist. Each service has its own codes for that.
func IsNotFound(err error) bool {
	return strings.Contains(code(err), "NotFound")
}

// IsDenied reports whether the caller lacks a permission.
func IsDenied(err error) bool {
	return HasCode(err, "AccessDenied", "AccessDeniedException", "UnauthorizedOperation")
}

func isThrottled(err error) bool {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.Response != nil &&
		response.Response.Response != nil && response.HTTPStatusCode() == http.StatusTooManyRequests {
		return true
	}
	_, throttled := retry.DefaultThrottleErrorCodes[code(err)]
	return throttled
}

func code(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}
