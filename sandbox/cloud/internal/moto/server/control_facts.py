"""Read-only views of an account."""

import ipaddress

from moto.ec2.models.instance_types import INSTANCE_TYPES

from mend_network import endpoint_services, live_endpoints
from mend_scaling import security_group_ids
from patching import tags_of


def default_route(ec2, subnet):
    tables = [t for t in ec2.route_tables.values() if t.vpc_id == subnet.vpc_id]
    own = [t for t in tables if subnet.id in t.associations.values()]
    for table in own or [t for t in tables if t.main_association_id]:
        for route in table.routes.values():
            if route.destination_cidr_block != "0.0.0.0/0":
                continue
            if route.nat_gateway:
                return "nat" if route.nat_gateway.state == "available" else ""
            return "internet" if getattr(route.gateway, "id", "").startswith("igw-") else "other"
    return ""


def describe_subnet(ec2, subnet):
    vpc = ec2.get_vpc(subnet.vpc_id)
    services = endpoint_services(ec2.region_name)
    return {
        "ID": subnet.id,
        "VPC": vpc.id,
        "VPCRanges": [a["cidr_block"] for a in vpc.get_cidr_block_association_set()],
        "VPCHasDNS": bool(vpc.enable_dns_support and vpc.enable_dns_hostnames),
        "Zone": subnet.availability_zone,
        "ZoneID": subnet.availability_zone_id,
        "FreeAddresses": int(subnet.available_ip_address_count),
        "HasIPv6": bool(subnet.ipv6_cidr_block_associations),
        "AssignsIPv6": bool(subnet.assign_ipv6_address_on_creation),
        "DefaultRoute": default_route(ec2, subnet),
        "Endpoints": [services.get(e.service_name) for e in live_endpoints(ec2, vpc.id) if endpoint_serves(ec2, e, subnet)],
    }


def endpoint_serves(ec2, endpoint, subnet):
    if endpoint.vpc_endpoint_type == "Gateway":
        tables = [ec2.route_tables[id] for id in endpoint.route_table_ids if id in ec2.route_tables]
        return any(subnet.id in t.associations.values() or t.main_association_id for t in tables)
    # A rule that names a security group may or may not admit the caller, and gets the benefit of the doubt.
    rules = https_rules(ec2, endpoint.security_group_ids)
    return endpoint.private_dns_enabled and any(rule.source_group or covers(rule, subnet.cidr_block) for rule in rules)


def https_rules(ec2, group_ids):
    return [
        rule
        for group in filter(None, map(ec2.get_security_group_from_id, group_ids))
        for rule in group.ingress_rules
        if rule.ip_protocol == "-1" or rule.ip_protocol in ("tcp", "6") and int(rule.from_port) <= 443 <= int(rule.to_port)
    ]


def covers(rule, addresses):
    source = rule.ip_range.get("CidrIp")
    return bool(source) and ipaddress.ip_network(addresses).subnet_of(ipaddress.ip_network(source, strict=False))


def admits_https(scope, groups, address, source_groups):
    rules = https_rules(scope.ec2, groups)
    return any(rule.source_group.get("GroupId") in (source_groups or []) or covers(rule, address) for rule in rules)


def subnets(scope, ids):
    known = {id: subnet for zone in scope.ec2.subnets.values() for id, subnet in zone.items()}
    return [describe_subnet(scope.ec2, known[id]) for id in ids or [] if id in known]


def security_group_vpcs(scope, ids):
    return {group.id: group.vpc_id for group in filter(None, map(scope.ec2.get_security_group_from_id, ids or []))}


def principal(scope, arn):
    found = next((p for p in [*scope.iam.roles.values(), *scope.iam.users.values()] if p.arn == arn), None)
    if not found:
        return None
    attached = [v.document for p in found.managed_policies.values() for v in p.versions if v.is_default]
    return {
        "ARN": arn,
        "ID": found.id,
        "Trust": getattr(found, "assume_role_policy_document", ""),
        "MaxSession": int(getattr(found, "max_session_duration", None) or 3600),
        "Policies": attached + list(found.policies.values()),
    }


def key(scope, id):
    try:
        found = scope.kms.describe_key(scope.kms.any_id_to_key_id(id))
    except Exception:
        return None
    return {"ARN": found.arn, "State": found.key_state, "Spec": found.key_spec, "Policy": found.policy}


def describe_type(name):
    if name not in INSTANCE_TYPES:
        return None
    facts = INSTANCE_TYPES[name]
    network = facts["NetworkInfo"]
    return {
        "Name": name,
        "Architectures": facts["ProcessorInfo"]["SupportedArchitectures"],
        "CPUs": facts["VCpuInfo"]["DefaultVCpus"],
        "MemoryMiB": facts["MemoryInfo"]["SizeInMiB"],
        "MaxPods": network["MaximumNetworkInterfaces"] * (network["Ipv4AddressesPerInterface"] - 1) + 2,
    }


def instance_type(_, name):
    return describe_type(name)


def describe_version(ec2, version):
    data = version.data
    interfaces = data.get("NetworkInterfaces", [])
    image = ec2.amis.get(data.get("ImageId"))
    return {
        "ID": version.template.id,
        "Name": version.template.name,
        "Version": str(version.number),
        "ImageID": data.get("ImageId"),
        "Image": image and {"ID": image.id, "Architecture": image.architecture, **(getattr(image, "software", None) or {})},
        "InstanceType": data.get("InstanceType"),
        "UserData": str(data.get("UserData") or ""),
        "SecurityGroups": security_group_ids(data),
        "DiskKeys": [m["Ebs"]["KmsKeyId"] for m in data.get("BlockDeviceMappings", []) if m.get("Ebs", {}).get("KmsKeyId")],
        "Fields": [name for name, value in data.items() if value] + [name for n in interfaces for name in n if n[name]],
    }


def launch_template(scope, id, name, version):
    template = scope.ec2.launch_templates.get(id or scope.ec2.launch_template_name_to_ids.get(name))
    try:
        return template and describe_version(scope.ec2, template.get_version(version or "$Default"))
    except Exception:
        return None


def describe_instance(ec2, instance):
    return {
        "ID": instance.id,
        "Address": instance.private_ip_address,
        "Public": bool(instance.associate_public_ip),
        "Subnet": instance.subnet_id,
        "Zone": instance._placement.zone,
        "Role": instance.role_arn,
        "Tags": tags_of(instance),
        "Type": describe_type(instance.instance_type),
        "Template": describe_version(ec2, instance.launched_from),
    }


def scaling_groups(scope):
    return [
        {
            "Name": group.name,
            "Min": group.min_size,
            "Max": group.max_size,
            "Desired": group.desired_capacity,
            "Tags": {tag["Key"]: tag.get("Value", "") for tag in group.tags},
            "Refreshes": len(group.refreshes),
            "Instances": [describe_instance(scope.ec2, s.instance) for s in group.instance_states if s.instance.state == "running"],
        }
        for group in scope.autoscaling.autoscaling_groups.values()
    ]


EXPORTS = [admits_https, instance_type, key, launch_template, principal, scaling_groups, security_group_vpcs, subnets]
