"""Auto Scaling: launching from the right template version, and size limits."""

import copy

from moto.autoscaling.exceptions import AutoscalingClientError, ValidationError
from moto.autoscaling.models import ASG_NAME_TAG, AutoScalingBackend, FakeAutoScalingGroup, InstanceState
from moto.autoscaling.responses import AutoScalingResponse
from moto.core.responses import ActionResult
from moto.ec2.models.instance_types import INSTANCE_TYPES
from moto.ec2.utils import convert_tag_spec
from moto.iam.models import iam_backends

from patching import adds, wraps

Group = FakeAutoScalingGroup
Group.role_arn = None
# Settings that moto forgets, by their name in the API.
SETTINGS = {
    "CapacityRebalance": "capacity_rebalance",
    "DefaultCooldown": "default_cooldown",
    "DefaultInstanceWarmup": "default_instance_warmup",
    "DesiredCapacityType": "desired_capacity_type",
    "InstanceMaintenancePolicy": "instance_maintenance_policy",
    "MaxInstanceLifetime": "max_instance_lifetime",
    "TerminationPolicies": "termination_policies",
}

single_template = Group.launch_template.fget
Group.launch_template = property(lambda self: None if self.mixed_instances_policy else single_template(self))
InstanceState.launch_template = property(
    lambda self: {
        "LaunchTemplateId": self.instance.launched_from.template.id,
        "LaunchTemplateName": self.instance.launched_from.template.name,
        "Version": str(self.instance.launched_from.number),
    }
)


def group_named(backend, name):
    if name not in backend.autoscaling_groups:
        raise ValidationError(f"AutoScalingGroup name not found - {name}")
    return backend.autoscaling_groups[name]


def template_version(group):
    return group.ec2_launch_template.get_version(group.launch_template_version)


def instance_types(group):
    overrides = (group.mixed_instances_policy or {}).get("LaunchTemplate", {}).get("Overrides", [])
    return [o["InstanceType"] for o in overrides if "InstanceType" in o] or [template_version(group).instance_type]


def security_group_ids(data):
    return data.get("SecurityGroupIds", []) + [id for n in data.get("NetworkInterfaces", []) for id in n.get("Groups", [])]


def instance_profile(group, data):
    wanted = data.get("IamInstanceProfile") or {}
    profiles = iam_backends[group.account_id][group.autoscaling_backend.partition].instance_profiles.values()
    return next((p for p in profiles if p.name == wanted.get("Name") or p.arn == wanted.get("Arn")), None)


def disks(data):
    """A disk with no size has that of the image's snapshot."""
    return [{**m, "Ebs": {"VolumeSize": 20, **m.get("Ebs", {})}} for m in data.get("BlockDeviceMappings", [])]


def check_template(group):
    """Makes the checks of the trial launch that AWS does when a group gets a template."""

    def refuse(reason):
        raise ValidationError(f"You must use a valid fully-formed launch template. {reason}")

    ec2, data = group.ec2_backend, template_version(group).data
    image = ec2.amis.get(data.get("ImageId"))
    if not image:
        refuse(f"The image id '[{data.get('ImageId')}]' does not exist")
    for name in instance_types(group):
        if name not in INSTANCE_TYPES:
            refuse(f"The instance type '{name}' is not valid")
        if image.architecture not in INSTANCE_TYPES[name]["ProcessorInfo"]["SupportedArchitectures"]:
            refuse(f"The architecture of instance type {name} does not match the architecture '{image.architecture}' of the AMI")
    if data.get("SecurityGroupIds") and data.get("NetworkInterfaces"):
        refuse("When a network interface is provided, the security groups must be a part of it.")
    for id in security_group_ids(data):
        if not ec2.get_security_group_from_id(id):
            refuse(f"The security group '{id}' does not exist")
    if data.get("KeyName") and data["KeyName"] not in ec2.key_pairs:
        refuse(f"The key pair '{data['KeyName']}' does not exist")
    if data.get("IamInstanceProfile") and not instance_profile(group, data):
        refuse(f"The instance profile {data['IamInstanceProfile']} does not exist")
    if group.mixed_instances_policy and data.get("InstanceMarketOptions"):
        refuse("A template that requests Spot Instances cannot be used with a mixed instances policy.")


@wraps(Group, "_set_launch_configuration")
def set_launch_configuration(original, self, launch_config_name, launch_template, mixed_instances_policy):
    original(self, launch_config_name, launch_template, mixed_instances_policy)
    if self.mixed_instances_policy:
        distribution = self.mixed_instances_policy.setdefault("InstancesDistribution", {})
        distribution.setdefault("OnDemandAllocationStrategy", "prioritized")
        distribution.setdefault("OnDemandBaseCapacity", 0)
        distribution.setdefault("OnDemandPercentageAboveBaseCapacity", 100)
        distribution.setdefault("SpotAllocationStrategy", "lowest-price")
    if launch_template or mixed_instances_policy:
        check_template(self)


@adds(Group)
def replace_autoscaling_group_instances(self, count, propagated_tags):
    version = template_version(self)
    data, tags = version.data, convert_tag_spec(version.data.get("TagSpecifications", []))
    profile = instance_profile(self, data)
    distribution = (self.mixed_instances_policy or {}).get("InstancesDistribution", {})
    spot = data.get("InstanceMarketOptions") or distribution.get("OnDemandPercentageAboveBaseCapacity") == 0
    for _ in range(count):
        used = [state.instance.subnet_id for state in self.instance_states]
        subnet = min(self.vpc_zone_identifier.split(","), key=used.count)
        instance = self.ec2_backend.run_instances(
            data["ImageId"],
            1,
            data.get("UserData"),
            [],
            instance_type=instance_types(self)[0],
            is_instance_type_default=True,
            region_name=self.region,
            lifecycle="spot" if spot else None,
            key_name=data.get("KeyName"),
            metadata_options=data.get("MetadataOptions", {}),
            security_group_ids=security_group_ids(data),
            subnet_id=subnet,
            associate_public_ip=next((n.get("AssociatePublicIpAddress") for n in data.get("NetworkInterfaces", [])), None),
            block_device_mappings=disks(data),
            tags={
                "instance": {**tags.get("instance", {}), **propagated_tags, ASG_NAME_TAG: self.name},
                "volume": tags.get("volume", {}),
            },
        ).instances[0]
        for interface in instance.nics.values():
            interface.delete_on_termination = True
            interface.add_tags(tags.get("network-interface", {}))
        instance.autoscaling_group, instance.launched_from = self, version
        instance.role_arn = self.role_arn or next((role.arn for role in (profile.roles if profile else [])), None)
        state = InstanceState(instance, protected_from_scale_in=self.new_instances_protected_from_scale_in)
        state.availability_zone = instance._placement.zone
        self.instance_states.append(state)


def check_sizes(low, desired, high):
    if low > high:
        raise ValidationError(f"Max bound, {high}, must be greater than or equal to min bound, {low}")
    if desired is not None and not low <= desired <= high:
        raise ValidationError(f"Desired capacity:{desired} must be between the specified min size:{low} and max size:{high}")


def keep_settings(response):
    group = response.autoscaling_backend.autoscaling_groups[response._get_param("AutoScalingGroupName")]
    for parameter, attribute in SETTINGS.items():
        if (value := response._get_param(parameter)) is not None:
            setattr(group, attribute, value)


@wraps(AutoScalingResponse, "create_auto_scaling_group")
def create_auto_scaling_group(original, self):
    if self._get_param("AutoScalingGroupName") in self.autoscaling_backend.autoscaling_groups:
        raise AutoscalingClientError("AlreadyExists", "AutoScalingGroup by this name already exists")
    check_sizes(*(self._get_int_param(name) for name in ("MinSize", "DesiredCapacity", "MaxSize")))
    result = original(self)
    keep_settings(self)
    return result


@wraps(AutoScalingResponse, "update_auto_scaling_group")
def update_auto_scaling_group(original, self):
    group = group_named(self.autoscaling_backend, self._get_param("AutoScalingGroupName"))
    low, high = self._get_param("MinSize", group.min_size), self._get_param("MaxSize", group.max_size)
    check_sizes(low, self._get_param("DesiredCapacity"), high)
    if not self._get_param("LaunchTemplate") and group.mixed_instances_policy:
        kept = copy.deepcopy(group.mixed_instances_policy)
        del kept["LaunchTemplate"]["LaunchTemplateSpecification"]["LaunchTemplateName"]
        self.params.setdefault("MixedInstancesPolicy", kept)
    result = original(self)
    keep_settings(self)
    return result


@wraps(AutoScalingResponse, "set_desired_capacity")
def set_desired_capacity(original, self):
    group = group_named(self.autoscaling_backend, self._get_param("AutoScalingGroupName"))
    check_sizes(group.min_size, self._get_int_param("DesiredCapacity"), group.max_size)
    return original(self)


@wraps(AutoScalingResponse, "delete_auto_scaling_group")
def delete_auto_scaling_group(original, self):
    group = group_named(self.autoscaling_backend, self._get_param("AutoScalingGroupName"))
    if group.instance_states and not self._get_bool_param("ForceDelete", False):
        raise AutoscalingClientError("ResourceInUse", "You cannot delete an AutoScalingGroup while there are instances")
    return original(self)


def on_known_groups(original, self, tags):
    for tag in tags:
        group_named(self, tag["ResourceId"])
    return original(self, tags)


wraps(AutoScalingBackend, "create_or_update_tags")(on_known_groups)
wraps(AutoScalingBackend, "delete_tags")(on_known_groups)


@adds(AutoScalingResponse)
def describe_traffic_sources(self):
    return ActionResult({"TrafficSources": []})
