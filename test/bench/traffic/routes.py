"""The ways in which the client reaches the origin."""

import json
import resource
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .. import host
from ..consoles.mcp import McpConsole
from .client import TUNNELS

_HERE = Path(__file__).parent


@contextmanager
def _running(
    command: Sequence[str], variables: Mapping[str, str] | None = None
) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        command,
        env={**host.environment(), **(variables or {})},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def origin() -> Iterator[int]:
    """Run the web server, and give its port."""
    with _running([host.PYTHON, "-I", str(_HERE / "origin.py")]) as process:
        assert process.stdout
        yield int(process.stdout.readline())


class Route(ExitStack, ABC):
    """Runs the client's jobs, one at a time. Its processes end with the `with` block."""

    def __init__(self, port: int) -> None:
        super().__init__()
        self._port = port

    @abstractmethod
    def open(self) -> None:
        """Start the proxy, if there is one."""

    @abstractmethod
    def _start(self, command: list[str]) -> str:
        """Start the client, and return its first line."""

    @abstractmethod
    def _finish(self) -> str:
        """Close the client's input, and return the rest of its output."""

    def begin(self, job: str) -> None:
        command = [host.PYTHON, "-I", str(_HERE / "client.py"), job, str(self._port)]
        if "under way" not in (first := self._start(command)):
            raise RuntimeError(f"the client failed: {(first + self._finish())[-250:]}")

    def end(self) -> float:
        output = self._finish()
        try:
            return float(output)
        except ValueError:
            raise RuntimeError(f"the client failed: {output[-250:]}") from None

    def run(self, job: str) -> float:
        self.begin(job)
        return self.end()


class Direct(Route):
    def open(self) -> None:
        self._variables: dict[str, str] = {}

    def _start(self, command: list[str]) -> str:
        self._client = self.enter_context(_running(command, self._variables))
        assert self._client.stdout
        return self._client.stdout.readline()

    def _finish(self) -> str:
        assert self._client.stdin and self._client.stdout
        self._client.stdin.close()
        return self._client.stdout.read()


class Tinyproxy(Direct):
    def open(self) -> None:
        # It cannot be given port 0, or a socket.
        with socket.create_server(("127.0.0.1", 0)) as unused:
            address = unused.getsockname()
        settings = host.scratch() / "tinyproxy.conf"
        settings.write_text(
            f"Listen 127.0.0.1\nPort {address[1]}\nConnectPort {self._port}\n"
            f'MaxClients {2 * TUNNELS}\nTimeout 60\nLogLevel Critical\nLogFile "/dev/null"\n'
        )
        self.process = self.enter_context(_running(["tinyproxy", "-d", "-c", str(settings)]))
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.prlimit(self.process.pid, resource.RLIMIT_NOFILE, (most, most))
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(address) == 0:
                    self._variables = {"HTTP_PROXY": f"http://127.0.0.1:{address[1]}"}
                    return
            time.sleep(0.01)
        raise RuntimeError(f"tinyproxy ended early: {self.process.communicate()[0]}")


class Sandboxed(Route):
    """The client is a child of a cell in a named session. The default session stays free."""

    def open(self) -> None:
        network = json.dumps({"proxy": {"domains": {"allow": ["127.0.0.1"]}}})
        command = [str(host.SANDCELL), "serve", "-c", f"sandbox.network={network}"]
        self.console = self.enter_context(McpConsole(command, "send", "python"))
        self.process = self.console.process
        self.console.connect()
        self._cell("from subprocess import PIPE, STDOUT, Popen")

    def _cell(self, code: str) -> str:
        arguments = {"python": code, "session": "traffic"}
        result = self.console.request("tools/call", name="send", arguments=arguments)
        text = "".join(part["text"] for part in result["content"])
        if result.get("isError"):
            raise RuntimeError(text)
        return text

    def _start(self, command: list[str]) -> str:
        return self._cell(
            f"client = Popen({command!r}, stdin=PIPE, stdout=PIPE, stderr=STDOUT, text=True)\n"
            "print(client.stdout.readline())"
        )

    def _finish(self) -> str:
        return self._cell("client.stdin.close()\nwith client:\n    print(client.stdout.read())")
