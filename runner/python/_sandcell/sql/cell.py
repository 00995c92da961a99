"""Runs a SQL cell, and reports its failure without a traceback."""

from __future__ import annotations

from .. import console
from . import SqlError, connections, dbapi, duck


def run(code: str) -> None:
    try:
        connection = connections.current()
        engine = duck if connections.is_duckdb(connection) else dbapi
        for number, text in enumerate(filter(None, engine.run(connection, code))):
            console.mend_streams()
            print(f"\n{text}" if number else text)
    except (Exception, KeyboardInterrupt) as error:
        if interrupt := _interrupt_behind(error):
            raise console.CellFailed from interrupt
        console.mend_streams()
        print(_explain(error))
        raise console.CellFailed from None


def _interrupt_behind(error: BaseException | None) -> BaseException | None:
    """DuckDB wraps a KeyboardInterrupt in an error of its own."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error


def _explain(error: BaseException) -> str:
    message = str(error).strip()
    if isinstance(error, SqlError):
        return message
    if not connections.is_duckdb(error):
        return f"{type(error).__name__}: {message}"
    if name := duck.missing_extension(message):
        # In place of DuckDB's advice to INSTALL it, which needs a network.
        advice = f'[missing DuckDB extension: send requirements {{"duckdb": ["{name}"]}}]'
        return f"{message.splitlines()[0]}\n{advice}"
    return message
