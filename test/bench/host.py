"""The machine, and the one environment that every contender gets."""

import atexit
import ctypes
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

_BUILT = Path(__file__).resolve().parents[2] / "build/sandcell"
SANDCELL = Path(os.environ.get("SANDCELL_BIN", _BUILT)).absolute()

# A real executable. The `python3` on PATH may be a shim that is slower than Python itself.
PYTHON = sys.executable
SCRIPTS = Path(PYTHON).parent


@cache
def scratch() -> Path:
    root = Path(tempfile.mkdtemp(prefix="sandcell-bench-", dir="/var/tmp"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    (root / "home").mkdir()
    (root / "project").mkdir()
    return root


def project() -> Path:
    return scratch() / "project"


def environment() -> dict[str, str]:
    return {
        "HOME": str(scratch() / "home"),
        "LANG": "C.UTF-8",
        "PATH": f"{SCRIPTS}:/usr/local/bin:/usr/bin:/bin",
        "VIRTUAL_ENV": sys.prefix,
        **{name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")},
    }


def proc_field(path: str, name: str) -> str:
    found = re.search(rf"^{name}\s*:\s*(.*)", Path(path).read_text(), re.MULTILINE)
    return found[1] if found else ""


def megabytes(path: str, name: str) -> float:
    """Read a `Name: 123 kB` line of a file in /proc."""
    return int(proc_field(path, name).removesuffix("kB") or 0) * 1024 / 1e6


def children(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def cpu_seconds(pid: int) -> float:
    """From the process's CPU clock, since /proc counts in ticks of 10 ms."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)


def pss_of_tree(pid: int) -> float:
    with suppress(FileNotFoundError, ProcessLookupError):
        return megabytes(f"/proc/{pid}/smaps_rollup", "Pss") + sum(map(pss_of_tree, children(pid)))
    return 0  # It ended meanwhile.


def _version(package: str) -> str:
    with suppress(metadata.PackageNotFoundError):
        return f"{package} {metadata.version(package)}"
    return f"no {package}"


def _r_versions() -> str:
    code = "cat('R', format(getRversion())); cat(', IRkernel', format(packageVersion('IRkernel')))"
    with suppress(FileNotFoundError):
        return subprocess.run(
            ["Rscript", "-e", code], env=environment(), capture_output=True, text=True, check=False
        ).stdout
    return "no R"


def describe() -> str:
    processor = proc_field("/proc/cpuinfo", "model name") or platform.machine()
    cores = len(os.sched_getaffinity(0))
    memory = megabytes("/proc/meminfo", "MemTotal") / 1000
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    peers = ", ".join(map(_version, ("ipykernel", "mcp-console", "posit-mcp-repl")))
    return (
        f"{processor}, {cores} cores, {memory:.0f} GB; {system}, Linux {platform.release()}.\n"
        f"Python {platform.python_version()}, {_r_versions()}, {peers}."
    )
