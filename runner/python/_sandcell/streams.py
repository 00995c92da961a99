"""Descriptors 0 to 4, and the Python streams on top of them."""

import io
import os
import sys
from builtins import getattr
from os import get_inheritable

from . import fork_hooks
from .channel import channel
from .imports import Pristine

NAMES = ("stdin", "stdout", "stderr")
# Copies of descriptors 0 and 1, with which to mend what a cell closes.
SPARE_INPUT, SPARE_OUTPUT = channel.fd + 1, channel.fd + 2
LINE = channel.fd + 3  # Brings descriptors for checkpoints.
_closerange = os.closerange


class RawInput(io.RawIOBase):
    name, mode = "<stdin>", "rb"

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if "_sandcell.stdin" not in sys.modules:
            with Pristine():
                __import__("_sandcell.stdin")
        return sys.modules["_sandcell.stdin"].read_into(buffer)  # type: ignore[no-any-return]


def open_stream(fd: int) -> io.TextIOWrapper:
    stream: io.TextIOWrapper
    if fd == 0:
        stream = io.TextIOWrapper(io.BufferedReader(RawInput()), "utf-8", "replace")
    else:
        # Line buffering, as at a terminal: a line costs one system call, and is in the pipe
        # before C code, a child process or a crash can overtake it.
        raw = io.FileIO(fd, "w", closefd=False)
        raw.name = f"<{NAMES[fd]}>"
        stream = io.TextIOWrapper(
            io.BufferedWriter(raw), "utf-8", "backslashreplace", None, True, True
        )
    stream.mode = "w" if fd else "r"  # type: ignore[misc]
    return stream


def flush() -> None:
    for name in ("__stdout__", "stdout", "__stderr__", "stderr"):
        try:
            getattr(sys, name).flush()
        except Exception:  # A cell may have put anything there.
            pass


def are_intact() -> bool:
    try:
        get_inheritable(0), get_inheritable(1), get_inheritable(2)
        return not (sys.stdin.closed or sys.stdout.closed or sys.stderr.closed)
    except Exception:
        return False


def closerange(low: int, high: int, /) -> None:
    """Closes the descriptors from low up to high, except for the console's own."""
    for start, stop in ((low, min(high, channel.fd)), (max(low, LINE + 1), high)):
        if start < stop:
            _closerange(start, stop)


def _leave_to_parent() -> None:
    if not channel.forked:
        channel.disown()
        _closerange(channel.fd, LINE + 1)


def install() -> None:
    for fd, copy in ((3, channel.fd), (4, LINE), (0, SPARE_INPUT), (1, SPARE_OUTPUT)):
        os.dup2(fd, copy, inheritable=False)
    _closerange(3, 5)
    os.set_blocking(channel.fd, True)
    os.register_at_fork(
        before=fork_hooks.unless_copying(flush),
        after_in_child=fork_hooks.unless_copying(_leave_to_parent),
    )
    os.closerange = closerange
    for fd, name in enumerate(NAMES):
        vars(sys)[name] = vars(sys)[f"__{name}__"] = open_stream(fd)
