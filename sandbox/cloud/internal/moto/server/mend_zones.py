"""Local Zones, which an account sees once it has opted in."""

from moto.ec2.exceptions import EC2ClientError
from moto.ec2.models import EC2Backend
from moto.ec2.models.availability_zones_and_regions import RegionsAndZonesBackend, Zone

from patching import wraps

# moto looks a new subnet's zone up in this table, which all accounts share. No region has this key.
LOCAL_ZONES = RegionsAndZonesBackend.zones["local"] = []


def opted_in(ec2):
    return ec2.__dict__.setdefault("local_zones", [])


def add_local_zone(ec2, name):
    city, number = name.split("-")[-2:]
    zone_id = ec2.describe_availability_zones()[0].zone_id.split("-")[0] + f"-{city}{number[:-1]}-az{ord(name[-1]) - ord('a') + 1}"
    zone = Zone(name=name, region_name=ec2.region_name, zone_id=zone_id, zone_type="local-zone")
    LOCAL_ZONES.append(zone)
    opted_in(ec2).append(zone)


def is_local(name):
    return any(zone.name == name for zone in LOCAL_ZONES)


@wraps(EC2Backend, "describe_availability_zones")
def describe_availability_zones(original, self, filters=None, zone_names=None, zone_ids=None):
    local = [
        zone
        for zone in opted_in(self)
        if not filters and zone.name in (zone_names or [zone.name]) and zone.zone_id in (zone_ids or [zone.zone_id])
    ]
    return original(self, filters, zone_names, zone_ids) + local


@wraps(EC2Backend, "describe_instance_type_offerings")
def describe_instance_type_offerings(original, self, location_type=None, filters=None):
    offerings = original(self, location_type, filters)
    first = [offering for offering in offerings if offering["Location"] == self.region_name + "a"]
    return offerings + [{**offering, "Location": zone.name} for zone in opted_in(self) for offering in first]


@wraps(EC2Backend, "create_subnet")
def create_subnet(original, self, *args, **kwargs):
    subnet = original(self, *args, **kwargs)
    if is_local(subnet.availability_zone) and not self.get_zone_by_name(subnet.availability_zone):
        self.delete_subnet(subnet.id)
        raise EC2ClientError("InvalidParameterValue", f"Value ({subnet.availability_zone}) for parameter availabilityZone is invalid.")
    return subnet


@wraps(EC2Backend, "create_nat_gateway")
def create_nat_gateway(original, self, subnet_id, *args, **kwargs):
    if is_local(self.get_subnet(subnet_id).availability_zone):
        raise EC2ClientError("NotAvailableInZone", "Nat Gateway is not available in this availability zone")
    return original(self, subnet_id, *args, **kwargs)
