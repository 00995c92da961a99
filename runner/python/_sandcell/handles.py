"""The builtins `r` and `_console`. What they stand for is loaded on first use."""

import builtins

from .imports import Pristine


class R:
    """R's variables: `r.name`, or `r["a.name"]`, reads or assigns one."""

    def __getitem__(self, name: str) -> object:
        with Pristine():
            from . import values
        return values.get(name)

    def __setitem__(self, name: str, value: object) -> None:
        with Pristine():
            from . import values
        values.assign(name, value)

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):  # Libraries probe for such names, which must not start R.
            raise AttributeError(name)
        return self[name]

    __setattr__ = __setitem__
    __iter__ = None  # Or `in` would ask R for 0, 1, 2 and so on.

    def __repr__(self) -> str:
        return "<R's variables: r.name reads one, and r.name = value assigns it>"


class Console:
    def sql_connection(self, connection: object = ...) -> object:
        """Returns the connection of SQL cells, or selects a DB-API one. None selects DuckDB."""
        with Pristine():
            from .sql import connections
        if connection is ...:
            return connections.current()
        connections.select(connection)
        return None


def install() -> None:
    builtins.__dict__.update(r=R(), _console=Console())
