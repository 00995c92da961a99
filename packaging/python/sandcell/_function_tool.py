"""One Python function, as a custom tool of a server of its own.

A server's tools are fixed when it starts. With one each, adding a tool disturbs no running call.
"""

import asyncio
import base64
import sys
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from referencing import Registry

from ._arguments import as_json
from ._capabilities import Capabilities, environment, sandbox_setting
from ._connection import Connection, ServerError
from ._local import LocalServer
from ._packing import library_directories, pack
from ._results import Result, Text, Tool

_WORKER = str(Path(__file__).resolve().with_name("_worker.py"))
_BUILT_IN_NAMES = ("send", "shell", "python", "read_file", "write_file", "list_files")
_MAX_PROBLEM_LENGTH = 1000  # jsonschema quotes the whole value.


class FunctionTool:
    def __init__(
        self,
        definition: Tool,
        function: Callable[..., object],
        conversions: dict[str, object],
        capabilities: Capabilities,
        workspace: Path,
        binary: str,
    ) -> None:
        self.definition = definition
        self._validator = _validator(definition.input_schema)
        self._name = definition.name + ("_" if definition.name in _BUILT_IN_NAMES else "")
        libraries = library_directories()
        # These go to the worker's stdin, so they are in no file and on no command line.
        self._request = as_json(
            {
                "function": base64.b64encode(pack(function, conversions)).decode(),
                "env": environment(capabilities),
                "path": libraries,
            }
        )
        # No flags: the server takes a word for a file if the workspace has one of that name.
        tool = {
            "command": [sys.executable, _WORKER],
            "sandbox": sandbox_setting(capabilities, workspace, [_WORKER, *libraries]),
        }
        config = {
            "languages": ["python"],
            "python": sys.executable,
            "recording": {"enabled": False},
            "custom_tools": {self._name: tool},
        }
        self._server = LocalServer(binary, config, cwd=workspace)
        self._server.check()
        self.connection: Connection | None = None

    async def call(self, arguments: Mapping[str, Any] | None) -> Result:
        checked = as_json(arguments)
        if error := best_match(self._validator.iter_errors(checked)):
            place = error.json_path.removeprefix("$").removeprefix(".") or "arguments"
            problem = f"Invalid {place}: {error.message[:_MAX_PROBLEM_LENGTH]}"
            return Result((Text(problem),), is_error=True)
        if self.connection is None:
            self.connection = Connection(self._server)
            weakref.finalize(self, self.connection.stop)
        connection = self.connection
        try:
            request = {**self._request, "arguments": checked}
            return await asyncio.wrap_future(connection.call(self._name, request))
        except ServerError:
            connection.stop()
            if self.connection is connection:
                self.connection = None  # It held no state, so the next call can start another.
            raise


def _validator(schema: dict[str, Any]) -> Draft202012Validator:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"input_schema is not a JSON Schema: {error.message}") from None
    return Draft202012Validator(schema, registry=Registry())  # An empty one fetches no $ref.
