"""Plain HTTP requests, and server-sent events."""

from __future__ import annotations

import json
import socket
import ssl
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPConnection, HTTPSConnection
from typing import Self
from urllib.parse import urlsplit

from .client import Json
from .waiting import WAIT_SECONDS

# None leaves out a header that would otherwise be sent.
Headers = Mapping[str, str | None]
Body = Json | list[Json] | bytes | None

_USUAL = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}


@dataclass
class Event:
    name: str = "message"
    data: str = ""
    id: str | None = None


def _events(lines: Iterable[bytes]) -> Iterator[Event]:
    fields: dict[str, list[str]] = {}
    for line in lines:
        if text := line.decode().rstrip("\r\n"):
            name, _, value = text.partition(":")
            fields.setdefault(name, []).append(value.removeprefix(" "))
            continue
        if "data" in fields:
            last = {name: values[-1] for name, values in fields.items()}
            yield Event(last.get("event", "message"), "\n".join(fields["data"]), last.get("id"))
        fields = {}


class Response:
    """One request on a connection of its own."""

    def __init__(self, connection: HTTPConnection) -> None:
        self._connection = connection
        self._socket = connection.sock

    def receive(self) -> Self:
        """Wait for the status and the headers."""
        self.stream = self._connection.getresponse()
        self.status = self.stream.status
        self.headers = self.stream.headers
        return self

    @cached_property
    def text(self) -> str:
        try:
            return self.stream.read().decode()
        finally:
            self.close()

    def json(self) -> Json:
        return json.loads(self.text)

    def events(self) -> Iterator[Event]:
        return _events(self.stream)

    def messages(self) -> Iterator[Json]:
        """The JSON-RPC messages of the body, be it JSON or a stream of events."""
        if "event-stream" in self.headers.get("Content-Type", ""):
            bodies = (event.data for event in self.events() if event.name == "message")
        else:
            bodies = iter([self.text])
        for parsed in map(json.loads, filter(None, bodies)):
            yield from parsed if isinstance(parsed, list) else [parsed]

    def hang_up(self) -> None:
        """End the connection. Another thread may be reading from it."""
        with suppress(OSError):
            socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def close(self) -> None:
        self.hang_up()
        if stream := getattr(self, "stream", None):
            with suppress(AttributeError):  # The reading thread closed it at the same moment.
                stream.close()
        self._socket.close()


class Connections:
    """Makes requests, and remembers them so that all can be ended."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.tls = tls
        self._open: list[Response] = []
        self._lock = threading.Lock()

    def start(
        self, url: str, body: Body = None, headers: Headers | None = None, method: str | None = None
    ) -> Response:
        """Send a request: a POST if it has a body. Call `receive` on the result."""
        parts = urlsplit(url)
        if parts.scheme == "https":
            connection = HTTPSConnection(parts.netloc, timeout=WAIT_SECONDS, context=self.tls)
        else:
            connection = HTTPConnection(parts.netloc, timeout=WAIT_SECONDS)
        connection.connect()
        response = Response(connection)
        with self._lock:
            self._open.append(response)
        connection.request(
            method or ("GET" if body is None else "POST"),
            parts.path + (f"?{parts.query}" if parts.query else ""),
            json.dumps(body).encode() if isinstance(body, dict | list) else body,
            {k: v for k, v in {**_USUAL, **(headers or {})}.items() if v is not None},
        )
        return response

    def close(self) -> None:
        with self._lock:
            responses, self._open = self._open, []
        for response in responses:
            response.close()
