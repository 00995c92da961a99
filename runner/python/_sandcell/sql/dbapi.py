"""Runs a cell on any DB-API connection. Transactions are left to the driver and the user."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from . import rows, syntax, table
from .watch import Watch

_WRITES = {"insert", "update", "delete", "merge", "replace", "into"}


def run(connection: Any, code: str) -> Iterator[str]:
    for statement in syntax.split(code):
        words = syntax.words(statement)
        writes = _writes(words)
        is_query = words[0] in ("select", "values", "table", "with") and not writes
        with Watch(connection), _cursor(connection, is_query) as cursor:
            cursor.execute(statement)
            text = _outcome(cursor, writes)
        yield text


def _writes(words: list[str]) -> bool:
    return any(word in _WRITES and words[i + 1 : i + 2] != ["("] for i, word in enumerate(words))


@contextlib.contextmanager
def _cursor(connection: Any, is_query: bool) -> Iterator[Any]:
    with contextlib.ExitStack() as stack:
        if is_query and type(connection).__module__.partition(".")[0] == "psycopg":
            # Its ordinary cursor takes in the whole result. A named one needs a transaction.
            if connection.autocommit:
                stack.enter_context(connection.transaction())
            cursor = connection.cursor("sandcell_preview")
        else:
            cursor = connection.cursor()
        yield stack.enter_context(contextlib.closing(cursor))


def _outcome(cursor: Any, writes: bool) -> str:
    if not cursor.description:
        changed = getattr(cursor, "rowcount", -1)
        return f"({table.count_of(changed, 'row')} affected)" if writes and changed >= 0 else ""
    columns = list(cursor.description)
    first, count, complete = rows.read(cursor, to_the_end=writes)
    first = [list(row.values()) if isinstance(row, dict) else row for row in first]
    names = [str(column[0]) for column in columns]
    types = [_type_of(column, [row[i] for row in first]) for i, column in enumerate(columns)]
    return table.render(table.Preview(names, types, first, count, complete))


def _type_of(column: Any, values: list[object]) -> str:
    """DB-API has no names for types, so failing the driver's own, these are Python's."""
    found = sorted({type(value).__name__ for value in values if value is not None})
    return getattr(column, "type_display", None) or "|".join(found) or "?"
