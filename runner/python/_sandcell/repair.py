"""Reopens the standard streams that a cell closed. Those that it redirected stay redirected."""

import os
import sys

from . import streams


def mend_streams() -> None:
    for fd, name in enumerate(streams.NAMES):
        try:
            os.fstat(fd)
        except OSError:
            os.dup2(streams.SPARE_OUTPUT if fd else streams.SPARE_INPUT, fd)
        if _is_lost(f"__{name}__"):
            setattr(sys, f"__{name}__", streams.open_stream(fd))
        if _is_lost(name):
            setattr(sys, name, getattr(sys, f"__{name}__"))


def _is_lost(name: str) -> bool:
    try:
        return getattr(getattr(sys, name), "closed", False) is True
    except (AttributeError, ValueError):  # Deleted, or detached from its buffer.
        return True
