"""What EKS and AWS itself make in an account."""

import copy

from moto.ec2.models.amis import Ami

from mend_network import security_groups
from mend_refresh import roll
from mend_scaling import security_group_ids


def add_image(scope, image, public):
    if image["ID"] not in scope.ec2.amis:
        added = Ami(
            scope.ec2,
            image["ID"],
            name=image["Name"],
            architecture=image["Architecture"],
            owner_id="602401143452" if public else None,
            owner_alias="amazon" if public else None,
            public=public,
            root_device_name="/dev/sda1" if image["OS"] == "windows" else "/dev/xvda",
            platform="windows" if image["OS"] == "windows" else None,
            root_device_type="ebs",
            virtualization_type="hvm",
            region_name=scope.region + "a",
        )
        added.software, added.ena_support = image, True
        scope.ec2.amis[added.id] = added


def create_cluster_security_group(scope, cluster, name, vpc):
    description = "EKS created security group applied to ENI that is attached to EKS Control Plane master nodes"
    tags = {"Name": name, f"kubernetes.io/cluster/{cluster}": "owned", "aws:eks:cluster-name": cluster}
    group = scope.ec2.create_security_group(name, description, vpc_id=vpc)
    for key, value in tags.items():
        scope.ec2.tags[group.id][key] = value
    scope.ec2.authorize_security_group_ingress(group.id, "-1", None, None, [], source_groups=[{"GroupId": group.id}])
    return group.id


def place_control_plane(scope, cluster, subnets, groups):
    """Moves the control plane's network interfaces to these subnets."""
    ec2, description = scope.ec2, f"Amazon EKS {cluster}"
    for interface in [i for i in ec2.enis.values() if i.description == description]:
        del ec2.enis[interface.id]
    for subnet in subnets or []:
        interface = ec2.create_network_interface(subnet, None, group_ids=groups, description=description)
        interface.status, interface.requester_managed = "in-use", True


def delete_cluster_security_group(scope, id):
    """Like EKS, leaves the group behind when something still uses it."""
    if any(group.id == id for group in security_groups(scope.ec2)):
        try:
            scope.ec2.delete_security_group(group_id=id)
        except Exception as error:
            print(f"leaving {id}: {error}")


def ensure_log_group(scope, name):
    if name not in scope.logs.groups:
        scope.logs.create_log_group(name, {})


def add_template_version(scope, group):
    """Makes EKS's own copy of the group's launch template, and returns how a group names it."""
    ec2, source = scope.ec2, group["Template"]
    data = copy.deepcopy(ec2.get_launch_template(source["ID"]).get_version(source["Version"]).data) if source else {}
    data["ImageId"] = group["ImageID"]
    if not security_group_ids(data):
        holder = data["NetworkInterfaces"][0] if data.get("NetworkInterfaces") else None
        (holder or data)["Groups" if holder else "SecurityGroupIds"] = [group["SecurityGroup"]]
    name = group["Name"][-36:]
    if f"eks-{name}" in ec2.launch_template_name_to_ids:
        version = ec2.get_launch_template_by_name(f"eks-{name}").create_version(data, "")
    else:
        tags = {key: value for key, value in group["Tags"].items() if key.startswith("eks:")}
        version = ec2.create_launch_template(f"eks-{name}", "", data, {"launch-template": tags}).latest_version()
    return {
        "LaunchTemplate": {
            "LaunchTemplateSpecification": {"LaunchTemplateId": version.template.id, "Version": str(version.number)},
            "Overrides": [{"InstanceType": name} for name in group["InstanceTypes"]],
        },
        "InstancesDistribution": {"OnDemandPercentageAboveBaseCapacity": 0 if group["Spot"] else 100},
    }


def create_managed_group(scope, group):
    policy = add_template_version(scope, group)
    try:
        created = scope.autoscaling.create_auto_scaling_group(
            name=group["Name"],
            availability_zones=[],
            desired_capacity=0,
            max_size=0,
            min_size=0,
            launch_config_name=None,
            launch_template={},
            mixed_instances_policy=policy,
            vpc_zone_identifier=",".join(group["Subnets"]),
            default_cooldown=None,
            health_check_period=15,
            health_check_type="EC2",
            load_balancers=[],
            target_group_arns=[],
            placement_group=None,
            termination_policies=["AllocationStrategy", "OldestLaunchTemplate", "OldestInstance"],
            tags=[{"Key": key, "Value": value, "PropagateAtLaunch": True} for key, value in group["Tags"].items()],
            capacity_rebalance=True,
        )
    except Exception:
        delete_managed_group(scope, group["Name"])
        raise
    created.role_arn = group["Role"]


def resize_group(scope, name, low, desired, high):
    group = scope.autoscaling.autoscaling_groups[name]
    group.min_size, group.max_size = low, high
    group.set_desired_capacity(desired)


def roll_managed_group(scope, group):
    live = scope.autoscaling.autoscaling_groups[group["Name"]]
    live.mixed_instances_policy = add_template_version(scope, group)
    live._set_launch_configuration(None, None, live.mixed_instances_policy)
    roll(live)


def delete_managed_group(scope, name):
    if name in scope.autoscaling.autoscaling_groups:
        scope.autoscaling.delete_auto_scaling_group(name)
    if f"eks-{name[-36:]}" in scope.ec2.launch_template_name_to_ids:
        scope.ec2.delete_launch_template(f"eks-{name[-36:]}", None)


EXPORTS = [
    add_image,
    create_cluster_security_group,
    create_managed_group,
    delete_cluster_security_group,
    delete_managed_group,
    ensure_log_group,
    place_control_plane,
    resize_group,
    roll_managed_group,
]
