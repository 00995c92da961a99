"""Chooses the R value that stands for a Python value."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from . import elements, frames
from .errors import Unconvertible, convert_each, unsupported
from .wire import Vector

MAX_DEPTH = 64  # As in runner/r/values_plain.R.


def from_python(value: object) -> Vector:
    return _Walk().convert(value)


def _is(value: object, module: str, *names: str) -> bool:
    """A value cannot be of a library that nobody has imported."""
    library = sys.modules.get(module)
    return any(isinstance(value, getattr(library, name, ())) for name in names)


class _Walk:
    def __init__(self) -> None:
        self._parents: list[int] = []

    def convert(self, value: object) -> Vector:
        if id(value) in self._parents:
            raise Unconvertible(f"a {type(value).__name__} that contains itself")
        if len(self._parents) > MAX_DEPTH:
            raise Unconvertible(f"a value nested more than {MAX_DEPTH} deep")
        self._parents.append(id(value))
        vector = self._choose(value)
        self._parents.pop()
        return vector

    def sequence(self, items: Sequence[Any]) -> Vector:
        vector = elements.pack(items)
        if vector is None:
            return Vector("list", convert_each(self.convert, enumerate(items)))
        return vector

    def _choose(self, value: Any) -> Vector:
        if value is None:
            return Vector("NULL", b"")
        if isinstance(value, (bytes, bytearray)):
            return Vector("raw", value)
        if isinstance(value, frames.Frame):
            return self._frame(value)
        if isinstance(value, Mapping):
            return self._mapping(value)
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            return self._mapping(value._asdict())
        if isinstance(value, (list, tuple, range)):
            return self.sequence(value) if value else Vector("list", [])
        scalar = elements.pack([value])
        return self._from_library(value) if scalar is None else scalar

    def _from_library(self, value: Any) -> Vector:
        if _is(value, "numpy", "ndarray"):
            from . import with_numpy

            return with_numpy.from_array(value, self.sequence)
        if _is(value, "pandas", "DataFrame", "Series", "Index") or _is(
            value, "pandas.api.extensions", "ExtensionArray"
        ):
            from . import with_pandas

            return with_pandas.from_pandas(value, self.sequence)
        if _is(value, "polars", "DataFrame", "Series"):
            from . import with_polars

            return with_polars.from_polars(value, self.sequence)
        raise unsupported(value)

    def _mapping(self, mapping: Mapping[Any, Any]) -> Vector:
        keys = [elements.native(key) for key in mapping]
        for key in keys:
            if not isinstance(key, (str, int)):
                raise Unconvertible(f"a dict with a key of type {type(key).__name__}")
        values = convert_each(self.convert, mapping.items())
        return Vector("list", values).having("names", [str(key) for key in keys])

    def _frame(self, frame: frames.Frame) -> Vector:
        def column(value: object) -> Vector:
            return self.sequence(value) if isinstance(value, list) else self.convert(value)

        columns = convert_each(column, frame.items())
        prototype = getattr(frame, frames.PROTOTYPE, None)
        return frames.from_columns([str(name) for name in frame], columns, prototype)
