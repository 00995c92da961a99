"""An MCP server on stdio, through the least client that can drive one."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .console import Console


class McpConsole(Console):
    def __init__(self, command: Sequence[str | Path], tool: str, argument: str) -> None:
        super().__init__(command)
        self._tool = tool
        self._argument = argument
        self._last_id = 0

    def connect(self) -> None:
        me = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=me)
        self._write(method="notifications/initialized")
        self.request("tools/list")

    def run(self, code: str) -> str:
        result = self.request("tools/call", name=self._tool, arguments={self._argument: code})
        return "".join(part.get("text", "") for part in result["content"])

    def request(self, method: str, **params: object) -> Any:
        assert self.process.stdout
        self._last_id += 1
        self._write(id=self._last_id, method=method, params=params)
        for message in map(json.loads, self.process.stdout):
            if "error" in message:
                raise RuntimeError(message["error"]["message"])
            if "result" in message:
                return message["result"]
        raise self.ended()

    def _write(self, **message: object) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()
