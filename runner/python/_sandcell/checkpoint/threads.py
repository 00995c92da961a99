"""Python's other threads, which a fork leaves behind."""

import gc
import sys
from _thread import _local, get_ident, get_native_id
from posix import listdir
from time import clock_gettime_ns

from .descriptors import read_proc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threading import Thread
    from typing import Any


class Rest:
    """Watches the other Python threads from now on.

    One that is at work may hold a lock that the copy needs, or be inside BLAS, whose at-fork
    handler would then wait for ever.
    """

    def __init__(self) -> None:
        known = [thread and thread.native_id for thread in others()]
        self._tasks = {task for task in known if task}
        if len(self._tasks) < len(known):  # Any task may be the one that `threading` does not know.
            self._tasks = tasks() - {get_native_id()}
        self._count = len(known)
        try:
            self._clocks = self._read_clocks()
            self._all_slept = all(map(_is_asleep, self._tasks))
        except OSError:  # One has just ended.
            self._all_slept = False

    def is_unbroken(self) -> bool:
        """Keeps the GIL, so the answer holds until the caller gives that up."""
        try:
            return (
                self._all_slept
                and len(sys._current_frames()) == self._count + 1
                and self._read_clocks() == self._clocks
            )
        except OSError:
            return False

    def _read_clocks(self) -> "list[int]":
        # Linux's id for a task's CPU clock. pthread_getcpuclockid may crash if the thread is gone.
        return [clock_gettime_ns(~task << 3 | 6) for task in self._tasks]


def others() -> "list[Thread | None]":
    known = getattr(sys.modules.get("threading"), "_active", {})
    return [known.get(ident) for ident in sys._current_frames() if ident != get_ident()]


def tasks() -> "set[int]":
    return set(map(int, listdir("/proc/self/task")))


def local_values() -> "list[object]":
    """Holding these keeps a child from finalising the files and connections of its lost threads."""
    holders = gc.get_referents(*instances(_local))
    return [list(holder.values()) for holder in holders if type(holder) is dict]


def instances(*classes: type) -> "list[Any]":
    """Walks the whole heap, so it is for sessions that have something to find."""
    family = list(classes)
    for member in family:
        family += type.__subclasses__(member)
    # Unlike get_objects, get_referrers writes to no page. It cannot see a static type's instances.
    is_static = any(not each.__flags__ & 1 << 9 for each in classes)
    candidates = gc.get_objects() if is_static else gc.get_referrers(*family)
    return [each for each in candidates if issubclass(type(each), classes)]


def _is_asleep(task: int) -> bool:
    return read_proc(f"task/{task}/stat").rpartition(b") ")[2].startswith(b"S")
