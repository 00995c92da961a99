"""Lets DuckDB see Python's and R's data frames.

For a table that is not in its catalog, DuckDB looks at the variables of the Python code that
called it. So a real table wins, values are always fresh, and the catalog is never touched.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from .. import console
from ..imports import Pristine
from . import syntax

_CALL = compile("__method__(__statement__)", "<sql>", "eval")
_CATALOG = """
    SELECT name, sql FROM (
        SELECT database_name, schema_name, table_name AS name, '' AS sql FROM duckdb_tables()
        UNION ALL
        SELECT database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
    ) WHERE in_search_path(database_name, schema_name)
"""

Caller = Callable[[Callable[[str], Any], str], Any]


@contextlib.contextmanager
def visible(connection: Any, statement: str) -> Iterator[Caller]:
    """Gives a function that calls a method of the connection with the frames in view."""
    with contextlib.ExitStack() as files:
        scope = {}
        for name in _unknown_tables(connection, statement):
            if not _is_frame(vars(console.main).get(name)) and (frame := _from_r(name)):
                scope[name] = connection.sql(files.enter_context(frame))

        def call(method: Callable[[str], Any], text: str) -> Any:
            names = {**scope, "__method__": method, "__statement__": text}
            return eval(_CALL, vars(console.main), names)

        yield call


def _unknown_tables(connection: Any, statement: str) -> list[str]:
    """Found in advance, because a statement that fails for want of one aborts its transaction."""
    names = syntax.table_names(statement)
    if not names:
        return []
    definitions = {name.lower(): sql for name, sql in connection.execute(_CATALOG).fetchall()}
    waiting = list(names)
    while waiting:
        behind_view = syntax.table_names(definitions.get(waiting.pop().lower(), "")) - names
        names |= behind_view
        waiting += behind_view
    return sorted(name for name in names if name.lower() not in definitions)


def _is_frame(value: object) -> bool:
    return any(
        kind.__name__ in ("DataFrame", "LazyFrame", "DuckDBPyRelation", "Dataset")
        or "__arrow_c_stream__" in vars(kind)
        for kind in type(value).__mro__
    )


def _from_r(name: str) -> contextlib.AbstractContextManager[str] | None:
    with Pristine():
        from .. import values
    return values.frame_for_sql(name)
