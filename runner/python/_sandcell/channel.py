"""The control socket."""

import os
from _thread import RLock
from builtins import bytes, int, len  # noqa: UP029
from os import read, write

HEADER = 5


class Channel:
    def __init__(self, fd: int) -> None:
        self.fd = fd
        self.lock = RLock()
        self.cell = 0  # Counts the cells that have begun.
        self.in_cell = False  # The server takes frames only then.
        self.forked = False
        self._received = bytearray()

    def send(self, letter: bytes, payload: bytes = b"") -> None:
        frame = letter + len(payload).to_bytes(4, "little") + payload
        while frame:
            frame = frame[write(self.fd, frame) :]

    def receive(self) -> "tuple[bytes, bytes]":
        """Returns the next letter and payload, and exits once the server has gone."""
        data = self._received
        while len(data) < (end := HEADER + int.from_bytes(data[1:HEADER], "little")):
            more = read(self.fd, 65536)
            if not more:
                raise SystemExit
            data += more
        frame = bytes(data[:end])
        del data[:end]
        return frame[:1], frame[HEADER:]

    def unread(self) -> bytes:
        return bytes(self._received)

    def put_back(self, data: bytes) -> None:
        self._received[:0] = data

    def begin_cell(self) -> None:
        self.send(b"B")
        self.cell += 1
        self.in_cell = True

    def end_cell(self, status: bytes) -> None:
        with self.lock:
            self.in_cell = False
            self.send(b"D", status)

    def reconnect(self) -> None:
        """Starts afresh, now that `fd` is another socket."""
        os.set_blocking(self.fd, True)
        self.lock = RLock()
        self._received.clear()

    def disown(self) -> None:
        """Keeps a forked child from speaking for the worker."""
        self.forked, self.in_cell, self.lock = True, False, RLock()


# High, so that code which closes "all" descriptors one by one does not come this far.
channel = Channel(min(os.sysconf("SC_OPEN_MAX"), 4100) - 4)
