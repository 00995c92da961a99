"""A server at a URL, over Streamable HTTP."""

import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

# The server's keep-alives hold a long call open.
_TIMEOUT = httpx2.Timeout(30, read=300)


class RemoteServer:
    log = ""  # It stays on the server's machine.

    def __init__(self, url: str, token: str | None) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
            raise ValueError("url must be like https://cells.example.org:8443, with no user name.")
        self._url = parts._replace(path=parts.path.rstrip("/") or "/mcp").geturl()
        token = (os.environ.get("SANDCELL_TOKEN", "") if token is None else token).strip()
        # The HTTP library's own complaint would quote the token.
        if not re.fullmatch(r"[!-~]*", token):
            raise ValueError("The token must be one word of ASCII, without its name.")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._unauthorized = False

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Client]:
        async with httpx2.AsyncClient(
            headers=self._headers, timeout=_TIMEOUT, event_hooks={"response": [self._note_status]}
        ) as http:
            transport = streamable_http_client(
                self._url,
                http_client=http,
                max_sse_event_size=None,  # One plot can pass the default.
                keep_open_on_network_error=True,
            )
            # Only the handshake gives a connection a session of its own, which ends with it.
            async with Client(transport, mode="legacy", validate_tool_results=False) as client:
                yield client

    def explain(self, error: BaseException) -> str:
        if self._unauthorized:
            return f"{self._url} needs a valid token. Pass token=, or set SANDCELL_TOKEN."
        return f"The request to {self._url} failed: {str(error) or type(error).__name__}"

    async def _note_status(self, response: httpx2.Response) -> None:
        self._unauthorized = response.status_code == httpx2.codes.UNAUTHORIZED
