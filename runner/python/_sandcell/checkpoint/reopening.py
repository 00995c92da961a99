"""Gives a woken copy its descriptors back."""

import posix

from .. import streams
from ..channel import channel
from .descriptors import File, Survey, version

# The flags that describe an open file, as opposed to those that found or made it.
_LASTING = (
    posix.O_ACCMODE
    | posix.O_APPEND
    | posix.O_NONBLOCK
    | posix.O_SYNC
    | posix.O_DIRECT
    | posix.O_PATH
)


def reopen(survey: Survey, received: "list[int]") -> "dict[int, str]":
    """Returns what each descriptor that stays dead used to be."""
    stdin, output, _, control, line = received
    dead = posix.open("/dev/null", posix.O_PATH)
    for fd in range(3):  # The line, so far. A cell may have put anything there.
        posix.dup2(dead, fd)
    posix.dup2(control, channel.fd, inheritable=False)
    posix.dup2(line, streams.LINE, inheritable=False)
    for fd, which in survey.standard.items():
        posix.dup2(output if which else stdin, fd, survey.inheritable[fd])
    for fd in (dead, *received):
        posix.close(fd)
    for fd, target in survey.harmless.items():
        if fd < 3:
            _move(posix.open(target, posix.O_RDWR), fd, survey)
    lost = dict(survey.targets)
    for fd, file in survey.files.items():
        if file.duplicate_of is not None:
            if file.duplicate_of not in lost:
                posix.dup2(file.duplicate_of, fd, survey.inheritable[fd])
                del lost[fd]
        elif (opened := _open_again(file)) is not None:
            _move(opened, fd, survey)
            del lost[fd]
        posix.close(file.handle)
    return lost


def _open_again(file: File) -> "int | None":
    """Buffers and caches from before a change, or from under a lock, would corrupt the file."""
    try:
        if file.was_locked or version(posix.fstat(file.handle)) != file.version:
            return None
        fd = posix.open(f"/proc/self/fd/{file.handle}", file.flags & _LASTING)
    except OSError:
        return None
    try:
        if file.offset:
            posix.lseek(fd, file.offset, 0)
    except OSError:
        posix.close(fd)
        return None
    return fd


def _move(opened: int, fd: int, survey: Survey) -> None:
    posix.dup2(opened, fd, survey.inheritable[fd])
    posix.close(opened)
