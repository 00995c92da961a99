"""Lets SIGINT reach a cell's code, and never the console's."""

import os
from _signal import SIGINT, getsignal, raise_signal, signal  # type: ignore[import-not-found]

from . import streams
from .channel import channel

is_open = False
pending = False
_parked: "list[object]" = []  # The cell's own handler, while the gate is shut.
_system = os.system


def divert() -> bool:
    """Replaced by whoever has a safer way to stop the cell. Says whether it took the interrupt."""
    return False


def _on_sigint(number: int, frame: object) -> None:
    global pending
    if not (is_open or channel.forked):
        pending = True
    elif not divert():
        raise KeyboardInterrupt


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
    system.__module__ = "os"  # For pickle.
    os.system = system  # type: ignore[assignment]
