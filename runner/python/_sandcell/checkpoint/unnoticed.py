"""Hides the making of a copy from the session's code, and that code from the copy."""

import gc
import sys
from _signal import (  # type: ignore[import-not-found]
    SIG_BLOCK,
    SIG_DFL,
    SIG_SETMASK,
    SIGCHLD,
    getsignal,
    pthread_sigmask,
    raise_signal,
    signal,
    sigtimedwait,
    valid_signals,
)
from _thread import get_ident
from posix import P_ALL, WEXITED, WNOHANG, WNOWAIT, getpid, waitid

from .. import fork_hooks

_SIGNALS = valid_signals()
_NO_FORK_WARNING = ("ignore", None, DeprecationWarning, None, 0)


class Unnoticed:
    """A block with no signal handler, tracer, garbage collection, at-fork hook or fork warning."""

    def __enter__(self) -> None:
        self._pid = getpid()
        self._mask = pthread_sigmask(SIG_BLOCK, _SIGNALS)
        self._on_child = getsignal(SIGCHLD)
        if callable(self._on_child):
            signal(SIGCHLD, SIG_DFL)
        self._trace, self._profile = sys.gettrace(), sys.getprofile()
        if callable(self._trace):
            sys.settrace(None)
        if callable(self._profile):  # cProfile's is not, and could not be put back.
            sys.setprofile(None)
        self._collects = gc.isenabled()
        gc.disable()
        self._filters = getattr(sys.modules.get("warnings"), "filters", [])
        self._filters.insert(0, _NO_FORK_WARNING)
        fork_hooks.copying_thread = get_ident()

    def __exit__(self, *error: object) -> None:
        fork_hooks.copying_thread = 0
        self._filters[:] = [each for each in self._filters if each is not _NO_FORK_WARNING]
        if self._collects:
            gc.enable()
        if getpid() != self._pid:
            while sigtimedwait(_SIGNALS, 0):  # What was sent to the copy while it was parked.
                pass
        if callable(self._on_child):
            sigtimedwait([SIGCHLD], 0)  # Ours, with which that of a cell's child may have merged.
            signal(SIGCHLD, self._on_child)
            if has_children() and _ended_child():
                raise_signal(SIGCHLD)
        if callable(self._trace):
            sys.settrace(self._trace)
        if callable(self._profile):
            sys.setprofile(self._profile)
        pthread_sigmask(SIG_SETMASK, self._mask)


def has_children() -> bool:
    try:
        _ended_child()
    except ChildProcessError:
        return False
    return True


def _ended_child() -> object:
    return waitid(P_ALL, 0, WEXITED | WNOHANG | WNOWAIT)
