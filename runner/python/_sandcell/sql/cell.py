"""Runs a SQL cell, and reports its failure without a traceback."""

from __future__ import annotations

from .. import console, interrupts
from . import SqlError, connections, dbapi, duck


def run(code: str) -> None:
    # Drivers swallow or disguise a KeyboardInterrupt, and one in DuckDB's import is beyond repair.
    interrupts.patient = True
    try:
        connection = connections.current()
        engine = duck if connections.is_duckdb(connection) else dbapi
        for number, text in enumerate(filter(None, engine.run(connection, code))):
            console.mend_streams()
            print(f"\n{text}" if number else text)
        if interrupts.received:
            raise KeyboardInterrupt
    except (Exception, KeyboardInterrupt) as error:
        if interrupts.received or _is_interrupt(error):
            raise console.CellFailed from KeyboardInterrupt()
        console.mend_streams()
        print(_explain(error))
        raise console.CellFailed from None


def _is_interrupt(error: BaseException | None) -> bool:
    """A handler of the user's is not counted, and a driver may have wrapped what it raised."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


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
