"""Decides whether a forked copy can be trusted, and moves its variables out if it cannot.

A fork keeps only the thread that made it. A library that goes on believing in its other threads
waits for them for ever.
"""

from __future__ import annotations

import sys
from typing import NamedTuple, NoReturn

from ..imports import Pristine
from . import databases, threads


class Fork(NamedTuple):
    obstacle: str  # The library whose threads the copy would miss.
    paused: list[databases.Paused]

    def resume(self) -> None:
        """In the worker, after its fork or its failure to."""
        for database in reversed(self.paused):
            database.resume()

    def wake(self) -> str:
        """In the woken copy: names the library that cannot work here, or else gets all going."""
        if self.obstacle:
            return self.obstacle
        if any(database.has_files or database.lost_its_spill() for database in self.paused):
            return "DuckDB with data on disk"
        self.resume()
        return ""

    def move(self, reason: str, remarks: list[str]) -> NoReturn:
        """Becomes a fresh worker, which answers `U`. Exits if that fails."""
        with Pristine():
            from . import departure
        departure.leave(self.paused, reason, remarks)


def before_fork() -> Fork:
    """Stops the threads that can be stopped, and looks at the rest."""
    paused = databases.pause_known() if "duckdb" in sys.modules else []
    try:
        threads.stop_openmp()
        obstacle = threads.obstacle()
        if obstacle and threads.has_threads("duckdb"):
            paused += databases.pause_default()
            obstacle = threads.obstacle()
    except Exception:
        obstacle = threads.UNKNOWN
    return Fork(obstacle, paused)
