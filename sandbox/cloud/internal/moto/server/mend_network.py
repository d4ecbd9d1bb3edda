"""VPC endpoints, and the dependencies that stop a network's parts from being deleted."""

import fnmatch
import functools
import zlib

from botocore.loaders import create_loader
from moto.core.responses import ActionResult
from moto.ec2.exceptions import DependencyViolationError, EC2ClientError
from moto.ec2.models import EC2Backend
from moto.ec2.models.subnets import Subnet
from moto.ec2.responses.subnets import Subnets
from moto.ec2.responses.transit_gateway_attachments import TransitGatewayAttachment
from moto.ec2.responses.vpcs import VPCs

from patching import adds, wraps

GATEWAY_SERVICES = {"s3", "dynamodb"}
# Endpoint services that are not the prefix of a public API's host name.
OTHER_SERVICES = {"ecr.api", "ecr.dkr", "eks-auth", "oidc-eks", "ssmmessages", "ec2messages", "guardduty-data"}
# In China these names start with "cn." and those do not; for the rest the sandbox takes either.
CHINA_PREFIXED = {"ec2", "ecr.api", "ecr.dkr", "sts", "autoscaling"}
CHINA_PLAIN = {"s3", "logs"}


@functools.cache
def endpoint_services(region):
    """Maps each endpoint service's full name to its short one."""
    public = create_loader().load_data("endpoints")["partitions"][0]["services"]
    names = {}
    for service in (set(public) | OTHER_SERVICES) - {"api.ecr"}:
        if not region.startswith("cn-") or service not in CHINA_PREFIXED:
            names[f"com.amazonaws.{region}.{service}"] = service
        if region.startswith("cn-") and service not in CHINA_PLAIN:
            names[f"cn.com.amazonaws.{region}.{service}"] = service
    return names


@adds(VPCs)
def describe_vpc_endpoint_services(self):
    services, filters = endpoint_services(self.region), self._filters_from_querystring()
    names = self._get_param("ServiceNames") or sorted(services)
    if unknown := set(names) - set(services):
        raise EC2ClientError("InvalidServiceName", f"The Vpc Endpoint Service '{min(unknown)}' does not exist")
    details = [
        {
            "ServiceName": name,
            "ServiceId": f"vpce-svc-{zlib.crc32((name + kind).encode()):017x}",
            "ServiceType": [{"ServiceType": kind}],
            "AvailabilityZones": [zone.name for zone in self.ec2_backend.describe_availability_zones()],
            "Owner": "amazon",
            "BaseEndpointDnsNames": [f"{services[name]}.{self.region}.vpce.amazonaws.com"],
        }
        for name in names
        for kind in (["Gateway", "Interface"] if services[name] in GATEWAY_SERVICES else ["Interface"])
        if any(fnmatch.fnmatchcase(name, pattern) for pattern in filters.get("service-name", ["*"]))
        and kind in filters.get("service-type", [kind])
    ]
    return ActionResult({"ServiceNames": sorted({d["ServiceName"] for d in details}), "ServiceDetails": details})


@wraps(VPCs, "create_vpc_endpoint")
def create_vpc_endpoint(original, self):
    ec2, name = self.ec2_backend, self._get_param("ServiceName")
    service = endpoint_services(self.region).get(name)
    if not service and ".vpce." not in name:
        raise EC2ClientError("InvalidServiceName", f"The Vpc Endpoint Service '{name}' does not exist")
    self.params.setdefault("VpcEndpointType", "Gateway")
    if self._get_param("VpcEndpointType") == "Gateway":
        if service not in GATEWAY_SERVICES:
            raise EC2ClientError("InvalidParameter", "Endpoint type (Gateway) does not match available service types")
        self.params["PrivateDnsEnabled"] = False
    zones = [ec2.get_subnet(subnet).availability_zone for subnet in self._get_param("SubnetIds", [])]
    if len(zones) != len(set(zones)):
        raise EC2ClientError("DuplicateSubnetsInSameZone", "Found another VPC endpoint subnet in the availability zone")
    if self._get_bool_param("PrivateDnsEnabled", if_none=True):
        vpc = ec2.get_vpc(self._get_param("VpcId"))
        if not (vpc.enable_dns_support and vpc.enable_dns_hostnames):
            raise EC2ClientError("InvalidParameter", "Enabling private DNS requires enableDnsSupport and enableDnsHostnames")
        if any(e.service_name == name and e.private_dns_enabled for e in live_endpoints(ec2, vpc.id)):
            raise EC2ClientError("InvalidParameter", f"private-dns-enabled cannot be set: conflicting DNS domain for {name}")
    return original(self)


def live_endpoints(ec2, vpc_id):
    return [e for e in ec2.vpc_end_points.values() if e.vpc_id == vpc_id and e.state != "deleted"]


@wraps(EC2Backend, "delete_vpc_endpoints")
def delete_vpc_endpoints(_, self, vpce_ids=None):
    for endpoint in filter(None, (self.vpc_end_points.pop(id, None) for id in vpce_ids or [])):
        for interface in endpoint.network_interface_ids:
            self.enis.pop(interface, None)
        for table in self.route_tables.values():
            table.routes = {k: r for k, r in table.routes.items() if getattr(r.gateway, "id", None) != endpoint.id}


@wraps(EC2Backend, "delete_nat_gateway")
def delete_nat_gateway(original, self, nat_gateway_id):
    gateway = original(self, nat_gateway_id)
    for address in self.addresses:
        if address.eni is gateway._eni:
            address.eni, address.association_id = None, None
    self.enis.pop(gateway._eni.id, None)
    return gateway


def refuse_if(dependent, resource_id):
    if dependent:
        raise DependencyViolationError(f"resource {resource_id} has a dependent object and cannot be deleted")


@wraps(EC2Backend, "delete_subnet")
def delete_subnet(original, self, subnet_id):
    refuse_if(any(interface.subnet.id == subnet_id for interface in self.enis.values()), subnet_id)
    return original(self, subnet_id)


def security_groups(ec2):
    return [group for groups in ec2.groups.values() for group in groups.values()]


@wraps(EC2Backend, "delete_security_group")
def delete_security_group(original, self, name=None, group_id=None):
    if group_id:
        attached = [group.id for interface in self.enis.values() for group in interface.group_set]
        attached += [id for endpoint in self.vpc_end_points.values() for id in endpoint.security_group_ids]
        named = [
            rule.source_group.get("GroupId")
            for group in security_groups(self)
            if group.id != group_id
            for rule in group.ingress_rules + group.egress_rules
        ]
        refuse_if(group_id in attached + named, group_id)
    return original(self, name, group_id)


@wraps(EC2Backend, "delete_vpc")
def delete_vpc(original, self, vpc_id):
    refuse_if(any(g.vpc_id == vpc_id and g.name != "default" for g in security_groups(self)), vpc_id)
    refuse_if(any(g.vpc and g.vpc.id == vpc_id for g in self.internet_gateways.values()), vpc_id)
    refuse_if(live_endpoints(self, vpc_id), vpc_id)
    return original(self, vpc_id)


@wraps(TransitGatewayAttachment, "create_transit_gateway_vpc_attachment")
def create_transit_gateway_vpc_attachment(original, self):
    # moto looks for the attachment's tags under the type of a route table.
    for specification in self._get_param("TagSpecifications", []):
        specification["ResourceType"] = "transit-gateway-route-table"
    return original(self)


@wraps(EC2Backend, "delete_transit_gateway_vpc_attachment")
def delete_transit_gateway_vpc_attachment(original, self, transit_gateway_attachment_id):
    # EC2 lists a deleted attachment for a while, and the provider waits to see that.
    attachment = original(self, transit_gateway_attachment_id)
    self.transit_gateway_attachments[attachment.id] = attachment
    return attachment


Subnet.enable_dns64 = False
Subnet.private_dns_name_options_on_launch = property(
    lambda self: {
        "HostnameType": "ip-name",
        "EnableResourceNameDnsARecord": False,
        "EnableResourceNameDnsAAAARecord": False,
        **self.__dict__.get("dns_options", {}),
    }
)


@wraps(Subnets, "modify_subnet_attribute")
def modify_subnet_attribute(original, self):
    subnet = self.ec2_backend.get_subnet(self._get_param("SubnetId"))
    subnet.enable_dns64 = self._get_param("EnableDns64.Value", subnet.enable_dns64)
    for option in ("EnableResourceNameDnsARecord", "EnableResourceNameDnsAAAARecord"):
        if (value := self._get_param(f"{option}OnLaunch.Value")) is not None:
            subnet.__dict__.setdefault("dns_options", {})[option] = value
    if hostname_type := self._get_param("PrivateDnsHostnameTypeOnLaunch"):
        subnet.__dict__.setdefault("dns_options", {})["HostnameType"] = hostname_type
    return original(self)


Subnet.ipv6_cidr_block_association_set = property(
    lambda self: [
        {
            "AssociationId": association["associationId"],
            "Ipv6CidrBlock": association["ipv6CidrBlock"],
            "Ipv6CidrBlockState": association["ipv6CidrBlockState"],
        }
        for association in self.ipv6_cidr_block_associations.values()
    ]
)


@wraps(Subnet, "get_filter_value")
def get_subnet_filter_value(original, self, name, *rest):
    if name == "ipv6-cidr-block-association.association-id":
        return list(self.ipv6_cidr_block_associations)
    return original(self, name, *rest)
