"""The MCP client over each HTTP transport. `Endpoint` makes them."""

from __future__ import annotations

import threading
from typing import Self
from urllib.parse import urljoin

from .client import Client, Json
from .fetching import Connections, Response

# The `_meta` of a request in revision 2026-07-28, which has no handshake.
MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


class HttpClient(Client):
    """Streamable HTTP with a protocol session.

    Each request has its own connection, so two that are not waited for may arrive in either order.
    """

    def __init__(self, url: str, headers: dict[str, str], connections: Connections) -> None:
        super().__init__()
        self.url = f"{url}/mcp"
        self.headers = headers
        self.connections = connections
        self.in_flight: dict[int | str, Response] = {}

    def write(self, message: Json) -> None:
        response = self.connections.start(self.url, message, self.headers_for(message))
        if "id" in message:
            self.in_flight[message["id"]] = response
            threading.Thread(target=self._follow, args=(message["id"],), daemon=True).start()
        else:
            assert response.receive().status == 202, f"HTTP {response.status}: {response.text}"
            response.close()

    def headers_for(self, message: Json) -> dict[str, str]:
        return self.headers

    def drop(self, number: int) -> None:
        """End the connection of one request, without a word to the server."""
        self.in_flight[number].hang_up()

    def end_session(self) -> Response:
        return self.connections.start(self.url, None, self.headers, "DELETE").receive()

    def _follow(self, number: int | str) -> None:
        """Deliver what a request brings. Without an answer, that is an error whose code is None."""
        response, answered = self.in_flight[number], False
        try:
            outcome = f"HTTP {response.receive().status}"
            if session := response.headers.get("Mcp-Session-Id"):
                self.headers["Mcp-Session-Id"] = session
            for message in response.messages():
                if version := message.get("result", {}).get("protocolVersion"):
                    self.headers["MCP-Protocol-Version"] = version
                if "method" not in message and message.get("id") != number:
                    outcome += f" {message}"
                    continue
                answered |= "method" not in message
                self.deliver(message)
        except Exception as error:
            outcome = repr(error)
        response.close()
        if not answered:
            self.deliver(
                {"id": number, "error": {"code": None, "message": f"no answer: {outcome}"}}
            )


class StatelessClient(HttpClient):
    """Streamable HTTP in revision 2026-07-28. `meta` goes with every request."""

    def __init__(
        self, url: str, headers: dict[str, str], connections: Connections, meta: Json
    ) -> None:
        super().__init__(url, headers | {"MCP-Protocol-Version": "2026-07-28"}, connections)
        self.meta = MODERN | meta

    def start(self, method: str, params: Json | None = None) -> int:
        params = params or {}
        return super().start(method, params | {"_meta": self.meta | params.get("_meta", {})})

    def headers_for(self, message: Json) -> dict[str, str]:
        name = message.get("params", {}).get("name")
        return (
            self.headers | {"Mcp-Method": message["method"]} | ({"Mcp-Name": name} if name else {})
        )

    def initialize(self, version: str = "2026-07-28") -> Self:
        """There is no handshake; this only asks what the server is."""
        self.server = self.request("server/discover")["result"]
        return self

    def cancel(self, number: int) -> None:
        self.drop(number)


class SseClient(Client):
    """HTTP+SSE. `url` is where messages go; `connections.close()` drops the stream."""

    def __init__(self, url: str, headers: dict[str, str], connections: Connections) -> None:
        super().__init__()
        self.headers = headers
        self.connections = connections
        stream = connections.start(f"{url}/sse", None, headers).receive()
        assert stream.status == 200, f"HTTP {stream.status} from /sse: {stream.text}"
        events = stream.events()
        first = next(events)
        assert first.name == "endpoint", first
        self.url = urljoin(url, first.data)
        threading.Thread(target=self.read, args=((e.data for e in events),), daemon=True).start()

    def write(self, message: Json) -> None:
        response = self.connections.start(self.url, message, self.headers).receive()
        body = response.text
        assert response.status < 300, f"HTTP {response.status}: {body[:300]}"
