"""Which connection SQL cells use: the one that the user selected, or the session's DuckDB."""

from __future__ import annotations

from typing import Any

from .. import requests
from . import database

_selected: Any = None


def current() -> Any:
    return database.connection() if _selected is None else _selected


def select(connection: Any) -> None:
    global _selected
    if connection is not None and not callable(getattr(connection, "cursor", None)):
        kind = type(connection).__name__
        raise TypeError(f"expected a DB-API connection or None, but {kind} has no cursor()")
    answer = requests.question("sql-default" if connection is None else "sql-here")
    if answer != b"ok":
        raise RuntimeError(answer.decode().partition("\n")[2])
    _selected = connection


def is_duckdb(value: object) -> bool:
    return type(value).__module__.lstrip("_").partition(".")[0] == "duckdb"
