"""The blocking and the asynchronous face of one connection."""

import asyncio
import json
import queue
import sys
import weakref
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Self, TypeVar, Unpack

from ._arguments import SendArguments, for_send
from ._connection import Connection, Server
from ._local import LocalServer, StrPath
from ._remote import RemoteServer
from ._results import Result, Tool

T = TypeVar("T")

_INTERRUPT_WAIT_MS = 2000


class _BaseConsole:
    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        config: Mapping[str, Any] | None = None,
        args: Sequence[StrPath] = (),
        cwd: StrPath | None = None,
        env: Mapping[str, str] | None = None,
        binary: StrPath | None = None,
    ) -> None:
        """Connect to the server at `url`, or else start one.

        Args:
            token: For `url`. By default SANDCELL_TOKEN.
            config: Settings, in place of the global and the project's config file.
            args: Options for `sandcell serve`, such as `["-c", "sandbox.profile=workspace"]`.
            cwd: The launch directory.
            env: Variables for the server, on top of this process's.
            binary: By default this environment's `sandcell`, or else the one on PATH.
        """
        server: Server
        if url is not None:
            if args or any(option is not None for option in (config, cwd, env, binary)):
                raise ValueError("A server at a url has its own settings. Pass only token with it.")
            server = RemoteServer(url, token)
        elif token is not None:
            raise ValueError("A token is for a server at a url. Pass url too.")
        elif isinstance(args, str):
            raise TypeError('args is a list of words, such as ["-c", "sandbox.profile=workspace"].')
        else:
            this_python = ["--default-config", f"python={json.dumps(sys.executable)}"]
            server = LocalServer(binary, config, [*this_python, *args], cwd, env)
        self._connection = Connection(server)
        weakref.finalize(self, self._connection.stop)
        self._after_start()

    @property
    def log(self) -> str:
        """The end of what a local server has written to stderr."""
        return self._connection.server.log

    def _after_start(self) -> None:
        pass


class Console(_BaseConsole):
    """Live R, Python and SQL in a sandbox. Calls block, and work inside a running event loop."""

    def send(self, **arguments: Unpack[SendArguments]) -> Result:
        """Run a cell. Without `timeout_ms`, wait until it ends or asks for input.

        Ctrl-C interrupts the cell, and is then raised here.
        """
        request = for_send(arguments)
        try:
            return self.call_tool("send", request)
        except KeyboardInterrupt as interrupt:
            # Cancelling stops only a cell that the same request submitted.
            if not any(request.get(key) for key in ("python", "r", "sql", "requirements")):
                stop: SendArguments = {"control": "interrupt", "timeout_ms": _INTERRUPT_WAIT_MS}
                stop["session"] = arguments.get("session")
                interrupt.add_note(self.call_tool("send", for_send(stop)).text)
            raise

    def tools(self) -> list[Tool]:
        return _wait(self._connection.tools())

    def call_tool(self, name: str, arguments: Mapping[str, Any] | None = None) -> Result:
        """Call any of the server's tools, with the arguments as a model gave them."""
        return _wait(self._connection.call(name, arguments))

    def close(self) -> None:
        """End the connection. A local server and its sandboxes are gone when this returns."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _after_start(self) -> None:
        try:
            _wait(self._connection.ready())
        except BaseException:
            self.close()
            raise


class AsyncConsole(_BaseConsole):
    """`Console` for asyncio. A failure to start is raised by `async with`, or by any call."""

    async def send(self, **arguments: Unpack[SendArguments]) -> Result:
        """Run a cell. Without `timeout_ms`, wait until it ends or asks for input.

        Cancelling the call interrupts the cell that it submitted.
        """
        return await self.call_tool("send", for_send(arguments))

    async def tools(self) -> list[Tool]:
        return await asyncio.wrap_future(self._connection.tools())

    async def call_tool(self, name: str, arguments: Mapping[str, Any] | None = None) -> Result:
        """Call any of the server's tools, with the arguments as a model gave them."""
        return await asyncio.wrap_future(self._connection.call(name, arguments))

    async def close(self) -> None:
        """End the connection. A local server and its sandboxes are gone when this returns."""
        self._connection.stop()
        await asyncio.to_thread(self._connection.close)

    async def __aenter__(self) -> Self:
        try:
            await asyncio.wrap_future(self._connection.ready())
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _wait(future: Future[T]) -> T:
    try:
        # Unlike the future's own wait, this holds no lock that Ctrl-C could leave held.
        finished: queue.SimpleQueue[Future[T]] = queue.SimpleQueue()
        future.add_done_callback(finished.put)
        while True:
            with suppress(queue.Empty):  # A signal that reaches another thread does not wake us.
                return finished.get(timeout=0.1).result()
    finally:
        future.cancel()
