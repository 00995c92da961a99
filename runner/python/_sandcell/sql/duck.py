"""Runs a cell on a DuckDB connection."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Iterator
from typing import Any

from . import SqlError, frames, rows, syntax, table
from .watch import Watch

_WRITES = {"INSERT", "UPDATE", "DELETE", "MERGE_INTO", "COPY", "CREATE"}
_REPORTS = {"describe", "desc", "show", "summarize"}
_MISSING_EXTENSION = re.compile(r'\bINSTALL (\w+)[;"]|Failed to download extension "(\w+)"')


def run(connection: Any, code: str) -> Iterator[str]:
    _check_syntax(connection, code)
    for statement in syntax.split(code):
        kind = connection.extract_statements(statement)[-1]
        with frames.visible(connection, statement) as call, _watched(connection) as watch:
            # PIVOT and PRAGMA may pass for a SELECT, but in other words than the user's.
            if kind.type.name == "SELECT" and kind.query.strip() == statement:
                text = _query(connection, statement, call, watch)
            else:
                text = _command(call(connection.execute, statement), kind.type.name, statement)
        yield text


def missing_extension(message: str) -> str | None:
    found = _MISSING_EXTENSION.search(message)
    return found and (found[1] or found[2])


def _check_syntax(connection: Any, code: str) -> None:
    """A syntax error runs nothing. On a cursor of its own, it aborts no transaction either."""
    duckdb = sys.modules["duckdb"]
    with contextlib.closing(connection.cursor()) as cursor:
        try:
            cursor.extract_statements(code)
        except duckdb.ParserException as error:
            raise SqlError(str(error)) from None
        except duckdb.Error:  # A PRAGMA about something that the cell has yet to make.
            pass


@contextlib.contextmanager
def _watched(connection: Any) -> Iterator[Watch]:
    try:
        with Watch(connection) as watch:
            yield watch
    finally:
        # An unfinished result holds its memory and files until the next statement.
        with contextlib.suppress(sys.modules["duckdb"].Error):
            connection.execute("SELECT 1").fetchall()


def _query(connection: Any, statement: str, call: frames.Caller, watch: Watch) -> str:
    may_cancel = not _in_transaction(connection)
    # Not `connection.sql`, which runs a query that has effects in order to give its columns.
    is_report = syntax.words(statement)[0] in _REPORTS
    subject = f"FROM ({statement})" if is_report else statement
    columns = call(connection.execute, f"DESCRIBE {subject}").fetchall()
    names, types = [column[0] for column in columns], [column[1].lower() for column in columns]
    types = ["enum" if kind.startswith("enum(") else kind for kind in types]
    call(connection.execute, _as_text(statement, min(len(names), table.MAX_COLUMNS)))
    first, count, complete = rows.read(connection, watch=watch if may_cancel else None)
    return table.render(table.Preview(names, types, [row[0] for row in first], count, complete))


def _as_text(query: str, columns: int) -> str:
    """Has DuckDB spell out the first rows, and give just a NULL to count for each of the rest.

    Python's types would lose nanoseconds, months and infinite dates.
    """
    texts = (f"left(#{i + 1}::VARCHAR, {table.MAX_VALUE + 1})" for i in range(columns))
    row = f"CASE WHEN row_number() OVER () <= {table.MAX_ROWS} THEN [{', '.join(texts)}] END"
    return f"FROM ({query}\n) SELECT {row}"  # FROM first, so that errors give the right line.


def _in_transaction(connection: Any) -> bool:
    first, second = (connection.execute("SELECT txid_current()").fetchall() for _ in range(2))
    return bool(first == second)


def _command(result: Any, kind: str, statement: str) -> str:
    columns = result.description or []
    names = [column[0] for column in columns]
    first, count, complete = rows.read(result, to_the_end=kind in _WRITES)
    if not first and names in ([], ["Count"], ["Success"]):
        return ""
    returns_rows = re.search(r"\breturning\b", statement, re.IGNORECASE)
    if names == ["Count"] and count == 1 and not returns_rows:
        return f"({table.count_of(first[0][0], 'row')} affected)"
    if kind == "EXPLAIN":
        return "\n".join(row[-1].rstrip() for row in first)
    types = [str(column[1]).lower() for column in columns]
    return table.render(table.Preview(names, types, first, count, complete))
