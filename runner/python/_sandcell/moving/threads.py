"""The threads that native code started, and whether a fork can do without them."""

from __future__ import annotations

import contextlib
import ctypes
import os
import re
import sys
import time
from typing import NamedTuple

from .owners import AddressSpace

UNKNOWN = "a native library"

_DISPENSABLE = {"jemalloc_bg_thd", "polars-ooc-clea"}  # By name. They only tidy up.
# These start their pools again in a child. Arrow's named threads, such as those for S3, do not.
_SAFE_AT_REST = ("libarrow.", "pypocketfft.")
_OMP_PAUSE_SOFT = 1

# A pool spins for a moment after its work. CPU time, unlike the clock, is the same under load.
_SETTLING_TICKS = os.sysconf("SC_CLK_TCK") // 10
_SETTLING_SECONDS = 5

_owners: dict[tuple[int, str], str] = {}  # By a thread's id and start time.


class Thread(NamedTuple):
    task: int
    name: str
    is_asleep: bool
    cpu_ticks: int
    owner: str

    @property
    def file(self) -> str:
        return os.path.basename(self.owner)

    @property
    def library(self) -> str:
        found = re.match(r"(?:lib|_+)?([^\W_]+)", self.file)
        return found[1] if found else UNKNOWN


def has_threads(library: str) -> bool:
    return any(thread.library == library for thread in _native_threads())


def stop_openmp() -> None:
    """GCC's OpenMP has no fork handler, but starts a new pool if it has ended the old one."""
    for path in {thread.owner for thread in _native_threads() if thread.library == "gomp"}:
        with contextlib.suppress(OSError, AttributeError):
            ctypes.CDLL(path, os.RTLD_NOLOAD).omp_pause_resource_all(_OMP_PAUSE_SOFT)


def obstacle() -> str:
    """Names a library that needs its threads, or whose thread is in the middle of something."""
    deadline = time.monotonic() + _SETTLING_SECONDS
    inherited_name = _status(os.getpid())[0]
    ticks_before: dict[int, int] = {}
    while True:
        is_settled = True
        for thread in _native_threads():
            if thread.name in _DISPENSABLE or "openblas" in thread.file:  # It stops for a fork.
                continue
            if not thread.is_asleep:
                is_settled = False
                used = thread.cpu_ticks - ticks_before.setdefault(thread.task, thread.cpu_ticks)
                if used > _SETTLING_TICKS or time.monotonic() > deadline:
                    return thread.library
            elif not (thread.file.startswith(_SAFE_AT_REST) and thread.name == inherited_name):
                return thread.library
        if is_settled:
            return ""
        time.sleep(0.001)


def _native_threads() -> list[Thread]:
    global _owners
    threads, owners, space = [], {}, None
    for task in {int(task) for task in os.listdir("/proc/self/task")} - _python_threads():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
            name, (state, *fields) = _status(task)
            key, ticks = (task, fields[18]), int(fields[10]) + int(fields[11])
            if not (owner := _owners.get(key)):
                space = space or AddressSpace()
                owner = space.owner(task)
            owners[key] = owner
            threads.append(Thread(task, name, state == "S", ticks, owner))
    _owners = owners
    return threads


def _python_threads() -> set[int]:
    known = list(getattr(sys.modules.get("threading"), "_active", {}).values())
    return {os.getpid(), *(t.native_id for t in known if type(t).__name__ != "_DummyThread")}


def _status(task: int) -> tuple[str, list[str]]:
    with open(f"/proc/self/task/{task}/stat", errors="replace") as file:
        name, _, fields = file.read().partition("(")[2].rpartition(")")
    return name, fields.split()
