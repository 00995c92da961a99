"""Has DuckDB end its threads for the length of a fork. A child would crash on joining them."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import Any

from .. import console

_WITHOUT_THREADS = {"threads": 1, "async_threads": 0}  # The second is new in DuckDB 2.


class Paused:
    """Works on cursors of its own, which leave a connection's transaction and result alone."""

    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self._settings: dict[str, int] = {}
        with contextlib.closing(connection.cursor()) as cursor:
            query = "SELECT path FROM duckdb_databases() WHERE path IS NOT NULL"
            # A copy has no lock on these files, and its picture of them goes out of date.
            self.has_files = bool(cursor.execute(query).fetchall())
            spilled = cursor.execute("SELECT path FROM duckdb_temporary_files()").fetchall()
            self._spill = {path: _version(path) for (path,) in spilled}
            for name, least in _WITHOUT_THREADS.items():
                with contextlib.suppress(sys.modules["duckdb"].Error):
                    (value,) = cursor.execute(f"SELECT current_setting('{name}')").fetchall()[0]
                    if value != least:
                        cursor.execute(f"SET {name} = {least}")
                        self._settings[name] = value

    def resume(self) -> None:
        for name, value in self._settings.items():
            # At the limit on processes, queries go on with the threads that there are.
            with contextlib.suppress(Exception), contextlib.closing(self.connection.cursor()) as c:
                c.execute(f"SET {name} = {value}")

    def lost_its_spill(self) -> bool:
        """The worker shares these files with its copies, and may have written over them."""
        return any(_version(path) != version for path, version in self._spill.items())


def pause_known() -> list[Paused]:
    """The connections of SQL cells, and those in variables."""
    kind = getattr(sys.modules["duckdb"], "DuckDBPyConnection", None)
    candidates = [session_connection(), selected_connection(), *vars(console.main).values()]
    return _pause({id(each): each for each in candidates if type(each) is kind}.values())


def pause_default() -> list[Paused]:
    """The connection behind `duckdb.sql`. Asking for it opens it, so it is the last resort."""
    default = getattr(sys.modules["duckdb"], "default_connection", None)
    return _pause([default() if callable(default) else default])


def session_connection() -> Any:
    return getattr(sys.modules.get("_sandcell.sql.database"), "_connection", None)


def selected_connection() -> Any:
    return getattr(sys.modules.get("_sandcell.sql.connections"), "_selected", None)


def _pause(connections: Any) -> list[Paused]:
    paused = []
    for connection in connections:
        with contextlib.suppress(Exception):  # Closed. If not, its threads give it away.
            paused.append(Paused(connection))
    return paused


def _version(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
