"""Debian's sshd, MUNGE and Slurm. ./dev unpacks them, since installing would enable services."""

import os
import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from .waiting import until

UNPACKED = Path(os.environ.get("SANDCELL_DEV_CACHE") or "/var/tmp/sandcell-dev") / "daemons"
IS_ROOT = os.geteuid() == 0


def unpacked(*patterns: str) -> Path:
    """The first of the files that this release of the packages has."""
    found = [path for pattern in patterns for path in UNPACKED.glob(pattern)]
    assert found, f"{UNPACKED / patterns[0]} is missing: run ./dev test test/e2e/cluster"
    return found[0]


def start_daemon(
    owner: ExitStack, command: Sequence[object], log: Path, is_ready: Callable[[], object]
) -> subprocess.Popen[bytes]:
    """It is killed when `owner` closes, or if this process dies first."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig=KILL", *map(str, command)],
            cwd="/",
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    owner.enter_context(process)
    owner.callback(process.kill)

    def started() -> object:
        assert process.poll() is None, f"{log.stem} ended: {log.read_text()}"
        return is_ready()

    until(started, f"{log.stem} to start")
    return process
