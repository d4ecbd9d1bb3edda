package mockaws

import (
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/lookup"
)

var identityFunctions = map[string]function{
	"index/getCallerIdentity": func(a *Account, _ object) object { return object{"accountId": a.ID, "arn": a.CallerARN} },
	"index/getRegion":         func(a *Account, _ object) object { return object{"name": a.Region} },
	"index/getPartition": func(a *Account, _ object) object {
		labels := strings.Split(a.DNSSuffix, ".")
		slices.Reverse(labels)
		return object{"partition": a.Partition, "dnsSuffix": a.DNSSuffix, "reverseDnsPrefix": strings.Join(labels, ".")}
	},
	"iam/getRole": func(a *Account, args object) object { return describe(a.Roles[text(args, "name")], principal) },
	"iam/getUser": func(a *Account, args object) object { return describe(a.Users[text(args, "userName")], principal) },
	"iam/getRoles": func(a *Account, args object) object {
		var arns []string
		for name, role := range a.Roles {
			if matched, _ := regexp.MatchString(text(args, "nameRegex"), name); matched {
				arns = append(arns, role.ARN)
			}
		}
		return object{"arns": arns}
	},
	"iam/getInstanceProfile": func(a *Account, args object) object {
		return describe(a.InstanceProfiles[text(args, "name")], func(profile *lookup.InstanceProfile) object { return object{"roleArn": profile.RoleARN} })
	},
	"iam/getPolicy": func(a *Account, args object) object { return either(a.Policies[text(args, "arn")], object{}, nil) },
	"iam/getOpenIdConnectProvider": func(a *Account, args object) object {
		return describe(a.OIDCProviders[text(args, "arn")], func(provider *lookup.OIDCProvider) object { return object{"tags": provider.Tags} })
	},
	"iam/getPrincipalPolicySimulation": func(a *Account, args object) object {
		decision := a.Decisions[text(args, "actionNames.0")]
		missing := either(decision == lookup.Undecided, []string{"aws:MultiFactorAuthPresent"}, nil)
		return object{"allAllowed": decision == lookup.Allowed, "results": []object{{"missingContextKeys": missing}}}
	},
	"kms/getKey": func(a *Account, args object) object {
		return describe(a.Keys[text(args, "keyId")], func(key *lookup.Key) object {
			return object{"keyState": key.State, "keySpec": key.Spec, "keyManager": key.Manager}
		})
	},
	"cloudwatch/getLogGroup": func(a *Account, args object) object {
		return describe(a.LogGroups[text(args, "name")], func(group *lookup.LogGroup) object { return object{"tags": group.Tags} })
	},
}

func principal(found *lookup.Principal) object {
	return object{"arn": found.ARN, "assumeRolePolicy": found.TrustPolicy, "tags": found.Tags}
}
