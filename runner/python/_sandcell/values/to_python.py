"""Chooses the Python value that stands for an R value."""

from __future__ import annotations

import sys
from collections import Counter
from importlib.util import find_spec
from typing import Any

from . import elements, frames
from .errors import Unconvertible, convert_each
from .wire import Vector


def to_python(vector: Vector) -> object:
    kind = vector.kind
    if kind == "NULL":
        return None
    if kind == "data.frame":
        return _frame(vector)
    shape = list(vector.attributes["dim"].numbers("i")) if "dim" in vector.attributes else []
    names = vector.strings("names")
    if shape and not names:
        return _array(vector, shape)
    if names:
        return _dictionary(names, items(vector))
    if kind == "raw":
        return bytes(vector.data)
    if kind == "factor" and len(vector) != 1 and _installed("pandas"):
        from . import with_pandas

        return with_pandas.categorical(vector)
    values = items(vector)
    return values[0] if len(values) == 1 and kind != "list" else values


def items(vector: Vector) -> list[Any]:
    if vector.type != "list":
        return elements.unpack(vector)
    return convert_each(to_python, zip(vector.strings("names") or range(len(vector)), vector.data))


def _installed(module: str) -> bool:
    return sys.modules.get(module) is not None or find_spec(module) is not None


def _frame(vector: Vector) -> object:
    if _installed("pandas"):
        from . import with_pandas

        return with_pandas.to_frame(vector, items)
    names, columns = frames.columns_with_row_names(vector)
    lists = _dictionary(names, convert_each(items, zip(names, columns)))
    if _installed("polars"):
        from . import with_polars

        frame = with_polars.to_frame(lists, columns)
    else:
        frame = frames.Frame(lists)
    setattr(frame, frames.PROTOTYPE, frames.prototype(vector))
    return frame


def _dictionary(names: list[str | None], values: list[Any]) -> dict[Any, Any]:
    keys = [name or position for position, name in enumerate(names)]
    result = dict(zip(keys, values))
    if len(result) < len(keys):
        repeated = Counter(keys).most_common(1)[0][0]
        raise Unconvertible(f"a list or vector with the name {repeated!r} more than once")
    return result


def _array(vector: Vector, shape: list[int]) -> object:
    if not _installed("numpy"):
        return _nested(items(vector), shape)
    from . import with_numpy

    return with_numpy.to_array(vector, items).reshape(shape, order="F")


def _nested(values: list[Any], shape: list[int]) -> list[Any]:
    """In R's order the first index varies fastest."""
    if len(shape) == 1:
        return values
    return [_nested(values[row :: shape[0]], shape[1:]) for row in range(shape[0])]
