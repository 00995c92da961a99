"""The tools that get a fresh sandbox for each call, beside those of sandlock-mcp."""

import json
import time
from contextlib import ExitStack
from functools import cache, partial
from typing import NamedTuple

from .. import host
from ..consoles.mcp import McpConsole
from ..report import Section, Table, faster
from ..sampling import Sampler, Series

PEER = "sandlock-mcp"
SERVERS = {"sandcell": host.SANDCELL, PEER: host.SCRIPTS / PEER}
PAUSE_SECONDS = 0.1
CALLS = 1000
IN_FLIGHT = 4
PEER_SECONDS = 2


class Tool(NamedTuple):
    name: str
    argument: str
    code: str
    seconds: float  # The most that sandcell's sustained run may take.


TOOLS = [
    Tool("shell", "command", "echo $((6 * 7))", 15),
    Tool("python", "code", "print(6 * 7)", 27),
]


class Server(McpConsole):
    def __init__(self, name: str, tool: Tool) -> None:
        workspace = host.scratch() / f"{name}-workspace"
        workspace.mkdir(exist_ok=True)
        super().__init__([SERVERS[name], "--workspace", workspace], tool.name, tool.argument)
        self.tool = tool
        self.answered = 0

    def spaced_call(self) -> float:
        elapsed = self.time(self.tool.code, "42")
        # After the call, so that starting a spare sandbox is not charged to the other contender.
        time.sleep(PAUSE_SECONDS)
        return elapsed

    def rate(self, calls: int, seconds: float) -> float:
        """Return the calls a second, over `calls` of them or as many as start within `seconds`."""
        began, sent = time.perf_counter(), 0
        while True:
            in_time = time.perf_counter() - began < seconds
            if in_time and sent < min(calls, self.answered + IN_FLIGHT):
                sent += 1
                self._send(f"sustained-{sent}")
            elif self.answered < sent:
                self._receive()
            else:
                return sent / (time.perf_counter() - began)

    def _send(self, label: str) -> None:
        params = {"name": self.tool.name, "arguments": {self.tool.argument: self.tool.code}}
        self._write(id=label, method="tools/call", params=params)

    def _receive(self) -> None:
        assert self.process.stdout
        if not (line := self.process.stdout.readline()):
            raise self.ended()
        message = json.loads(line)
        if "id" in message:
            if (
                not message.get("result", {})
                .get("content", [{}])[0]
                .get("text", "")
                .startswith("42")
            ):
                raise RuntimeError(f"expected 42, got {message}")
            self.answered += 1


def _measure(sampler: Sampler, tool: Tool) -> tuple[dict[str, Series], dict[str, Series]]:
    answered = dict.fromkeys(SERVERS, 0)
    with ExitStack() as servers:

        @cache
        def server(name: str) -> Server:
            started = servers.enter_context(Server(name, tool))
            started.connect()
            return started

        def spaced(name: str) -> float:
            return server(name).spaced_call()

        def sustained(name: str) -> float:
            seconds = PEER_SECONDS if name == PEER else tool.seconds
            rate = server(name).rate(20 if sampler.quick else CALLS, seconds)
            answered[name] = server(name).answered
            return rate

        times = sampler.interleave({n: partial(spaced, n) for n in SERVERS}, rounds=5, warm_up=1)
        rates = sampler.interleave({n: partial(sustained, n) for n in SERVERS}, rounds=1)
    return times, {f"{name}, {answered[name]:,} calls": rates[name] for name in SERVERS}


def measure(sampler: Sampler) -> Section:
    tables, targets = [], []
    for tool in TOOLS:
        times, rates = _measure(sampler, tool)
        title = f"Per-call `{tool.name}`, spaced"
        tables.append(Table(title, "ms", times))
        tables.append(Table(f"Per-call `{tool.name}`, sustained", "calls/s", rates))
        targets.append(faster(title, times, PEER))
    return Section(tables, targets)
