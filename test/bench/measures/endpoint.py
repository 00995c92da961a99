"""The HTTP server with many live sessions, and with many that come and go."""

import http.client
import json
import os
import re
import secrets
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from .. import host
from ..report import Section, Target
from ..sampling import Sampler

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
def _serving() -> Iterator[Server]:
    log = host.scratch() / "endpoint.log"
    options = ["--transport", "http", "--port", "0", "-c", "server.max_sessions=256"]
    with log.open("wb") as stderr:
        process = subprocess.Popen(
            [str(host.SANDCELL), "serve", *options],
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


def _live_sessions(count: int) -> list[Target]:
    with _serving() as server:
        with closing(Agent(server)) as first:
            first.send(python="1")
        before = server.kilobytes()
        agents = []
        for number in range(count):
            agents.append(Agent(server))
            agents[-1].send(python=f"mine = {number}")

        def wrong_answers(number: int) -> int:
            return sum(agents[number].send(python="print(mine)") != str(number) for _ in range(5))

        with ThreadPoolExecutor(8) as threads:
            wrong = sum(threads.map(wrong_answers, range(count)))
        each = (server.kilobytes() - before) / count
    title = f"{count} live Python sessions"
    return [
        Target(title, "no failed call or crossed output", f"{wrong} of {count * 5:,}", wrong == 0),
        Target(title, "under 200 KB of server memory each", f"{each:.0f} KB", each < 200),
    ]


def _come_and_go(server: Server, count: int) -> None:
    for number in range(count):
        with closing(Agent(server)) as agent:
            answer = agent.send() if number % 50 else agent.send(python="6 * 7")
        if answer not in ("[idle]", "42"):
            raise RuntimeError(f"cycle {number} gave {answer}")


def _cycles(count: int) -> list[Target]:
    with _serving() as server:
        _come_and_go(server, count // 10)
        descriptors, memory = server.settled_descriptors(), server.kilobytes()
        _come_and_go(server, count)
        opened, grown = server.settled_descriptors() - descriptors, server.kilobytes() - memory
    title = f"{count:,} connect, call and disconnect cycles"
    return [
        Target(title, "no growth in descriptors", f"{opened:+}", opened <= 0),
        Target(title, "no growth in memory (under 100 KB)", f"{grown:+.0f} KB", grown < 100),
    ]


def measure(sampler: Sampler) -> Section:
    scale = 10 if sampler.quick else 1
    return Section([], [*_live_sessions(200 // scale), *_cycles(10_000 // scale)])
