"""Paused copies of the worker. See "Checkpoints" in docs/worker-protocol.md.

Every session pays for what this file imports, once per copy. What only a woken copy needs is in
`waking`. System calls come from `posix`, since a cell may have patched `os` by now.
"""

import sys
from _signal import ITIMER_PROF, ITIMER_REAL, ITIMER_VIRTUAL, getitimer  # type: ignore[import-not-found]
from posix import _exit, close
from time import sleep

from .. import streams
from ..channel import channel
from . import descriptors, forking, threads
from .unnoticed import Unnoticed, has_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moving import Fork

# A thread that wakes now and then gets this many chances to be found at rest.
_ATTEMPTS = 5
_PAUSE_SECONDS = 0.002


class Record:
    """What a fork does not pass on, noted just before it."""

    def __init__(self, line: int) -> None:
        self.descriptors = descriptors.Survey(without=line)
        self.had_children = has_children()
        self.had_alarm = any(getitimer(t)[0] for t in (ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF))
        self.threads = threads.others()
        self.thread_locals = threads.local_values() if self.threads else []
        # Its hook escapes `fork_hooks` if a .pth file imported it.
        generator = getattr(sys.modules.get("random"), "_inst", None)
        self.random = generator and (generator, generator.getstate())
        self.libraries: Fork | None = None
        if len(threads.tasks()) > len(self.threads) + 1 or "duckdb" in sys.modules:
            from .. import moving

            self.libraries = moving.before_fork()


def take() -> None:
    """Serves `K`. Returns in the live worker, and again in the copy if that is woken."""
    woken = None
    try:
        with Unnoticed():
            woken = _copy()
    except Exception:  # Out of processes, memory or descriptors: there is no copy this time.
        pass
    finally:
        if woken is None:
            channel.send(b"A")
    if woken is not None:
        try:
            from . import waking

            waking.wake(*woken)
        except BaseException:
            _exit(1)


def _copy() -> "tuple[Record, list[int]] | None":
    [line] = forking.receive_descriptors(streams.LINE)
    try:
        streams.flush()
        for _ in range(_ATTEMPTS):
            rest = threads.Rest()
            if rest.is_unbroken():
                record = Record(line)
                received = None
                try:
                    received = forking.fork_and_park(line, record.descriptors, rest)
                finally:
                    if record.libraries and not received:
                        record.libraries.resume()
                if received is not None:
                    return (record, received) if received else None
            sleep(_PAUSE_SECONDS)
        return None
    finally:
        close(line)
