"""The worker's loop."""

import json
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any

from .calls import call, first_line, load, require
from .describing import describe
from .examples import calls_in, example
from .gradients import gradient
from .isolation import again, branch, set_alarm
from .outlines import outline, schemas, survey

_ACTIONS: list[Callable[..., dict[str, Any]]] = [
    *(load, require, call, describe, example, calls_in, gradient),
    *(survey, outline, schemas, branch, again),
]


def main() -> None:
    # Kernels may print or read, so the conversation moves off the standard streams.
    requests = os.fdopen(os.dup(0), encoding="ascii")
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    actions = {action.__name__: action for action in _ACTIONS}
    for line in requests:
        number, action, arguments, seconds = json.loads(line)
        set_alarm(seconds)
        try:
            reply = actions[action](**arguments)
        except Exception as error:
            reply = {"trouble": f"{type(error).__name__}: {first_line(error)}"}
        set_alarm(0)
        print(json.dumps([number, reply]), file=replies, flush=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)  # Also the process that this is a copy of.
