"""What happens when an exception ends a cell."""

import os
import sys
import time
from _thread import start_new_thread
from builtins import Exception, ImportError, isinstance, type  # noqa: UP029

from . import console, streams
from .channel import channel
from .imports import Pristine

EXIT_GRACE_SECONDS = 1


def report(error: BaseException) -> None:
    """Shows the error as a prompt would. SystemExit passes through, and ends the worker."""
    streams.flush()
    if isinstance(error, SystemExit):
        _limit_wait_for_threads(error)
        raise error
    if channel.forked and isinstance(error, KeyboardInterrupt):
        return
    console.mend_streams()
    with Pristine():
        from . import tracebacks

        tracebacks.remove_our_frames(error)
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, error.__traceback__
    sys.__dict__["last_exc"] = error
    if not _pass_to_users_hook(error):
        with Pristine():
            tracebacks.write(error)
    if isinstance(error, ImportError):
        with Pristine():
            from . import missing
        missing.report(error)


def _pass_to_users_hook(error: BaseException) -> bool:
    try:
        if sys.excepthook in (console.initial_excepthook, sys.__excepthook__):
            return False
        sys.excepthook(type(error), error, error.__traceback__)
    except Exception:
        return False
    return True


def _limit_wait_for_threads(request: SystemExit) -> None:
    """Python waits for its threads before it exits, which would leave the cell running for ever."""
    threading = sys.modules.get("threading")
    if channel.forked or threading is None:
        return
    if sum(not thread.daemon for thread in threading.enumerate()) > 1:
        code = request.code
        start_new_thread(_exit_soon, (code if isinstance(code, int) else int(code is not None),))


def _exit_soon(status: int) -> None:
    time.sleep(EXIT_GRACE_SECONDS)
    os._exit(status)
