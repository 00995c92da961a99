"""Sockets that a sandbox makes and hands out, so that a test can talk as sandboxed code would."""

from __future__ import annotations

import re
import socket
import uuid
from dataclasses import dataclass
from email.message import Message
from http.client import parse_headers
from typing import Any

from .client import Client
from .machine import Machine
from .waiting import WAIT_SECONDS
from .web import read_body

_HAND_OUT_SOCKETS = """
import os, socket, threading
def _hand_out(door):
    with door, door.accept()[0] as test:
        while wanted := test.recv(2):
            with socket.socket(*wanted) as made:
                socket.send_fds(test, [b'.'], [made.fileno()])
_door = socket.create_server({name!r}, family=socket.AF_UNIX)
threading.Thread(target=_hand_out, args=(_door,), daemon=True).start()
print(*(f'{{name}}={{os.environ.get(name)}}' for name in ('HTTP_PROXY', 'ALL_PROXY')))
"""


@dataclass
class Response:
    status: int
    headers: Message
    body: bytes


class Wire:
    """One connection, in raw bytes."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.stream = connection.makefile("rb")

    def send(self, data: bytes | str) -> Wire:
        self.socket.sendall(data.encode("latin-1") if isinstance(data, str) else data)
        return self

    def read(self, count: int = -1) -> bytes:
        """Exactly `count` bytes, or all up to the end of the stream."""
        return self.stream.read(count)

    def head(self) -> Response:
        """A response without its body."""
        line = self.stream.readline()
        assert line.startswith(b"HTTP/1."), f"expected a response, not {line!r}"
        return Response(int(line.split()[1]), parse_headers(self.stream), b"")

    def response(self) -> Response:
        response = self.head()
        response.body = read_body(self.stream, response.headers)
        return response

    def request(self, method: str, url: str, *headers: str, body: bytes = b"") -> Response:
        """Send a well-formed request for an absolute URL, and read the answer."""
        length = [f"Content-Length: {len(body)}"] if body else []
        lines = [f"{method} {url} HTTP/1.1", f"Host: {url.split('/')[2]}", *headers, *length]
        self.send("\r\n".join([*lines, "", ""]).encode() + body)
        return self.head() if method == "HEAD" else self.response()

    def connect(self, address: str) -> Response:
        return self.send(f"CONNECT {address} HTTP/1.1\r\nHost: {address}\r\n\r\n").response()

    def has_ended(self) -> bool:
        """Wait for the next byte, and say whether the end came instead."""
        try:
            return not self.stream.read(1)
        except ConnectionResetError:
            return True

    def close(self) -> None:
        self.stream.close()
        self.socket.close()


class Inside:
    """The network of one session's sandbox. The project must be writable."""

    def __init__(self, machine: Machine, client: Client, **arguments: Any) -> None:
        self.machine, self.client = machine, client
        name = f"door-{uuid.uuid4().hex[:8]}"
        shown = client.python(_HAND_OUT_SOCKETS.format(name=name), **arguments).has("ALL_PROXY=")
        found = re.findall(r"(\w+)=\w+://([\d.]+):(\d+)", shown.text)
        self.proxies = {variable: (host, int(port)) for variable, host, port in found}
        self._door = machine.enter_context(socket.socket(socket.AF_UNIX))
        self._door.connect(str(machine.project / name))

    def socket(self, family: int = socket.AF_INET, kind: int = socket.SOCK_STREAM) -> socket.socket:
        self._door.sendall(bytes([family, kind]))
        _, descriptors, _, _ = socket.recv_fds(self._door, 1, 1)
        made = self.machine.enter_context(socket.socket(fileno=descriptors[0]))
        made.settimeout(WAIT_SECONDS)
        return made

    def dial(self, variable: str = "HTTP_PROXY") -> Wire:
        """Connect to the proxy that the variable names: `ALL_PROXY` for SOCKS."""
        connection = self.socket()
        connection.connect(self.proxies[variable])
        wire = Wire(connection)
        self.machine.callback(wire.close)
        return wire
