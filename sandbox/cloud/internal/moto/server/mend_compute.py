"""Launch templates, images and instance type offerings."""

import base64

from moto.core.responses import ActionResult
from moto.ec2 import utils
from moto.ec2.exceptions import EC2ClientError
from moto.ec2.models import EC2Backend, instance_types
from moto.ec2.models.launch_templates import LaunchTemplate
from moto.ec2.responses.amis import AmisResponse
from moto.ec2.responses.launch_templates import LaunchTemplates
from moto.ec2.utils import parse_user_data

from patching import wraps

MAX_USER_DATA = 16384

# moto copies the tags once, so later changes would never show.
LaunchTemplate.tags = property(lambda self: self.get_tags(), lambda self, _: None)


@wraps(utils, "is_filter_matching")
def is_filter_matching(original, resource, name, values):
    """EC2 matches any one of a filter's values. For tag keys, moto wants them all."""
    if name == "tag-key" and isinstance(values, list):
        return any(original(resource, name, [value]) for value in values)
    return original(resource, name, values)


@wraps(LaunchTemplate, "create_version")
def create_version(original, self, data, description):
    data = dict(data)
    if data.get("UserData"):
        data["UserData"] = parse_user_data(str(data["UserData"]))
        if len(base64.b64decode(str(data["UserData"]))) > MAX_USER_DATA:
            raise EC2ClientError("InvalidUserData.Malformed", f"User data is limited to {MAX_USER_DATA} bytes.")
    # moto mixes the template's own tags into those for what it launches.
    data["TagSpecifications"] = [s for s in data.get("TagSpecifications", []) if s["ResourceType"] != "launch-template"]
    for specification in data["TagSpecifications"]:
        if not specification.get("Tags"):
            raise EC2ClientError("InvalidParameterValue", "Tag specification must have at least one tag")
    return original(self, data, description)


@wraps(LaunchTemplates, "describe_launch_templates")
def describe_launch_templates(original, self):
    # moto cuts the list at 15 and gives no token for the rest.
    self.params.setdefault("MaxResults", 1000)
    return original(self)


@wraps(AmisResponse, "register_image")
def register_image(_, self):
    image = self.ec2_backend.register_image(self._get_param("Name"), self._get_param("Description"))
    image.architecture = self._get_param("Architecture", "i386")
    image.root_device_name = self._get_param("RootDeviceName", "/dev/sda1")
    image.root_device_type, image.ena_support = "ebs", self._get_param("EnaSupport", False)
    return ActionResult({"ImageId": image.id})


@wraps(EC2Backend, "copy_image")
def copy_image(original, self, *args, **kwargs):
    image = original(self, *args, **kwargs)
    source = self.amis.get(kwargs.get("source_image_id") or args[0])
    if source:
        for attribute in ("root_device_name", "root_device_type", "ena_support", "software"):
            setattr(image, attribute, getattr(source, attribute, None))
    return image


def offer_types(ec2):
    """Gives a region that moto has no offerings for, such as GovCloud's and China's, those of us-east-2."""
    offerings, region = instance_types.INSTANCE_TYPE_OFFERINGS, ec2.region_name
    if region in offerings["region"]:
        return
    zones = ec2.describe_availability_zones()
    locations = {
        "region": [region],
        "availability-zone": [zone.name for zone in zones],
        "availability-zone-id": [zone.zone_id for zone in zones],
    }
    types = [offering["InstanceType"] for offering in offerings["region"]["us-east-2"]]
    for kind, places in locations.items():
        offerings[kind][region] = [
            {"InstanceType": name, "Location": place, "LocationType": kind} for name in types for place in places
        ]
