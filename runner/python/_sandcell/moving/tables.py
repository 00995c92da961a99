"""Takes the session's DuckDB across, through a database file."""

from __future__ import annotations

import contextlib
import os
from typing import Any, NamedTuple

from ..sql import database

_TEMPORARY = "sandcell_temporary"  # A schema in the file. COPY FROM DATABASE leaves these out.


class Saved(NamedTuple):
    temporary_tables: list[tuple[str, str]]  # Names and definitions.
    temporary_views: list[tuple[str, str]]
    left: list[str]


def save(connection: Any, directory: str) -> Saved:
    def rows(query: str) -> list[Any]:
        return list(connection.execute(query).fetchall())

    left = []
    with contextlib.suppress(Exception):  # There is none.
        connection.execute("ROLLBACK")
        left.append("the open SQL transaction")
    others = "FROM duckdb_databases() WHERE NOT internal AND database_name <> 'memory'"
    left += [f"attached database {name}" for (name,) in rows(f"SELECT database_name {others}")]
    macros = "SELECT function_name FROM duckdb_functions() WHERE database_name = 'temp'"
    left += [f"SQL macro {name}" for (name,) in rows(macros)]
    tables = rows("SELECT table_name, sql FROM duckdb_tables() WHERE temporary")
    views = rows("SELECT view_name, sql FROM duckdb_views() WHERE temporary AND NOT internal")

    connection.execute(f"ATTACH {_file(directory)} AS sandcell_moved")
    connection.execute("COPY FROM DATABASE memory TO sandcell_moved")
    connection.execute(f"CREATE SCHEMA sandcell_moved.{_TEMPORARY}")
    for name, _ in tables:
        connection.execute(f"CREATE TABLE {_stored(name)} AS FROM temp.{_quoted(name)}")
    connection.execute("DETACH sandcell_moved")
    return Saved(tables, views, left)


def load(saved: Saved, directory: str) -> list[str]:
    """Returns what was left behind."""
    left = list(saved.left)
    connection = database.connection()
    connection.execute(f"ATTACH {_file(directory)} AS sandcell_moved")
    try:
        connection.execute("COPY FROM DATABASE sandcell_moved TO memory")
        for name, definition in saved.temporary_tables:
            connection.execute(definition)
            connection.execute(f"INSERT INTO temp.{_quoted(name)} FROM {_stored(name)}")
        connection.execute(f"DROP SCHEMA memory.{_TEMPORARY} CASCADE")
    except Exception:
        connection.close()  # No tables are better than some of their rows.
        raise
    connection.execute("DETACH sandcell_moved")
    for name, definition in saved.temporary_views:
        if not _create_view(connection, definition):
            left.append(f"SQL view {name}")
    return left


def _create_view(connection: Any, definition: str | None) -> bool:
    with contextlib.suppress(Exception):
        if definition:  # A registered data frame has none.
            connection.execute(definition)
            return True
    return False


def _file(directory: str) -> str:
    return "'{}'".format(os.path.join(directory, "sql.duckdb").replace("'", "''"))


def _stored(name: str) -> str:
    return f"sandcell_moved.{_TEMPORARY}.{_quoted(name)}"


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))
