"""A network of the test's own, with only a loopback interface, for programs that would call out."""

import fcntl
import os
import signal
import socket
import struct
import subprocess
import sys
from contextlib import ExitStack, suppress

_SIOCSIFFLAGS = 0x8914
_SIOCSIFADDR = 0x8916
_IFF_UP = 1


class NetworkNamespace(ExitStack):
    """The test stays outside, and reaches in through `socket()` and `enter`.

    `aliases` are further addresses of the interface.
    """

    def __init__(self, *aliases: str) -> None:
        super().__init__()
        is_root = os.geteuid() == 0
        unshare = [] if is_root else ["--user", "--map-current-user", "--keep-caps"]
        nsenter = [] if is_root else ["--user", "--preserve-credentials"]
        self._channel, theirs = socket.socketpair()
        with theirs:
            command = ["unshare", "--net", *unshare, sys.executable, "-I", __file__, *aliases]
            holder = self.enter_context(subprocess.Popen(command, stdin=theirs))
        self.enter_context(self._channel)
        self.socket().close()  # Waits until the namespace exists.
        self.callback(_kill_residents, holder.pid)
        # Put before a command to run it inside.
        self.enter = ["nsenter", f"--target={holder.pid}", "--net", *nsenter]

    def socket(self) -> socket.socket:
        """A new TCP socket that belongs to the namespace."""
        self._channel.sendall(b".")
        _, descriptors, _, _ = socket.recv_fds(self._channel, 1, 1)
        assert descriptors, "the network namespace could not be made"
        return socket.socket(fileno=descriptors[0])


def _kill_residents(holder: int) -> None:
    """Such as an srun that came in through ssh, and would wait for its cluster for ever."""
    network = os.readlink(f"/proc/{holder}/ns/net")
    assert network != os.readlink("/proc/self/ns/net")
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if int(pid) != holder and os.readlink(f"/proc/{pid}/ns/net") == network:
                os.kill(int(pid), signal.SIGKILL)


def _hold() -> None:
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
        for number, alias in enumerate(sys.argv[1:]):
            address = struct.pack("H2x4s16x", socket.AF_INET, socket.inet_aton(alias))
            fcntl.ioctl(any_socket, _SIOCSIFADDR, struct.pack("16s", b"lo:%d" % number) + address)
    channel = socket.socket(fileno=0)
    while channel.recv(1):
        with socket.socket() as made:
            socket.send_fds(channel, [b"."], [made.fileno()])


if __name__ == "__main__":
    _hold()
