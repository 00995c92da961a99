"""What one test works with: a throw-away home and project, and the servers that it starts."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, ClassVar

from .client import StdioClient
from .endpoint import TOKEN, Endpoint
from .waiting import WAIT_SECONDS, until

REPOSITORY = Path(__file__).resolve().parents[3]
BINARY = Path(os.environ.get("SANDCELL_BIN", REPOSITORY / "build/sandcell")).absolute()

_PASSED_ON = ("OPENBLAS_", "ASAN_", "UBSAN_", "LSAN_")
_LISTENING = re.compile(rb"listening on (https?://\S+:\d+)\D")
_SANITIZER_REPORT = re.compile(r"(ERROR|SUMMARY): \w+Sanitizer|:\d+:\d+: runtime error: ")


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(WAIT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
        raise AssertionError("the server ignored SIGTERM") from None
    finally:
        if process.stdin:
            with suppress(BrokenPipeError):
                process.stdin.close()


def _check_sanitizers(stderr: str) -> None:
    assert not _SANITIZER_REPORT.search(stderr), f"sanitizer report:\n{stderr}"


class Machine(ExitStack):
    """Leaving the `with` block stops the servers and removes the directories."""

    live: ClassVar[list[Machine]] = []

    def __init__(self) -> None:
        super().__init__()
        assert BINARY.is_file(), f"{BINARY} is missing: run ./dev build, or set SANDCELL_BIN"
        self.binary = BINARY
        # Not under /tmp, which some policies make writable.
        scratch = tempfile.TemporaryDirectory(
            prefix="sandcell-test-", dir="/var/tmp", ignore_cleanup_errors=True
        )
        self.root = Path(self.enter_context(scratch)).resolve()
        self.home = self.root / "home"
        self.project = self.root / "my project"
        self.outside = self.root / "outside"
        for directory in (self.home, self.project, self.outside):
            directory.mkdir()
        self.log = self.root / "stderr.log"
        self.log.touch()
        self.env = {
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "PATH": f"{sys.prefix}/bin:/usr/local/bin:/usr/bin:/bin",
            "VIRTUAL_ENV": sys.prefix,
            **{name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)},
        }
        Machine.live.append(self)
        self.callback(Machine.live.remove, self)
        self.callback(lambda: _check_sanitizers(self.log_text()))

    def log_text(self) -> str:
        return self.log.read_text(errors="replace")

    def file(self, path: str | Path, text: str = "text") -> Path:
        """Write a file; a relative path is in the project."""
        target = self.project / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
        return target

    def cli(
        self, *args: object, stdin: str = "", wrapper: Sequence[object] = ()
    ) -> subprocess.CompletedProcess[str]:
        """Run the binary to its end, after the command `wrapper`."""
        result = subprocess.run(
            [*map(str, wrapper), self.binary, *map(str, args)],
            cwd=self.project,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=WAIT_SECONDS,
            check=False,
        )
        _check_sanitizers(result.stderr)
        return result

    def spawn(
        self, *args: object, wrapper: Sequence[object] = (), **settings: Any
    ) -> subprocess.Popen[bytes]:
        """Start `serve`, after the command `wrapper`; each other keyword is a top-level setting."""
        flags = [part for k, v in settings.items() for part in ("-c", f"{k}={json.dumps(v)}")]
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                [*map(str, wrapper), self.binary, "serve", *map(str, args), *flags],
                cwd=self.project,
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        self.callback(_stop, process)
        return process

    def connect(self, *args: object, **settings: Any) -> StdioClient:
        """Start a server and a client, without the handshake."""
        return StdioClient(self.spawn(*args, **settings))

    def serve(self, *args: object, **settings: Any) -> StdioClient:
        return self.connect(*args, **settings).initialize()

    def listen(self, *args: object, token: str | None = TOKEN, **settings: Any) -> Endpoint:
        """Start the HTTP server on a free port.

        It is given `token` in SANDCELL_TOKEN, unless that is None or a flag says otherwise.
        """
        if "--token-file" in args or "--no-auth" in args:
            token = None
        earlier, plain = self.log.stat().st_size, self.env
        self.env = plain | ({"SANDCELL_TOKEN": token} if token else {})
        process = self.spawn("--transport", "http", "--port", 0, *args, **settings)
        self.env = plain

        def announced() -> re.Match[bytes] | None:
            assert process.poll() is None, f"the server ended: {self.log_text()}"
            return _LISTENING.search(self.log.read_bytes(), earlier)

        return Endpoint(
            until(announced, "the 'listening on' line")[1].decode(), process, token, self
        )
