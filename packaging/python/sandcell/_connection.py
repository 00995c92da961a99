"""An MCP client on a thread and event loop of its own.

The SDK's client must be opened and closed by one task. Giving it its own lets any thread or loop
call it, whether or not a loop is running there, and lets it close when the interpreter exits.
"""

import asyncio
import atexit
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol, TypeVar

import anyio
from mcp import Client, MCPError

from ._arguments import as_json
from ._results import Result, Tool

T = TypeVar("T")

_CLOSED = "The connection to sandcell is closed."
_START_GRACE_SECONDS = 2


class ServerError(RuntimeError):
    """The server did not start, cannot be reached, has gone, or refused the request."""


class Server(Protocol):
    @property
    def log(self) -> str: ...

    def connect(self) -> AbstractAsyncContextManager[Client]: ...

    def explain(self, error: BaseException) -> str:
        """Word a failure for the user."""


class Connection:
    """Connects in the background. Cancelling a returned future cancels its request."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self._client: Client | None = None
        self._failure = _CLOSED
        self._requests: set[asyncio.Task[Any] | None] = set()
        self._settled = asyncio.Event()
        self._closing = asyncio.Event()
        self._accepting = True
        self._lock = threading.RLock()  # The garbage collector may call stop() at any point.
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(_log_unless_disconnected)
        self._thread = threading.Thread(target=self._run, name="sandcell", daemon=True)
        atexit.register(self.close)
        self._thread.start()

    def ready(self) -> Future[None]:
        return self._submit(lambda _: asyncio.sleep(0))

    def tools(self) -> Future[list[Tool]]:
        async def request(client: Client) -> list[Tool]:
            listed = (await client.list_tools()).tools
            return [Tool(tool.name, tool.description or "", tool.input_schema) for tool in listed]

        return self._submit(request)

    def call(self, name: str, arguments: Mapping[str, Any] | None) -> Future[Result]:
        checked = as_json(arguments)

        async def request(client: Client) -> Result:
            return Result.from_mcp(await client.call_tool(name, checked))

        return self._submit(request)

    def stop(self) -> None:
        """Begin to close, without waiting."""
        with self._lock:
            if self._accepting:
                self._accepting = False
                self._loop.call_soon_threadsafe(self._closing.set)

    def close(self) -> None:
        self.stop()
        self._thread.join()

    def _submit(self, request: Callable[[Client], Awaitable[T]]) -> Future[T]:
        with self._lock:
            if not self._accepting:
                raise ServerError(_CLOSED)
            if not self._thread.is_alive():
                raise ServerError("A connection does not survive a fork. Open one in this process.")
            return asyncio.run_coroutine_threadsafe(self._perform(request), self._loop)

    # The rest runs on the connection's thread.

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._live())
        atexit.unregister(self.close)

    async def _live(self) -> None:
        async with anyio.create_task_group() as group:
            group.start_soon(self._hold_client)
            await self._closing.wait()
            # The server would otherwise stay to answer them.
            requests = [task for task in self._requests if task and task.cancel()]
            await asyncio.gather(*requests, return_exceptions=True)
            # Cancelled halfway through starting a process, asyncio does not reap it.
            with anyio.move_on_after(_START_GRACE_SECONDS):
                await self._settled.wait()
            group.cancel_scope.cancel()

    async def _hold_client(self) -> None:
        try:
            async with self.server.connect() as self._client:
                self._settled.set()
                await anyio.sleep_forever()
        except Exception as error:
            self._failure = self.server.explain(_first_cause(error))
        finally:
            self._client = None
            self._settled.set()

    async def _perform(self, request: Callable[[Client], Awaitable[T]]) -> T:
        self._requests.add(task := asyncio.current_task())
        try:
            await self._settled.wait()
            if self._client is None:
                raise ServerError(self._failure)
            return await request(self._client)
        except MCPError as error:
            raise ServerError(self.server.explain(_first_cause(error))) from None
        except asyncio.CancelledError:
            if self._closing.is_set():
                raise ServerError(_CLOSED) from None
            raise
        finally:
            self._requests.discard(task)


def _log_unless_disconnected(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio would log a broken pipe later on, though a ServerError has already told of it."""
    if not isinstance(context.get("exception"), ConnectionError):
        loop.default_exception_handler(context)


def _first_cause(error: BaseException) -> BaseException:
    if isinstance(error, BaseExceptionGroup):
        return _first_cause(error.exceptions[0])
    return (error.__cause__ or error) if isinstance(error, MCPError) else error
