"""Reads a result once: keeps its first rows, and counts the others as they stream past."""

from __future__ import annotations

import time
from typing import Any

from .table import MAX_ROWS, Row
from .watch import Watch

COUNT_SECONDS = 1.0
ALWAYS_COUNTED = 10_000  # However busy the machine is.
_BATCH = 2048


def read(
    cursor: Any, *, to_the_end: bool = False, watch: Watch | None = None
) -> tuple[list[Row], int, bool]:
    """Returns the first rows, a count, and whether that is of all of them.

    With a `watch`, a source that stalls is cancelled. That would abort an open transaction.
    """
    first = list(cursor.fetchmany(MAX_ROWS))
    count = len(first)
    deadline = float("inf") if to_the_end else time.monotonic() + COUNT_SECONDS
    if watch:
        watch.deadline = deadline + 2 * COUNT_SECONDS
    try:
        while batch := cursor.fetchmany(_BATCH):
            count += len(batch)
            if count > ALWAYS_COUNTED and time.monotonic() > deadline:
                return first, count, False
    except Exception:
        if not (watch and watch.expired):
            raise
    return first, count, not (watch and watch.expired)
