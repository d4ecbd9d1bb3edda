"""Instance refresh, which moto lacks. A refresh is over as soon as it starts."""

import uuid

from moto.autoscaling.exceptions import AutoscalingClientError, ValidationError
from moto.autoscaling.models import FakeAutoScalingGroup
from moto.autoscaling.responses import AutoScalingResponse
from moto.core.responses import ActionResult
from moto.core.utils import utcnow

from mend_scaling import group_named, instance_types, template_version
from patching import adds

FakeAutoScalingGroup.refreshes = ()


def roll(group, skip_matching=False):
    """Replaces instances with ones from the group's present template."""

    def matches(instance):
        return instance.launched_from is template_version(group) and instance.instance_type in instance_types(group)

    old = [state for state in group.instance_states if not (skip_matching and matches(state.instance))]
    group.instance_states = [state for state in group.instance_states if state not in old]
    group.replace_autoscaling_group_instances(len(old), group.get_propagated_tags())
    if old:
        group.ec2_backend.terminate_instances([state.instance.id for state in old])


@adds(AutoScalingResponse)
def start_instance_refresh(self):
    group = group_named(self.autoscaling_backend, self._get_param("AutoScalingGroupName"))
    preferences = self._get_param("Preferences", {})
    low, high = preferences.get("MinHealthyPercentage", 90), preferences.get("MaxHealthyPercentage", 100)
    if not 0 <= low <= 100 <= high <= 200 or high - low > 100:
        raise ValidationError("The minimum and maximum healthy percentages must be 0-100, 100-200 and at most 100 apart")
    if desired := self._get_param("DesiredConfiguration"):
        group.mixed_instances_policy = desired.get("MixedInstancesPolicy")
        group._set_launch_configuration(None, desired.get("LaunchTemplate"), group.mixed_instances_policy)
    roll(group, preferences.get("SkipMatching", False))
    refresh = {
        "InstanceRefreshId": str(uuid.uuid4()),
        "AutoScalingGroupName": group.name,
        "Status": "Successful",
        "PercentageComplete": 100,
        "StartTime": utcnow(),
        "EndTime": utcnow(),
        "Preferences": preferences,
    }
    group.refreshes = (refresh, *group.refreshes)
    return ActionResult(refresh)


@adds(AutoScalingResponse)
def describe_instance_refreshes(self):
    group = group_named(self.autoscaling_backend, self._get_param("AutoScalingGroupName"))
    ids = self._get_param("InstanceRefreshIds")
    return ActionResult({"InstanceRefreshes": [r for r in group.refreshes if not ids or r["InstanceRefreshId"] in ids]})


@adds(AutoScalingResponse)
def cancel_instance_refresh(self):
    raise AutoscalingClientError("ActiveInstanceRefreshNotFound", "No in progress or pending Instance Refresh found")
