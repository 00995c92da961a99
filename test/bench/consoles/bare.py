"""An interpreter on its own: the floor for everything else."""

import subprocess
import time
from collections.abc import Sequence

from .. import host

BUBBLEWRAP = ("bwrap", "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc")


def time_bare(command: Sequence[str], expected: str) -> float:
    """Return the milliseconds until the output ends as expected. As for a console, exit is free."""
    directory, environment, ending = host.project(), host.environment(), f"{expected}\n".encode()
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        bufsize=0,
        cwd=directory,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        tail = b""
        while more := process.stdout.read(65536):
            tail = tail[-250:] + more
            if tail.endswith(ending):
                return (time.perf_counter() - start) * 1000
    raise RuntimeError(f"expected {expected!r}, got {tail[-250:].decode(errors='replace')!r}")
