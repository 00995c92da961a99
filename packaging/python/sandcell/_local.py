"""A server that runs as a child process, on stdio."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import weakref
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import IO, Any

from mcp import Client, StdioServerParameters, stdio_client

from ._connection import ServerError

StrPath = str | os.PathLike[str]

_LOG_BYTES = 16 << 10
_CONFIG_PLACE = re.compile(r"\S*sandcell-config-\w+\.json(:\d+)?")


def find_binary(given: StrPath | None) -> str:
    if given is not None:
        found = shutil.which(given)
        problem = f"{os.fspath(given)} is not an executable file."
    else:
        schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
        scripts = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
        found = shutil.which("sandcell", path=os.pathsep.join(scripts + os.get_exec_path()))
        problem = f"sandcell is neither in {scripts[0]} nor on PATH. Install it, or pass binary=."
    if found is None:
        raise ServerError(problem)
    return os.path.abspath(found)


class LocalServer:
    def __init__(
        self,
        binary: StrPath | None,
        config: Mapping[str, Any] | None,
        args: Sequence[StrPath] = (),
        cwd: StrPath | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self._binary = find_binary(binary)
        self._config = None if config is None else json.dumps(config, default=_plain)
        self._args = [os.fspath(arg) for arg in args]
        self._cwd = os.path.abspath(cwd or ".")
        self._env = {**os.environ, **(env or {})}
        self._stderr = tempfile.TemporaryFile("w+")
        weakref.finalize(self, self._stderr.close)

    @property
    def log(self) -> str:
        descriptor = self._stderr.fileno()
        start = max(0, os.fstat(descriptor).st_size - _LOG_BYTES)
        return _readable(os.pread(descriptor, _LOG_BYTES, start))

    def check(self) -> None:
        """Raise ValueError if the server would refuse its configuration."""
        with self._flags() as flags:
            command = [self._binary, "config", "resolve", *flags]
            run = subprocess.run(command, cwd=self._cwd, env=self._env, capture_output=True)
        if run.returncode != 0:
            raise ValueError(_readable(run.stderr))

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Client]:
        async with AsyncExitStack() as stack:
            with self._flags() as flags:
                process = StdioServerParameters(
                    command=self._binary, args=["serve", *flags], cwd=self._cwd, env=self._env
                )
                transport = stdio_client(process, errlog=self._stderr)
                client = Client(transport, mode="legacy", validate_tool_results=False)
                await stack.enter_async_context(client)
            yield client

    def explain(self, error: BaseException) -> str:
        log = self.log
        return f"sandcell failed: {error}" + (f"\nIts stderr:\n{log}" if log else "")

    @contextmanager
    def _flags(self) -> Iterator[list[str]]:
        """Settings may hold secrets and any user can read a command line, so they go in a file."""
        if self._config is None:
            yield self._args
            return
        with _private_file() as file:
            file.write(self._config)
            file.flush()
            yield ["--config-file", file.name, *self._args]


def _private_file() -> IO[str]:
    """Any sandbox can read /tmp and some can write it, but none can reach sandcell's own state."""
    base = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser("~/.local/state")
    directory = os.path.join(base, "sandcell")
    try:
        os.makedirs(directory, 0o700, exist_ok=True)
        return tempfile.NamedTemporaryFile(
            "w", prefix="sandcell-config-", suffix=".json", dir=directory
        )
    except OSError as error:
        raise ServerError(
            f"{directory} cannot be written ({error.strerror}). "
            "Set XDG_STATE_HOME to a place that can."
        ) from None


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"config cannot hold a {type(value).__name__}.")


def _readable(stderr: bytes) -> str:
    """Name the argument instead of the temporary file, which the user never saw."""
    return _CONFIG_PLACE.sub("config", stderr.decode(errors="replace")).strip()
