"""Between R's data frames and those of polars, which may be installed without numpy."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from . import elements, frames, times
from .errors import Unconvertible, convert_each
from .wire import NA_DOUBLE, NA_INTEGER, NA_INTEGER64, Vector

pl: Any = import_module("polars")

Pack = Callable[[list[Any]], Vector]

_DTYPES = {
    "logical": pl.Boolean,
    "integer": pl.Int64,
    "integer64": pl.Int64,
    "double": pl.Float64,
    "raw": pl.UInt8,
    "character": pl.String,
    "Date": pl.Date,
    "difftime": pl.Duration("us"),
}
_STORED_AS = {"i": pl.Int32, "q": pl.Int64, "d": pl.Float64}
_TICKS_PER_SECOND = {"ms": 1e3, "us": 1e6, "ns": 1e9}


def to_frame(lists: dict[Any, list[Any]], columns: list[Vector]) -> Any:
    pairs = zip(lists.items(), columns)
    return pl.DataFrame(
        [pl.Series(str(name), items, _dtype(column)) for (name, items), column in pairs]
    )


def _dtype(column: Vector) -> Any:
    if column.kind == "factor":
        return pl.Enum([level for level in column.strings("levels") if level is not None])
    if column.kind == "POSIXct":
        return pl.Datetime("us", getattr(times.zone_of(column), "key", "UTC"))
    return _DTYPES.get(column.kind, pl.Object)


def from_polars(value: Any, pack: Pack) -> Vector:
    if isinstance(value, pl.Series):
        return _from_column(value, pack)
    columns = convert_each(lambda column: _from_column(column, pack), value.to_dict().items())
    prototype = getattr(value, frames.PROTOTYPE, None)
    return frames.from_columns(value.columns, columns, prototype)


def _from_column(column: Any, pack: Pack) -> Vector:
    dtype = column.dtype
    if dtype == pl.Boolean:
        return Vector("logical", _buffer(column, "i", NA_INTEGER))
    if dtype.is_integer():
        return _from_integers(column)
    if dtype.is_float():
        return Vector("double", _buffer(column, "d", NA_DOUBLE))
    if dtype == pl.String:
        return Vector("character", column.to_list())
    if dtype in (pl.Categorical, pl.Enum):
        return _from_categories(column)
    if dtype == pl.Date:
        return times.dates(_buffer(column.to_physical(), "d", NA_DOUBLE))
    if dtype in (pl.Datetime, pl.Duration):
        seconds = _buffer(column.to_physical() / _TICKS_PER_SECOND[dtype.time_unit], "d", NA_DOUBLE)
        if dtype == pl.Duration:
            return times.durations(seconds)
        return times.instants(seconds, dtype.time_zone or "UTC")
    return pack(column.to_list())


def _from_integers(column: Any) -> Vector:
    largest = max(-(column.min() or 0), column.max() or 0)
    if largest < 2**31:
        return Vector("integer", _buffer(column, "i", NA_INTEGER))
    if largest >= 2**63:
        raise Unconvertible(f"a {column.dtype} beyond the range of integer64")
    return Vector("double", _buffer(column, "q", NA_INTEGER64)).having("class", ["integer64"])


def _from_categories(column: Any) -> Vector:
    if column.dtype == pl.Categorical:
        text = column.cast(pl.String)
        column = text.cast(pl.Enum(text.drop_nulls().unique().sort()))
    codes = _buffer(column.to_physical().cast(pl.Int32) + 1, "i", NA_INTEGER)
    return elements.factor(codes, column.dtype.categories.to_list(), ordered=False)


def _buffer(column: Any, code: str, missing: float) -> Any:
    filled = column.cast(_STORED_AS[code]).fill_null(missing)
    return filled.to_numpy() if find_spec("numpy") else array(code, filled.to_list())
