"""Finds the library that started a thread: the one with the outermost code on its stack.

glibc keeps its record of a thread at the top of that stack, and the kernel knows the address of one
field in it, the list of robust mutexes.
"""

from __future__ import annotations

import bisect
import contextlib
import ctypes
import os
import re

_RUNTIME = re.compile(r"(libc|libpthread|libstdc\+\+|libc\+\+|libgcc_s|ld)[.-]")
_GET_ROBUST_LIST = {"x86_64": 274, "aarch64": 100}.get(os.uname().machine)
_ABOVE_ROBUST_LIST = 1280  # Within the record, and past the thread's start routine.
_DEEPEST_SEARCH = 256 << 10

_libc = ctypes.CDLL(None)


class AddressSpace:
    def __init__(self) -> None:
        with open("/proc/self/maps", "rb") as file:
            self._lines = file.readlines()
        self._starts = [int(line[: line.index(b"-")], 16) for line in self._lines]

    def owner(self, task: int) -> str:
        """The library's path, or "" if there is no telling."""
        head, size = ctypes.c_size_t(), ctypes.c_size_t()
        if _GET_ROBUST_LIST:
            _libc.syscall(_GET_ROBUST_LIST, task, ctypes.byref(head), ctypes.byref(size))
        stack, _ = self._region(head.value)
        top = min(head.value + _ABOVE_ROBUST_LIST, stack.stop)
        for word in filter(None, reversed(_words(max(top - _DEEPEST_SEARCH, stack.start), top))):
            _, library = self._region(word)
            if library and not _RUNTIME.match(os.path.basename(library)):
                return library
        return ""

    def _region(self, address: int) -> tuple[range, str]:
        """The mapping that holds the address, and its file if it is code."""
        index = bisect.bisect(self._starts, address) - 1
        span, access, *rest = self._lines[index].rstrip(b"\n").split(None, 5)
        region = range(self._starts[index], int(span.partition(b"-")[2], 16))
        if address not in region:
            return range(0), ""
        return region, os.fsdecode(rest[-1]) if b"x" in access and rest[-1][:1] == b"/" else ""


def _words(start: int, end: int) -> memoryview:
    """Reads through the kernel, because the stack of a thread that ends may vanish."""
    data = b""
    with contextlib.suppress(OSError), open("/proc/self/mem", "rb", buffering=0) as memory:
        data = os.pread(memory.fileno(), end - start, start)
    return memoryview(data if len(data) == end - start else b"").cast("P")
