"""Runs moto on loopback, mended where it differs from AWS, with a JSON API for the sandbox's front."""

import gc
import json
import logging
import sys
import threading
import traceback

from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

import control
import mend_compute  # noqa: F401
import mend_iam  # noqa: F401
import mend_network  # noqa: F401
import mend_refresh  # noqa: F401
import mend_scaling  # noqa: F401
import mend_zones  # noqa: F401

aws = DomainDispatcherApplication(create_backend_app)
# moto's backends are not safe for concurrent use.
one_at_a_time = threading.Lock()


def serve_control(request):
    call = json.loads(request.get_data())
    try:
        function = control.FUNCTIONS[request.path.removeprefix("/sandbox/")]
        result = function(control.Scope(call["Account"], call["Region"]), **(call["Arguments"] or {}))
        return Response(json.dumps(result, default=str))
    except Exception as error:
        traceback.print_exc()
        return Response(str(getattr(error, "message", None) or repr(error)), status=400)


def application(environ, start_response):
    with one_at_a_time:
        if environ["PATH_INFO"].startswith("/sandbox/"):
            return serve_control(Request(environ))(environ, start_response)
        try:
            return aws(environ, start_response)
        except Exception as error:
            # A 500 would make clients retry for minutes and hide the cause.
            traceback.print_exc()
            return Response(repr(error), status=400, headers={"X-Sandbox-Crash": "true"})(environ, start_response)


logging.getLogger("werkzeug").setLevel(logging.ERROR)
gc.freeze()
make_server("127.0.0.1", int(sys.argv[1]), application, threaded=True).serve_forever()
