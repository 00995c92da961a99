"""A small MCP client. A transport supplies `write`, and hands what it reads to `deliver`."""

from __future__ import annotations

import itertools
import json
import subprocess
import threading
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any, Self

from .reply import Reply
from .waiting import WAIT_SECONDS, until

Json = dict[str, Any]

_BEGUN = "cell-has-begun"
_ANNOUNCE = {
    "python": f"print('{_BEGUN}', flush=True)\n",
    "r": f"cat('{_BEGUN}\\n')\n",
}


class Client:
    def __init__(self) -> None:
        self.server: Json = {}
        self.notifications: list[Json] = []
        self.answers: dict[Any, deque[Json]] = defaultdict(deque)
        self.ended = ""
        self._ids = itertools.count(1)
        self._changed = threading.Condition()

    # Transport

    def write(self, message: Json) -> None:
        raise NotImplementedError

    def deliver(self, message: Json) -> None:
        with self._changed:
            if "method" in message:
                self.notifications.append(message)
            else:
                self.answers[message.get("id")].append(message)
            self._changed.notify_all()

    def read(self, stream: Iterable[bytes | str]) -> None:
        """Deliver a stream's messages, then note why it ended, so that no caller waits in vain."""
        reason = "the server closed its output"
        try:
            for data in stream:
                parsed = json.loads(data)
                for message in parsed if isinstance(parsed, list) else [parsed]:
                    self.deliver(message)
        except Exception as error:
            reason = f"unreadable output from the server: {error!r:.300}"
        with self._changed:
            self.ended = reason
            self._changed.notify_all()

    # JSON-RPC

    def start(self, method: str, params: Json | None = None) -> int:
        number = next(self._ids)
        self.write({"jsonrpc": "2.0", "id": number, "method": method, "params": params or {}})
        return number

    def wait(self, number: int | str | None, seconds: float = WAIT_SECONDS) -> Json:
        with self._changed:
            answers = self.answers[number]
            self._changed.wait_for(lambda: answers or self.ended, seconds)
            assert answers, self.ended or f"no answer to request {number} in {seconds} s"
            return answers.popleft()

    def request(self, method: str, params: Json | None = None) -> Json:
        return self.wait(self.start(method, params))

    def notify(self, method: str, params: Json | None = None) -> None:
        self.write({"jsonrpc": "2.0", "method": method, "params": params or {}})

    # MCP

    def initialize(self, version: str = "2025-11-25") -> Self:
        me = {"name": "tests", "version": "1"}
        hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": me}
        answer = self.request("initialize", hello)
        assert "result" in answer, answer
        self.server = answer["result"]
        self.notify("notifications/initialized")
        return self

    def cancel(self, number: int) -> None:
        self.notify("notifications/cancelled", {"requestId": number})

    def tools(self) -> dict[str, Json]:
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def call(self, tool: str, meta: Json | None = None, **arguments: Any) -> Reply:
        params = {"name": tool, "arguments": arguments, **({"_meta": meta} if meta else {})}
        return Reply(self.request("tools/call", params))

    # The send tool

    def send(self, meta: Json | None = None, **arguments: Any) -> Reply:
        return self.call("send", meta, **arguments)

    def start_send(self, **arguments: Any) -> int:
        return self.start("tools/call", {"name": "send", "arguments": arguments})

    def python(self, code: str, **arguments: Any) -> Reply:
        return self.send(python=code, **{"timeout_ms": WAIT_SECONDS * 900, **arguments})

    def r(self, code: str, **arguments: Any) -> Reply:
        return self.send(r=code, **{"timeout_ms": WAIT_SECONDS * 900, **arguments})

    def sql(self, code: str, **arguments: Any) -> Reply:
        return self.send(sql=code, **{"timeout_ms": WAIT_SECONDS * 900, **arguments})

    def poll_until(self, marker: str, seen: str = "", **arguments: Any) -> str:
        """Collect the running cell's output until it holds `marker`, and return all of it."""

        def shown() -> bool:
            nonlocal seen
            if marker not in seen:
                reply = self.send(timeout_ms=20, **arguments).ok()
                seen += "\n" + reply.text
                assert marker in seen or "[running" in reply.text, f"no {marker!r} in {seen!r}"
            return marker in seen

        until(shown, f"{marker!r} in the cell's output")
        return seen

    def begin(self, marker: str | None = None, **arguments: Any) -> str:
        """Submit a cell, and return its output so far once it has provably begun.

        The proof is `marker` in the output. Without one, a first line that prints one is added.
        No call is left waiting on the cell.
        """
        if marker is None:
            marker = _BEGUN
            language = next(name for name in _ANNOUNCE if name in arguments)
            arguments[language] = _ANNOUNCE[language] + arguments[language]
        first = self.send(timeout_ms=20, **arguments).ok()
        where = {key: arguments[key] for key in ("session", "meta") if key in arguments}
        return self.poll_until(marker, first.text, **where)

    # Questions about the sandbox

    def can(self, statement: str, **arguments: Any) -> bool:
        """Run one line of Python, and say whether the operating system let it."""
        cell = (
            f"import os, socket, urllib.request\ntry:\n    {statement}\n"
            "    print('outcome', 1)\nexcept OSError:\n    print('outcome', 0)"
        )
        return "outcome 1" in self.python(cell, **arguments).ok().has("outcome ").text

    def can_read(self, path: object, **arguments: Any) -> bool:
        return self.can(f"open({str(path)!r}).read()", **arguments)

    def can_write(self, path: object, **arguments: Any) -> bool:
        return self.can(f"open({str(path)!r}, 'w').close()", **arguments)


class StdioClient(Client):
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        super().__init__()
        self.process = process
        threading.Thread(target=self.read, args=(process.stdout,), daemon=True).start()

    def write(self, message: Json) -> None:
        self.write_line(json.dumps(message).encode())

    def write_line(self, line: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()
