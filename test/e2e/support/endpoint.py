"""A running HTTP server, and the ways to talk to it."""

from __future__ import annotations

import re
import ssl
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from .client import Client
from .fetching import Body, Connections, Headers, Response
from .http_clients import HttpClient, SseClient, StatelessClient

TOKEN = "fake-token-for-tests-0123456789abcdef"
TRANSPORTS = ("http", "sse", "stateless")


@dataclass
class Endpoint:
    """Clients come without the handshake, and use `token` unless given another.

    `dataclasses.replace` gives the same server under another URL or token.
    """

    url: str
    process: subprocess.Popen[bytes]
    token: str | None
    owner: ExitStack
    tls: ssl.SSLContext | None = None  # Set it before talking to an https URL.

    @property
    def port(self) -> int:
        return urlsplit(self.url).port

    def bearer(self, token: str | None = None) -> dict[str, str]:
        token = token or self.token
        return {"Authorization": f"Bearer {token}"} if token else {}

    def fetch(
        self,
        path: str,
        body: Body = None,
        headers: Headers | None = None,
        method: str | None = None,
    ) -> Response:
        """One request, with the token unless `headers` replaces it or gives None for it."""
        headers = {**self.bearer(), **(headers or {})}
        return self._connections().start(self.url + path, body, headers, method).receive()

    def metric(self, name: str) -> int:
        """The value of `sandcell_NAME`, which has no labels."""
        found = re.search(rf"^sandcell_{name} (\d+)$", self.fetch("/metrics").text, re.MULTILINE)
        assert found, f"there is no metric {name}"
        return int(found[1])

    def http(self, token: str | None = None) -> HttpClient:
        return HttpClient(self.url, self.bearer(token), self._connections())

    def sse(self, token: str | None = None) -> SseClient:
        return SseClient(self.url, self.bearer(token), self._connections())

    def stateless(self, token: str | None = None, **meta: Any) -> StatelessClient:
        return StatelessClient(self.url, self.bearer(token), self._connections(), meta)

    def client(self, transport: str = "http", token: str | None = None) -> Client:
        """A client that is ready, and that keeps its variables between calls."""
        if transport == "stateless":
            return self.stateless(token, threadId=uuid4().hex)
        return {"http": self.http, "sse": self.sse}[transport](token).initialize()

    def _connections(self) -> Connections:
        connections = Connections(self.tls)
        self.owner.callback(connections.close)
        return connections
