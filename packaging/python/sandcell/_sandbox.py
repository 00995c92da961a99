"""Python functions as tools, each call in a fresh sandbox."""

import asyncio
import inspect
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

from . import _signature
from ._capabilities import Capabilities
from ._connection import ServerError
from ._function_tool import FunctionTool
from ._local import StrPath, find_binary
from ._results import Result, Tool


class McpSandbox:
    """Tools that can read the workspace and do nothing else, unless given capabilities.

    The workspace is created if needed. Without one, a temporary one lasts until `close`.
    """

    def __init__(self, workspace: StrPath | None = None, *, binary: StrPath | None = None) -> None:
        self._binary = find_binary(binary)
        self._tools: dict[str, FunctionTool] = {}
        self._closed = False
        self._temporary = None
        if workspace is None:
            self._temporary = tempfile.TemporaryDirectory(prefix="sandcell-workspace-")
            workspace = self._temporary.name
        self.workspace = Path(workspace).expanduser().resolve()
        self.workspace.mkdir(parents=True, exist_ok=True)

    def add_tool(
        self,
        name: str,
        function: Callable[..., object],
        *,
        description: str | None = None,
        capabilities: Capabilities | None = None,
        input_schema: Mapping[str, Any] | None = None,
    ) -> None:
        """Add a top-level function as it is now, or replace the tool of that name.

        The description defaults to its docstring, and the schema to that of its type hints.
        """
        self._check_open()
        _signature.check_top_level(function)
        if description is None:
            description = inspect.getdoc(function) or ""
        if input_schema is None:
            schema, conversions = (
                _signature.input_schema(function),
                _signature.conversions(function),
            )
        else:
            schema, conversions = {"type": "object", **input_schema}, {}
        definition = Tool(name, description, schema)
        self._tools[name] = FunctionTool(
            definition, function, conversions, capabilities or {}, self.workspace, self._binary
        )

    def tools(self) -> list[Tool]:
        return [tool.definition for tool in self._tools.values()]

    async def call_tool(self, name: str, arguments: Mapping[str, Any] | None = None) -> Result:
        """Arguments that do not fit, an exception and a passed limit give an error result."""
        self._check_open()
        if name not in self._tools:
            known = ", ".join(self._tools) or "none"
            raise ValueError(f"There is no tool {name!r}. Added so far: {known}.")
        return await self._tools[name].call(arguments)

    async def close(self) -> None:
        """End the running calls, and remove a temporary workspace."""
        self._closed = True
        await asyncio.to_thread(self._release)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _release(self) -> None:
        for tool in self._tools.values():
            if connection := tool.connection:
                connection.close()
        if self._temporary:
            self._temporary.cleanup()

    def _check_open(self) -> None:
        if self._closed:
            raise ServerError("This McpSandbox is closed.")
