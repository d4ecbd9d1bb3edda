"""Things that a test's account holds before Keelson comes to it."""

import json

from mend_compute import offer_types
from mend_zones import add_local_zone


def open_account(scope):
    offer_types(scope.ec2)


def add_user(scope, name, path):
    return scope.iam.create_user(scope.region, name, path).arn


def add_role(scope, name, path, service, policies):
    iam = scope.iam
    trusted = {"Service": service} if service else {"AWS": f"arn:{iam.partition}:iam::{scope.account}:root"}
    trust = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": trusted, "Action": "sts:AssumeRole"}]}
    role = iam.create_role(name, json.dumps(trust), path, None, "", [], "3600")
    for policy in policies or []:
        iam.attach_role_policy(f"arn:{iam.partition}:iam::aws:policy/{policy}", name)
    return role.arn


def add_network(scope, zones):
    ec2 = scope.ec2
    vpc = ec2.create_vpc("10.0.0.0/16")
    vpc.enable_dns_hostnames = True
    gateway = ec2.create_internet_gateway()
    ec2.attach_internet_gateway(gateway.id, vpc.id)
    names = [zone.name for zone in ec2.describe_availability_zones()][:zones]

    def tier(scope_tag, ranges, **target):
        table = ec2.create_route_table(vpc.id)
        ec2.create_route(table.id, "0.0.0.0/0", **target)
        made = [ec2.create_subnet(vpc.id, ranges(i), availability_zone=zone, tags={}) for i, zone in enumerate(names)]
        for subnet in made:
            subnet.add_tags({"scope": scope_tag})
            subnet.map_public_ip_on_launch = scope_tag == "public"
            ec2.associate_route_table(table.id, subnet_id=subnet.id)
        return [subnet.id for subnet in made]

    public = tier("public", lambda i: f"10.0.{i}.0/24", gateway_id=gateway.id)
    nat = ec2.create_nat_gateway(public[0], ec2.allocate_address("vpc").allocation_id)
    private = tier("private", lambda i: f"10.0.{16 * (i + 1)}.0/20", nat_gateway_id=nat.id)
    return {"VPC": vpc.id, "Zones": names, "PublicSubnets": public, "PrivateSubnets": private}


def opt_in(scope, zone):
    add_local_zone(scope.ec2, zone)


EXPORTS = [add_network, add_role, add_user, open_account, opt_in]
