"""IAM's refusals."""

import json
import re

from moto.iam.exceptions import LimitExceededException, MalformedPolicyDocument, ValidationError
from moto.iam.models import IAMBackend

from patching import wraps

MAX_TRUST_POLICY = 2048
MAX_MANAGED_POLICY = 6144
MAX_INLINE_POLICIES = 10240
MAX_ROLE_NAME = 64


def size(document):
    return len(re.sub(r"\s", "", document))


def as_list(value):
    return value if isinstance(value, list) else [value]


def check_trust(iam, document):
    if size(document) > MAX_TRUST_POLICY:
        raise LimitExceededException(f"Cannot exceed quota for ACLSizePerRole: {MAX_TRUST_POLICY}")
    known = {principal.arn for principal in [*iam.roles.values(), *iam.users.values()]}
    for statement in as_list(json.loads(document).get("Statement", [])):
        principal = statement.get("Principal")
        for arn in as_list(principal.get("AWS", [])) if isinstance(principal, dict) else []:
            named = re.fullmatch(r"arn:([^:]+):iam::(\d+):(.+)", arn)
            if not named:
                continue
            missing = named[2] == iam.account_id and named[3] != "root" and arn not in known
            if missing or named[1] != iam.partition or "*" in arn:
                raise MalformedPolicyDocument(f'Invalid principal in policy: "AWS":"{arn}"')


@wraps(IAMBackend, "create_role")
def create_role(original, self, role_name, assume_role_policy_document, *args, **kwargs):
    if len(role_name) > MAX_ROLE_NAME or not re.fullmatch(r"[\w+=,.@-]+", role_name, re.ASCII):
        raise ValidationError(f"The specified value for roleName is invalid: {role_name}")
    check_trust(self, assume_role_policy_document)
    return original(self, role_name, assume_role_policy_document, *args, **kwargs)


@wraps(IAMBackend, "update_assume_role_policy")
def update_assume_role_policy(original, self, role_name, policy_document):
    check_trust(self, policy_document)
    return original(self, role_name, policy_document)


@wraps(IAMBackend, "put_role_policy")
def put_role_policy(original, self, role_name, policy_name, policy_json):
    policies = {**self.get_role(role_name).policies, policy_name: policy_json}
    if sum(map(size, policies.values())) > MAX_INLINE_POLICIES:
        raise LimitExceededException(f"Maximum policy size of {MAX_INLINE_POLICIES} bytes exceeded for role {role_name}")
    return original(self, role_name, policy_name, policy_json)


@wraps(IAMBackend, "create_policy")
def create_policy(original, self, description, path, policy_document, *args, **kwargs):
    if size(policy_document) > MAX_MANAGED_POLICY:
        raise LimitExceededException(f"Cannot exceed quota for PolicySize: {MAX_MANAGED_POLICY}")
    return original(self, description, path, policy_document, *args, **kwargs)


@wraps(IAMBackend, "create_open_id_connect_provider")
def create_open_id_connect_provider(original, self, url, thumbprint_list, client_id_list, tags):
    # Thumbprints are optional: IAM fetches one itself.
    return original(self, url, thumbprint_list or ["0" * 40], client_id_list, tags)
