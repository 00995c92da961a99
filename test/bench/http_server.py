"""sandcell's HTTP endpoint, and the least client that can use it."""

import http.client
import json
import os
import re
import secrets
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import host

TOKEN = secrets.token_hex(16)
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    def kilobytes(self) -> float:
        return host.megabytes(f"/proc/{self.pid}/status", "RssAnon") * 1000

    def settled_descriptors(self) -> int:
        """Sandboxes and sockets are closed a moment after their last answer."""
        time.sleep(1)
        return len(os.listdir(f"/proc/{self.pid}/fd"))


@contextmanager
def serving(*flags: str) -> Iterator[Server]:
    log = host.scratch() / "endpoint.log"
    options = ["--transport", "http", "--port", "0", "-c", "server.max_sessions=256"]
    with log.open("wb") as stderr:
        process = subprocess.Popen(
            [str(host.SANDCELL), "serve", *options, *flags],
            cwd=host.project(),
            env={**host.environment(), "SANDCELL_TOKEN": TOKEN},
            stderr=stderr,
        )
    try:
        while not (found := re.search(r"listening on \S+:(\d+)\s", log.read_text())):
            if process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.01)
        yield Server(process.pid, int(found[1]))
    finally:
        process.terminate()
        process.wait()


class Agent:
    def __init__(self, server: Server) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        self.headers = {
            "Authorization": f"Bearer {TOKEN}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }
        self.request("initialize", HELLO)

    def request(self, method: str, params: dict[str, Any]) -> Any:
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        self.connection.request("POST", "/mcp", body.encode(), self.headers)
        response = self.connection.getresponse()
        if session := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session
        # The answer is the last line with an object, in an event stream too.
        return json.loads(re.findall(rb"\{.*\}", response.read())[-1])["result"]

    def send(self, **arguments: str) -> str:
        result = self.request("tools/call", {"name": "send", "arguments": arguments})
        return str(result["content"][0]["text"])

    def close(self) -> None:
        self.connection.request("DELETE", "/mcp", headers=self.headers)
        self.connection.getresponse().read()
        self.connection.close()
