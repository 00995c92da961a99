"""Keeps debuggers inside the user's code, and inside the cell that started them."""

from __future__ import annotations

import os
from types import FrameType
from typing import Any

from .. import console, sources

_RUNTIME = os.path.dirname(os.path.dirname(console.__file__)) + os.sep
_active: list[Any] = []


def adapt(bdb: Any) -> None:
    original = dict(vars(bdb.Bdb))

    def reset(self: Any) -> None:
        original["reset"](self)
        self.nosigint = True  # Or every later interrupt would open the debugger.
        if getattr(self, "mode", None) == "inline":
            self.mode = None  # Or `quit` would exit the process, from Python 3.14.
        _active.append(self)

    def stop_here(self: Any, frame: FrameType) -> Any:
        return _is_users(frame) and original["stop_here"](self, frame)

    def get_stack(self: Any, frame: FrameType | None, traceback: object) -> Any:
        stack, index = original["get_stack"](self, frame, traceback)
        kept = [entry for entry in stack if _is_users(entry[0])]
        if not kept:
            return stack, index
        return kept, max(0, sum(_is_users(entry[0]) for entry in stack[: index + 1]) - 1)

    bdb.Bdb.reset, bdb.Bdb.stop_here, bdb.Bdb.get_stack = reset, stop_here, get_stack
    console.cleanups.append(_stop_stepping)


def _is_users(frame: FrameType | None) -> bool:
    """Says whether a cell, and not the console, is the nearest caller."""
    while frame is not None and frame.f_code.co_filename not in sources:
        if frame.f_code.co_filename.startswith(_RUNTIME):
            return False
        frame = frame.f_back
    return True


def _stop_stepping() -> None:
    while _active:
        _active.pop().set_continue()
