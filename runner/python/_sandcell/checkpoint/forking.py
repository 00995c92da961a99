"""The two forks, and the wait of the copy that they leave behind."""

from _signal import SIGKILL  # type: ignore[import-not-found]
from _socket import (
    AF_UNIX,
    CMSG_SPACE,
    MSG_CMSG_CLOEXEC,
    SHUT_WR,
    SOCK_SEQPACKET,
    socket,
    socketpair,
)
from posix import _exit, dup2, fork, getpid, kill, read, setpgid, waitpid, write

from .descriptors import Survey
from .threads import Rest

_WAKING_DESCRIPTORS = 5
_PATIENCE_SECONDS = 10  # For a child that is stuck in a C library's at-fork handler.


def receive_descriptors(line: int) -> "list[int]":
    """Waits for a packet. Returns nothing if the line has closed."""
    end = socket(AF_UNIX, SOCK_SEQPACKET, 0, line)
    try:
        end.settimeout(None)  # A cell may have set a default.
        _, attached, _, _ = end.recvmsg(256, CMSG_SPACE(4 * _WAKING_DESCRIPTORS), MSG_CMSG_CLOEXEC)
    finally:
        end.detach()
    return [fd for _, _, data in attached for fd in memoryview(data).cast("i")]


def fork_and_park(line: int, survey: Survey, rest: Rest) -> "list[int] | None":
    """Returns a woken copy's new descriptors, none in the worker, or None if a thread stirred."""
    ours, theirs = socketpair()
    try:
        ours.settimeout(_PATIENCE_SECONDS)
        theirs.settimeout(None)
        if not rest.is_unbroken():  # From here to the fork, nothing gives up the GIL.
            return None
        child = fork()
        if child == 0:
            try:
                ours.close()
                return _park(line, survey, theirs)
            except BaseException:
                _exit(1)
        theirs.close()
        _see_off(child, ours)
        return []
    finally:
        ours.close()
        theirs.close()


def _see_off(child: int, handshake: socket) -> None:
    try:
        handshake.recv(1)  # It has forked in turn, or failed.
    except BaseException:
        kill(child, SIGKILL)
        raise
    finally:
        try:
            waitpid(child, 0)
        except ChildProcessError:  # A cell has had SIGCHLD ignored.
            pass
    handshake.shutdown(SHUT_WR)  # The copy is an orphan now.
    handshake.recv(1)  # It has reported.


def _park(line: int, survey: Survey, handshake: socket) -> "list[int]":
    survey.release(keep=(line, handshake.fileno()))
    if fork():
        handshake.send(b".")
        _exit(0)
    setpgid(0, 0)
    for fd in range(3):
        dup2(line, fd)
    read(handshake.fileno(), 1)
    write(line, b"%d" % getpid())
    handshake.close()
    received = receive_descriptors(line)
    if len(received) != _WAKING_DESCRIPTORS:
        _exit(0)
    return received
