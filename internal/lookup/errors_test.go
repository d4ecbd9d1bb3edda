package lookup

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
)

// fromAWS is an error of AWS's as it reaches a Pulumi program.
func fromAWS(subject, status, rest string) string {
	return "rpc error: code = Unknown desc = invocation of aws:iam/getRole:getRole returned an error: invoking aws:iam/getRole:getRole: 1 error occurred:\n\t* " +
		"reading IAM Role (" + subject + "): operation error IAM: GetRole, https response error StatusCode: " + status + ", RequestID: 7a62c49f, " + rest + "\n\n"
}

func TestClassify(t *testing.T) {
	for text, want := range map[string]failure{
		fromAWS("ops", "404", "NoSuchEntity: The role with name ops cannot be found."):               missing,
		fromAWS("AccessDenied", "404", "NoSuchEntity: The role with name AccessDenied is not there"): missing,
		fromAWS("ops", "404", "ResourceNotFoundException: No addon"):                                 missing,
		fromAWS("ops", "400", "api error InvalidSubnetID.NotFound: The subnet does not exist"):       missing,
		fromAWS("ops", "400", "api error InvalidInstanceType: The types do not exist"):               missing,
		"reading EKS Add-On (shop:coredns): couldn't find resource":                                  missing,
		"no matching EC2 Subnet found":                                                               missing,
		"Your query returned no results. Please change your search criteria and try again.":          missing,
		"multiple EC2 VPC Endpoints matched; use additional constraints":                             ambiguous,

		fromAWS("NotFound", "403", "api error AccessDenied: User is not authorized"):         denied,
		fromAWS("ops", "403", "api error UnauthorizedOperation: You are not authorized"):     denied,
		fromAWS("empty result", "403", "AccessDeniedException: User is not authorized"):      denied,
		fromAWS("ops", "403", "api error ExpiredToken: The security token is expired"):       broken,
		fromAWS("ops", "404", "api error UnknownError: UnknownError"):                        broken,
		fromAWS("ops", "400", "api error Throttling: Rate exceeded"):                         broken,
		"operation error EKS: DescribeCluster, lookup eks: no such host: empty result":       broken,
		"no resource plugin 'pulumi-resource-aws' found in the workspace at version v6.83.4": broken,
		"No valid credential sources found":                                                  broken,
	} {
		assert.Equal(t, want, classify(errors.New(text)), text)
	}
}

func TestAnErrorNamesTheActionThatWasDenied(t *testing.T) {
	err := newError("iam:GetPolicy", "the policy", errors.New(fromAWS("ops", "403", "api error AccessDenied: User: x is not authorized to perform: iam:GetPolicyVersion on y.")))
	assert.True(t, err.Denied)
	assert.Equal(t, "iam:GetPolicyVersion", err.Action)
	assert.Regexp(t, `^reading the policy: reading IAM Role \(ops\): operation error .* on y$`, err.Error())
}
