"""What the sandbox's own services need to know of an account, and do in it."""

from moto.autoscaling.models import autoscaling_backends
from moto.ec2.models import ec2_backends
from moto.events.models import events_backends
from moto.iam.models import iam_backends
from moto.kms.models import kms_backends
from moto.logs.models import logs_backends
from moto.sqs.models import sqs_backends
from moto.ssm.models import ssm_backends
from moto.utilities.utils import get_partition

import control_changes
import control_facts
import control_fixtures
import control_inventory


class Scope:
    """One account's backends in one region, each made on first use."""

    REGIONAL = {
        "autoscaling": autoscaling_backends,
        "ec2": ec2_backends,
        "events": events_backends,
        "kms": kms_backends,
        "logs": logs_backends,
        "sqs": sqs_backends,
        "ssm": ssm_backends,
    }

    def __init__(self, account, region):
        self.account, self.region = account, region

    def __getattr__(self, service):
        if service == "iam":
            return iam_backends[self.account][get_partition(self.region)]
        return self.REGIONAL[service][self.account][self.region]


FUNCTIONS = {
    function.__name__: function
    for module in (control_changes, control_facts, control_fixtures, control_inventory)
    for function in module.EXPORTS
}
