package identity

import (
	"net/http"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
	"github.com/keelson/keelson/sandbox/cloud/internal/policy"
)

// CheckLogKey refuses, as CloudWatch Logs does, a key whose policy does not let it encrypt a log group.
func CheckLogKey(account moto.Account, keyARN, logGroup string) error {
	key, err := account.Key(keyARN)
	if err != nil {
		return err
	}
	arn := account.ARN("logs", "log-group:"+logGroup)
	request := policy.Request{
		Action: "kms:Encrypt",
		// AWS's guides give the principal in China with either suffix.
		Principals: []string{"logs." + account.Region + ".amazonaws.com", "logs." + account.Region + "." + account.DNSSuffix()},
		Context:    map[string]string{"kms:encryptioncontext:aws:logs:arn": arn, "aws:sourceaccount": account.Account},
	}
	if key == nil || key.State != "Enabled" || policy.Evaluate(request, key.Policy) != policy.Allowed {
		return awsapi.Errorf(http.StatusBadRequest, "AccessDeniedException",
			"The specified KMS key does not exist or is not allowed to be used with Arn '%s'", arn)
	}
	return nil
}
