"""Lets SIGINT reach a cell's code, and never the console's."""

import os
import sys
from _signal import (  # type: ignore[import-not-found]
    SIGINT,
    getsignal,
    pthread_kill,
    raise_signal,
    signal,
)
from _thread import get_ident, start_new_thread

from . import streams
from .channel import channel

is_open = False
pending = False
received = 0  # By this cell. A library can hide a KeyboardInterrupt, but not this.
patient = False  # The first is only counted, for code that looks at `received` itself.
_parked: "list[object]" = []  # The cell's own handler, while the gate is shut.
_system = os.system
_unraisablehook = sys.unraisablehook


def divert() -> bool:
    """Replaced by whoever has a safer way to stop the cell. Says whether it took the interrupt."""
    return False


def _on_sigint(number: int, frame: object) -> None:
    global pending, received
    if not (is_open or channel.forked):
        pending = True
        return
    received += 1
    if not ((patient and received == 1) or divert()):
        raise KeyboardInterrupt


def _on_unraisable(failure: "sys.UnraisableHookArgs") -> None:
    """Python drops what a finalizer raises, so an interrupt that lands in one is sent again."""
    if failure.exc_type is KeyboardInterrupt and received:
        # From a thread, since a signal that is sent here would be raised here.
        start_new_thread(_send_again, (get_ident(), channel.cell))
    else:
        _unraisablehook(failure)


def _send_again(thread: int, cell: int) -> None:
    if channel.cell == cell:
        pthread_kill(thread, SIGINT)


def reset() -> None:
    """Forgets what was meant for a cell that is over."""
    global pending, received, patient
    pending, received, patient = False, 0, False


def shut() -> None:
    global is_open
    is_open = False
    # Left alone when possible: setting a handler drops one that a C library chained to it.
    if getsignal(SIGINT) not in (_on_sigint, None):
        _parked[:] = [signal(SIGINT, _on_sigint)]


def reopen() -> None:
    """Opens the gate, and delivers what arrived while it was shut."""
    global is_open, pending
    if _parked:
        signal(SIGINT, _parked.pop())
    is_open = True
    if pending:
        pending = False
        raise_signal(SIGINT)


def system(command: str) -> int:
    """Runs the command in a subshell, and returns its wait status."""
    streams.flush()
    status = _system(command)
    if status == SIGINT:  # C's system() ignores the signal while it waits.
        raise_signal(SIGINT)
    return status


def install() -> None:
    signal(SIGINT, _on_sigint)
    sys.unraisablehook = _on_unraisable
    system.__module__ = "os"  # For pickle.
    os.system = system  # type: ignore[assignment]
