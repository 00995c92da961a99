"""Reads descriptor 0 for sys.stdin, and tells the server when that blocks."""

from __future__ import annotations

import contextlib
import fcntl
import os
import select
import sys
import termios
from _thread import get_ident
from collections.abc import Iterator

from . import console, requests, streams
from .channel import channel

# Up to this much input is taken a line at a time, as a terminal hands it over, so that the rest is
# still there for a child process or select(). That costs a system call a byte.
TYPED_BYTES = 4096
# An interrupt ends a wait at once, unless it came just before it or went to another thread.
_INTERRUPT_CHECK_SECONDS = 0.1

_readers: set[int] = set()
_announced_in = 0  # The cell whose `W` has had no `G` yet.
_was_read = False
_discarding = False


def read_into(buffer: memoryview) -> int:
    global _was_read
    if _discarding:
        return 0
    _readers.add(get_ident())
    try:
        data = _read(len(buffer))
    finally:
        _was_read = True
        _readers.discard(get_ident())
    buffer[: len(data)] = data
    return len(data)


def forget_readers() -> bool:
    """For a woken copy, which has lost its threads. Says whether one of them was reading."""
    had_readers = bool(_readers)
    _readers.clear()
    return had_readers


def _read(limit: int) -> bytes:
    if not select.select([0], [], [], 0)[0]:
        streams.flush()
        if channel.forked:
            return os.read(0, limit)  # The server finds a child by this system call.
        with _waiting():
            while not select.select([0], [], [], _INTERRUPT_CHECK_SECONDS)[0]:
                pass
    available = int.from_bytes(fcntl.ioctl(0, termios.FIONREAD, bytes(4)), sys.byteorder)
    if not 0 < available <= TYPED_BYTES:
        return os.read(0, limit)
    line = bytearray()
    for _ in range(min(available, limit)):
        line += os.read(0, 1)
        if line.endswith(b"\n"):
            break
    return bytes(line)


@contextlib.contextmanager
def _waiting() -> Iterator[None]:
    global _announced_in
    try:
        with requests.exclusive():
            if channel.in_cell and _announced_in != channel.cell:
                channel.send(b"W")
                _announced_in = channel.cell
        yield
    finally:
        with requests.exclusive():
            if channel.in_cell and _announced_in == channel.cell:
                channel.send(b"G")
                _announced_in = 0


def _discard_unread() -> None:
    """Input belongs to its cell: the server empties the pipe, and this empties our buffers."""
    global _was_read, _discarding
    if not _was_read or _readers:  # A thread that is still reading holds the buffer's lock.
        return
    _was_read, _discarding = False, True
    with contextlib.suppress(AttributeError, OSError, ValueError):
        if sys.__stdin__ is not None:
            sys.__stdin__.read()
    _discarding = False


console.cleanups.append(_discard_unread)
