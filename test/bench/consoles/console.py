"""What the measures need of a contender."""

import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from .. import host


class Console(ExitStack, ABC):
    """A process that runs code. It starts on construction and ends with the `with` block."""

    def __init__(self, command: Sequence[str | Path]) -> None:
        super().__init__()
        self._log = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (we own it)
        self.process = subprocess.Popen(
            command,
            cwd=host.project(),
            env=host.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
        )
        self.callback(self._stop)

    @abstractmethod
    def connect(self) -> None:
        """Shake hands, as a client does before its first call."""

    @abstractmethod
    def run(self, code: str) -> str:
        """Return the code's output once it has ended."""

    def time(self, code: str, expected: str) -> float:
        """Return the milliseconds that `run` takes. A wrong answer does not count."""
        start = time.perf_counter()
        output = self.run(code)
        elapsed = time.perf_counter() - start
        if expected not in output:
            raise RuntimeError(f"expected {expected!r}, got {output[-200:]!r}")
        return elapsed * 1000

    def memory(self) -> float:
        """Return the megabytes of PSS of the process and all its descendants."""
        return host.pss_of_tree(self.process.pid)

    def ended(self) -> RuntimeError:
        self._log.seek(0)
        return RuntimeError(f"it ended early: {self._log.read()[-250:].decode(errors='replace')}")

    def _stop(self) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.communicate(timeout=2)
        self.process.kill()
        self.process.wait()
