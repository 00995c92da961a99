"""Shows a cell's lines in the traceback of a thread, which C code would look for in a file."""

from __future__ import annotations

import sys

from ..imports import Pristine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def adapt(threading: Any) -> None:
    threading.excepthook = _excepthook


def _excepthook(failure: Any) -> None:
    if failure.exc_type is SystemExit or sys.stderr is None:
        return
    with Pristine():
        from .. import tracebacks

        tracebacks.remove_our_frames(failure.exc_value)
        text = tracebacks.describe(failure.exc_value)
    sys.stderr.write(f"Exception in thread {getattr(failure.thread, 'name', '')}:\n{text}")
