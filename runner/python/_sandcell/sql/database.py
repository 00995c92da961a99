"""The session's own DuckDB, opened on first use."""

from __future__ import annotations

import importlib
import importlib.util
import os
from typing import Any

from .. import libraries, requests
from . import SqlError

_MEMORY_SHARE = 0.5  # The rest is for the interpreters, and for what DuckDB does not count.
_MEMORY_PER_THREAD = 128 << 20
_PROCESSES_PER_THREAD = 16

_connection: Any = None
_directory: str | None = None
_loaded: set[str] = set()


def connection() -> Any:
    global _connection, _directory
    if _connection is None or _is_closed(_connection):
        _connection, _directory = _open(), None
        _loaded.clear()
    _load_extensions(_connection)
    return _connection


def _is_closed(candidate: Any) -> bool:
    try:
        candidate.cursor().close()
    except _import_duckdb().ConnectionException:
        return True
    return False


def _open() -> Any:
    opened = _import_duckdb().connect(config={**_storage(), **_resources()})
    opened.execute("SET autoinstall_known_extensions = false; SET enable_progress_bar = false")
    return opened


def _import_duckdb() -> Any:
    if importlib.util.find_spec("duckdb") is None:
        outcome, _, reason = requests.question("duckdb").decode(errors="replace").partition("\n")
        if outcome == "no":
            reason = "the settings do not allow preparing it. Ask the user to install it"
        if outcome != "ok":
            raise SqlError(f"SQL needs the Python package duckdb: {reason}")
    return importlib.import_module("duckdb")


def _storage() -> dict[str, str]:
    """DuckDB would spill into the working directory, and keep secrets in the home."""
    managed = os.environ.get("SANDCELL_MANAGED_TMPDIR")
    if not managed:
        return {}
    return {
        "temp_directory": os.path.join(managed, "duckdb-spill"),
        "secret_directory": os.path.join(managed, "duckdb-secrets"),
    }


def _resources() -> dict[str, str]:
    """DuckDB would size itself for the whole machine, and be killed where it could spill."""
    settings = {}
    threads = [len(os.sched_getaffinity(0))]
    if processes := os.environ.get("SANDCELL_PROCESS_LIMIT"):
        threads.append(int(processes) // _PROCESSES_PER_THREAD)
    if memory := os.environ.get("SANDCELL_MEMORY_LIMIT"):
        share = int(int(memory) * _MEMORY_SHARE)
        settings["memory_limit"] = f"{share}B"
        threads.append(share // _MEMORY_PER_THREAD)
    return {**settings, "threads": str(max(min(threads), 1))}


def _load_extensions(target: Any) -> None:
    global _directory
    if libraries.duckdb_directory not in (None, _directory):
        _directory = libraries.duckdb_directory
        target.execute("SET extension_directory = '{}'".format(str(_directory).replace("'", "''")))
    for name in libraries.extensions:
        if name not in _loaded:
            _loaded.add(name)  # First, so that one which cannot load fails a single cell.
            target.load_extension(name)
