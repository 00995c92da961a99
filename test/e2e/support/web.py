"""Loopback servers that record what reaches them, and the settings that lead to them."""

from __future__ import annotations

import socket
import ssl
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler
from typing import BinaryIO

from .client import Json
from .waiting import WAIT_SECONDS


def proxied(
    allow: Iterable[str] = ("127.0.0.1",),
    deny: Iterable[str] = (),
    network: Json | None = None,
    **proxy: object,
) -> Json:
    """The `sandbox` setting for a network behind the proxy."""
    domains = {"allow": list(allow), "deny": list(deny)}
    return {"network": {"proxy": {"domains": domains, **proxy}, **(network or {})}}


class TcpServer(ExitStack):
    """Calls `serve` with each connection, in a thread of its own, and then closes it."""

    def __init__(
        self,
        serve: Callable[[socket.socket], object],
        host: str = "127.0.0.1",
        tls: ssl.SSLContext | None = None,
        unbound: socket.socket | None = None,  # To listen in another network namespace.
    ) -> None:
        super().__init__()
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._listener = self.enter_context(unbound or socket.socket(family))
        self._listener.bind((host, 0))
        self._listener.listen(1024)
        self._serve, self._tls = serve, tls
        self.host, self.port = host, self._listener.getsockname()[1]
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        self.connections = 0  # How many were ever accepted.
        self.open: set[socket.socket] = set()
        acceptor = threading.Thread(target=self._accept, daemon=True)
        acceptor.start()
        self.callback(acceptor.join)
        self.callback(self._listener.shutdown, socket.SHUT_RDWR)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                self.open.add(connection)
                self.connections += 1
                threading.Thread(target=self._run, args=(connection,), daemon=True).start()

    def _run(self, connection: socket.socket) -> None:
        with suppress(OSError), connection:
            connection.settimeout(WAIT_SECONDS)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            tls = self._tls
            with tls.wrap_socket(connection, server_side=True) if tls else connection as stream:
                self._serve(stream)
        self.open.discard(connection)


def read_body(stream: BinaryIO, headers: Message) -> bytes:
    if headers.get("Transfer-Encoding", "").lower() != "chunked":
        return stream.read(int(headers.get("Content-Length", 0)))
    body = bytearray()
    while line := stream.readline():
        if not (size := int(line.split(b";")[0], 16)):
            while stream.readline().strip():
                pass
            return bytes(body)
        body += stream.read(size)
        stream.readline()
    raise ConnectionError("the chunked body was cut short")


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes


class Handler(BaseHTTPRequestHandler):
    """What a route gets: `body`, `answer`, and all that the base class has."""

    protocol_version = "HTTP/1.1"
    server: Origin

    def answer(self, body: bytes = b"hello", status: int = 200, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content_Length": str(len(body)), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_GET(self) -> None:
        self.body = read_body(self.rfile, self.headers)
        self.server.seen.append(Request(self.command, self.path, self.headers, self.body))
        self.server.routes.get(self.path.partition("?")[0], self.server.fallback)(self)

    do_HEAD = do_OPTIONS = do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_: object) -> None:
        pass


class Origin(TcpServer):
    """An HTTP/1.1 server. It answers "hello" for a path that is not in `routes`."""

    def __init__(
        self,
        host: str = "127.0.0.1",
        tls: ssl.SSLContext | None = None,
        unbound: socket.socket | None = None,
    ) -> None:
        self.seen: list[Request] = []  # A request is here before it is answered.
        self.routes: dict[str, Callable[[Handler], object]] = {}
        self.fallback: Callable[[Handler], object] = Handler.answer
        super().__init__(lambda stream: Handler(stream, (host, 0), self), host, tls, unbound)
