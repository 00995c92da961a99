"""Tracebacks with the user's lines and none of ours."""

from __future__ import annotations

import contextlib
import linecache
import os
import traceback
from collections.abc import Iterator
from types import TracebackType

from . import sources

_OURS = os.path.dirname(__file__) + os.sep


def remove_our_frames(error: BaseException) -> None:
    entries = list(_entries(error))
    # Whatever stands before the cell, such as the event loop, is ours too.
    first = next((i for i, entry in enumerate(entries) if _file(entry) in sources), 0)
    _relink(error, entries[first:])
    for linked in _linked(error):
        _relink(linked, list(_users_entries(linked)))
        if isinstance(linked, SyntaxError) and not linked.text and linked.filename in sources:
            linked.text = linecache.getline(linked.filename, linked.lineno or 0) or None


def describe(error: BaseException) -> str:
    try:
        return "".join(traceback.format_exception(type(error), error, error.__traceback__))
    except Exception:  # An exception can be built to break its own formatting.
        return f"{type(error).__name__}\n"


def write(error: BaseException) -> None:
    """Bypasses sys.stderr, so that no redirection of it hides that a cell failed."""
    with contextlib.suppress(OSError), open(2, "wb", closefd=False) as output:
        output.write(describe(error).encode("utf-8", "backslashreplace"))


def _file(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename


def _entries(error: BaseException) -> Iterator[TracebackType]:
    entry = error.__traceback__
    while entry:
        yield entry
        entry = entry.tb_next


def _users_entries(error: BaseException) -> Iterator[TracebackType]:
    called_by_us = False
    for entry in _entries(error):
        if _file(entry).startswith(_OURS):
            called_by_us = True
            continue
        called_by_us = called_by_us and _file(entry) not in sources
        # Where a library that we called failed is worth knowing; where it was interrupted is not.
        if not (called_by_us and isinstance(error, KeyboardInterrupt)):
            yield entry


def _relink(error: BaseException, entries: list[TracebackType]) -> None:
    head = None
    for entry in reversed(entries):
        head = TracebackType(head, entry.tb_frame, entry.tb_lasti, entry.tb_lineno or 0)
    BaseException.with_traceback(error, head)  # Works on a frozen dataclass too.


def _linked(error: BaseException) -> Iterator[BaseException]:
    """Yields the error, its causes and contexts, and the members of groups, once each."""
    seen = set()
    waiting: list[object] = [error]
    while waiting:
        item = waiting.pop()
        if isinstance(item, BaseException) and id(item) not in seen:
            seen.add(id(item))
            yield item
            waiting += (item.__cause__, item.__context__)
            if any(base.__name__ == "BaseExceptionGroup" for base in type(item).__mro__):
                waiting += getattr(item, "exceptions", ())
