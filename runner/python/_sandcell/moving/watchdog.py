"""Runs steps that may hang or crash in a child process, and leaves out those that do.

Slow is not stuck: a step is given up only if it writes nothing, while it either sleeps or burns
CPU time. Waiting for a core or a disk counts as neither.
"""

from __future__ import annotations

import mmap
import os
import signal
import time
from collections.abc import Callable

_LOOK_SECONDS = 0.01
_MOST_LOOKS_ASLEEP = 50
_MOST_CPU_TICKS = 15 * os.sysconf("SC_CLK_TCK")

Begin = Callable[[int], None]


def run(work: Callable[[Begin, set[int]], None], directory: str) -> None:
    """Calls `work` until it gets through. It announces each step, and skips those in the set."""
    step = memoryview(mmap.mmap(-1, 8)).cast("q")
    given_up: set[int] = set()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    while True:
        step[0] = -1
        child = os.fork()
        if child == 0:
            try:
                work(lambda number: step.__setitem__(0, number), given_up)
                os._exit(0)
            finally:
                os._exit(1)
        if _succeeds(child, step, directory):
            return
        if step[0] < 0 or step[0] in given_up:
            raise ChildProcessError("failed outside any step")
        given_up.add(step[0])


def _succeeds(child: int, step: memoryview, directory: str) -> bool:
    current, written, asleep, ticks_before = -1, -1, 0, 0
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        time.sleep(_LOOK_SECONDS)
        is_asleep, ticks = _look_at(child)
        asleep += is_asleep
        if step[0] != current:
            current, written, asleep, ticks_before = step[0], -1, 0, ticks
        elif asleep > _MOST_LOOKS_ASLEEP or ticks - ticks_before > _MOST_CPU_TICKS:
            if written == (written := _size_of(directory)):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
                return False
            asleep, ticks_before = 0, ticks
    return ended[1] == 0


def _look_at(child: int) -> tuple[bool, int]:
    """Whether all its threads sleep, and the CPU time that it has used."""
    used = _status(f"/proc/{child}")
    try:
        states = {_status(task.path)[0] for task in os.scandir(f"/proc/{child}/task")}
    except OSError:  # One has just ended.
        states = set()
    return states == {"S"}, int(used[11]) + int(used[12])


def _status(process: str) -> list[str]:
    with open(f"{process}/stat", errors="replace") as file:
        return file.read().rpartition(")")[2].split()


def _size_of(directory: str) -> int:
    try:
        return sum(entry.stat().st_size for entry in os.scandir(directory))
    except FileNotFoundError:  # Removing a file is progress too.
        return time.monotonic_ns()
