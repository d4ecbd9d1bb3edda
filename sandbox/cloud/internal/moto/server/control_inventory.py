"""Lists everything in an account."""

from mend_network import security_groups
from patching import tags_of


def ec2_resources(ec2):
    return {
        "ec2:vpc": ec2.vpcs.values(),
        "ec2:subnet": [subnet for zone in ec2.subnets.values() for subnet in zone.values()],
        "ec2:route-table": [table for table in ec2.route_tables.values() if not table.main_association_id],
        "ec2:internet-gateway": ec2.internet_gateways.values(),
        "ec2:egress-only-internet-gateway": ec2.egress_only_internet_gateways.values(),
        "ec2:natgateway": [gateway for gateway in ec2.nat_gateways.values() if gateway.state != "deleted"],
        "ec2:elastic-ip": ec2.addresses,
        "ec2:vpc-endpoint": ec2.vpc_end_points.values(),
        "ec2:transit-gateway-attachment": [a for a in ec2.transit_gateway_attachments.values() if a.state != "deleted"],
        "ec2:vpc-flow-log": ec2.flow_logs.values(),
        "ec2:security-group": [group for group in security_groups(ec2) if group.name != "default"],
        "ec2:network-interface": ec2.enis.values(),
        "ec2:launch-template": ec2.launch_templates.values(),
        "ec2:instance": [instance for instance in ec2.all_instances() if instance.state != "terminated"],
        "ec2:volume": ec2.volumes.values(),
        "ec2:key-pair": ec2.key_pairs.values(),
    }


def pairs(tags, key="Key", value="Value"):
    return {tag[key]: tag.get(value, "") for tag in tags}


def inventory(scope):
    found = []

    def add(kind, id, tags=None, state=""):
        found.append({"Type": kind, "ID": id, "Tags": tags or {}, "State": state})

    for kind, resources in ec2_resources(scope.ec2).items():
        for resource in resources:
            add(kind, resource.id, tags_of(resource))
    for group in scope.autoscaling.autoscaling_groups.values():
        add("autoscaling:group", group.name, pairs(group.tags))
    iam = scope.iam
    for role in iam.roles.values():
        add("iam:role", role.arn, pairs(role.tags or []))
    for user in iam.users.values():
        add("iam:user", user.arn)
    for arn, policy in iam.managed_policies.items():
        if f":{scope.account}:" in arn:
            add("iam:policy", arn, pairs(policy.get_tags()))
    for profile in iam.instance_profiles.values():
        add("iam:instance-profile", profile.arn, pairs(profile.tags))
    for arn, provider in iam.open_id_providers.items():
        add("iam:oidc-provider", arn, pairs(provider.get_tags()))
    for key in scope.kms.keys.values():
        if any(alias.startswith("alias/aws/") for alias in key.aliases):
            continue
        add("kms:key", key.arn, pairs(scope.kms.list_resource_tags(key.id)["Tags"], "TagKey", "TagValue"), key.key_state)
        for alias in key.aliases:
            add("kms:alias", alias)
    for name in scope.logs.groups:
        add("logs:log-group", name, scope.logs.list_tags_log_group(name))
    for queue in scope.sqs.queues.values():
        add("sqs:queue", queue.name, queue.tags)
    for name, versions in scope.ssm._parameters.items():
        if versions:
            add("ssm:parameter", name)
    for bus in scope.events.event_buses.values():
        for rule in bus.rules.values():
            add("events:rule", rule.name, scope.events.tagger.get_tag_dict_for_resource(rule.arn))
    return found


EXPORTS = [inventory]
