"""Values that cross between Python and R. docs/values.md has the mapping and the format."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterator

from .. import console, requests
from . import sql, wire
from .errors import ConversionError, Converting, NotFound
from .from_python import from_python
from .to_python import to_python

__all__ = ["ConversionError", "NotFound", "assign", "frame_for_sql", "get", "serve"]


def get(name: str) -> object:
    with _temporary_file() as path:
        if not _ask("peer", "get", path, name):
            raise NotFound(f"R has no variable {name!r}")
        return _load(path, name)


def assign(name: str, value: object) -> None:
    with _temporary_file() as path:
        _save(path, name, value)
        _ask("peer", "set", path, name)


def serve(payload: bytes) -> bytes:
    """Answers R's `py$name` and `py$name <- value`."""
    verb, path, name = payload.decode("utf-8", "surrogateescape").split("\n", 2)
    variables = vars(console.main)
    try:
        if verb == "set":
            variables[name] = _load(path, name)
        elif name in variables:
            _save(path, name, variables[name])
        else:
            return b"missing"
    except ConversionError as error:
        return f"error\n{error}".encode("utf-8", "replace")
    return b"ok"


def frame_for_sql(name: str) -> contextlib.AbstractContextManager[str] | None:
    """R's data frame of that name, if R is running, as a query that holds inside a `with` block."""
    with _temporary_file() as path:
        if not _ask("live-peer", "frame", path, name):
            return None
        return _as_query(wire.load(path), name)


@contextlib.contextmanager
def _as_query(frame: wire.Vector, name: str) -> Iterator[str]:
    with _temporary_file() as path:
        with Converting(name, "SQL"):
            query = sql.export(frame, path)
        yield query


def _load(path: str, name: str) -> object:
    with Converting(name, "Python"):
        return to_python(wire.load(path))


def _save(path: str, name: str, value: object) -> None:
    with Converting(name, "R"):
        wire.save(from_python(value), path)


def _ask(topic: str, verb: str, path: str, name: str) -> bool:
    """Says whether R knew the name."""
    if not isinstance(name, str) or not name or "\0" in name:
        raise ValueError(f"{name!r} is not a name that R allows")
    answer = requests.question(topic, f"{verb}\n{path}\n{name}")
    status, _, reason = answer.decode("utf-8", "replace").partition("\n")
    if status == "unconvertible":
        raise ConversionError(reason)
    if status not in ("ok", "missing", "absent"):
        raise RuntimeError(reason or status)
    return status == "ok"


@contextlib.contextmanager
def _temporary_file() -> Iterator[str]:
    with tempfile.NamedTemporaryFile(prefix="value-", dir=os.environ.get("TMPDIR")) as file:
        yield file.name
