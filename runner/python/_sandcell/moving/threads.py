"""Finds out which library started each native thread, and whether a fork can do without it."""

from __future__ import annotations

import bisect
import contextlib
import ctypes
import os
import re
import sys
import time
from typing import NamedTuple

# These start their threads again in a child. Arrow's named threads, such as those for S3, do not.
_FORK_AWARE = re.compile(r"libarrow\.|pypocketfft\.|.*openblas")
_DISPENSABLE = {"jemalloc_bg_thd", "polars-ooc-clea"}  # They only tidy up.
_RUNTIME = re.compile(r"(libc|libpthread|libstdc\+\+|libc\+\+|libgcc_s|ld)[.-]")
UNKNOWN = "a native library"

_OMP_PAUSE_SOFT = 1
_GET_ROBUST_LIST = {"x86_64": 274, "aarch64": 100}.get(os.uname().machine)
_ABOVE_ROBUST_LIST = 1280  # Within glibc's record of a thread, and past its start routine.
_DEEPEST_SEARCH = 256 << 10

# A pool spins for a moment after its work. CPU time, unlike the clock, is the same under load.
_SETTLING_CPU_SECONDS = 0.05
_SETTLING_SECONDS = 5

_libc = ctypes.CDLL(None)
_owners: dict[tuple[int, str], str] = {}  # By a thread's id and start time.


class Thread(NamedTuple):
    name: str
    is_asleep: bool
    owner: str  # The path of the library that started it, or "".

    @property
    def library(self) -> str:
        found = re.match(r"(?:lib|_+)?([^\W_]+)", os.path.basename(self.owner))
        return found[1] if found else UNKNOWN


def has_threads(library: str) -> bool:
    return any(thread.library == library for thread in _native_threads())


def stop_pools() -> None:
    """Both libraries start a new pool when they next need one."""
    for path in {thread.owner for thread in _native_threads()}:
        with contextlib.suppress(OSError, AttributeError):
            if os.path.basename(path).startswith("libgomp"):
                ctypes.CDLL(path, os.RTLD_NOLOAD).omp_pause_resource_all(_OMP_PAUSE_SOFT)
            elif "openblas" in os.path.basename(path):  # As its fork handler would, only sooner.
                ctypes.CDLL(path, os.RTLD_NOLOAD).blas_thread_shutdown_()


def obstacle() -> str:
    """Names a library that needs its threads, or whose thread is in the middle of something."""
    cpu_limit = time.process_time() - time.thread_time() + _SETTLING_CPU_SECONDS
    deadline = time.monotonic() + _SETTLING_SECONDS
    inherited_name = _status(os.getpid())[0]
    while True:
        threads = [thread for thread in _native_threads() if thread.name not in _DISPENSABLE]
        for thread in threads:
            if thread.is_asleep and not _is_safe(thread, inherited_name):
                return thread.library
        busy = [thread for thread in threads if not thread.is_asleep]
        if not busy:
            return ""
        if time.process_time() - time.thread_time() > cpu_limit or time.monotonic() > deadline:
            return busy[0].library
        time.sleep(0.001)


def _is_safe(thread: Thread, inherited_name: str) -> bool:
    is_aware = _FORK_AWARE.match(os.path.basename(thread.owner)) is not None
    return is_aware and thread.name == inherited_name


def _native_threads() -> list[Thread]:
    global _owners
    threads, owners = [], {}
    regions: list[_Region] = []
    for task in {int(task) for task in os.listdir("/proc/self/task")} - _python_threads():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
            name, fields = _status(task)
            key = task, fields[19]
            if not (owner := _owners.get(key)):
                regions = regions or _regions()
                owner = _owner(task, regions)
            owners[key] = owner
            threads.append(Thread(name, fields[0] == "S", owner))
    _owners = owners
    return threads


def _python_threads() -> set[int]:
    threading = sys.modules.get("threading")
    known = threading.enumerate() if hasattr(threading, "enumerate") else []  # type: ignore[union-attr]
    return {os.getpid(), *(t.native_id for t in known if type(t).__name__ != "_DummyThread")}


def _status(task: int) -> tuple[str, list[str]]:
    with open(f"/proc/self/task/{task}/stat", errors="replace") as file:
        name, _, fields = file.read().partition("(")[2].rpartition(")")
    return name, fields.split()


class _Region(NamedTuple):
    start: int
    end: int
    library: str  # Only for code, and not for that of the C and C++ runtimes.


def _regions() -> list[_Region]:
    regions = []
    with open("/proc/self/maps", errors="surrogateescape") as file:
        for line in file:
            span, access, *rest = line.rstrip("\n").split(None, 5)
            start, end = span.split("-")
            path = rest[3] if "x" in access and rest[3:] and rest[3].startswith("/") else ""
            is_runtime = path and _RUNTIME.match(os.path.basename(path))
            regions.append(_Region(int(start, 16), int(end, 16), "" if is_runtime else path))
    return regions


def _owner(task: int, regions: list[_Region]) -> str:
    """The library with the outermost code on the thread's stack.

    glibc keeps its record of a thread at the top of that stack, and the kernel knows the address
    of one field in it: the list of robust mutexes.
    """
    head, size = ctypes.c_size_t(), ctypes.c_size_t()
    if _GET_ROBUST_LIST:
        _libc.syscall(_GET_ROBUST_LIST, task, ctypes.byref(head), ctypes.byref(size))
    starts = [region.start for region in regions]

    def region_of(address: int) -> _Region | None:
        region = regions[bisect.bisect(starts, address) - 1]
        return region if region.start <= address < region.end else None

    if not (stack := region_of(head.value)):
        return ""
    top = min(head.value + _ABOVE_ROBUST_LIST, stack.end)
    for word in reversed(_read_words(max(top - _DEEPEST_SEARCH, stack.start), top)):
        if word and (region := region_of(word)) and region.library:
            return region.library
    return ""


def _read_words(start: int, end: int) -> memoryview:
    """Through the kernel, because the stack of a thread that ends may vanish."""
    data = b""
    with contextlib.suppress(OSError), open("/proc/self/mem", "rb", buffering=0) as memory:
        data = os.pread(memory.fileno(), end - start, start)
    return memoryview(data if len(data) == end - start else b"").cast("N")
