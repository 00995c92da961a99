"""Between R's data frames and those of pandas."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from . import elements, frames, times, with_numpy
from .errors import Unconvertible, convert_each
from .wire import NA_INTEGER, Text, Vector
from .with_numpy import Pack, Unpack, np

pd: Any = import_module("pandas")

_TEXT = pd.Series([""]).dtype  # `str` from pandas 3, and `object` before.
_DATE = pd.Series(np.array([0], "M8[s]")).dtype  # pandas 1 has only nanoseconds.


def to_frame(vector: Vector, unpack: Unpack) -> Any:
    names = vector.strings("names")
    columns = convert_each(lambda column: _to_column(column, unpack), zip(names, vector.data))
    rows = pd.RangeIndex(frames.row_count(vector))
    frame = pd.DataFrame(dict(enumerate(columns)), index=rows, copy=False)
    frame.columns = names
    if frames.has_row_names(vector):
        frame.index = pd.Index(unpack(vector.attributes["row.names"]))
    frame.attrs[frames.PROTOTYPE] = frames.prototype(vector, with_levels=False)
    return frame


def categorical(vector: Vector) -> Any:
    stored = np.frombuffer(vector.data, "i4")
    codes = np.maximum(stored, 0) - 1
    levels = vector.strings("levels")
    if None in levels:  # pandas allows no missing category.
        position = levels.index(None)
        codes = np.where(codes == position, -1, codes - (codes > position))
        levels = levels[:position] + levels[position + 1 :]
    return pd.Categorical.from_codes(codes, levels, ordered="ordered" in vector.strings("class"))


def _to_column(vector: Vector, unpack: Unpack) -> Any:
    kind = vector.kind
    if kind == "factor":
        return categorical(vector)
    if kind == "character":
        return _to_text(vector)
    if kind in ("logical", "integer", "integer64"):
        values, missing = with_numpy.whole_numbers(vector)
        nullable = pd.arrays.BooleanArray if kind == "logical" else pd.arrays.IntegerArray
        return nullable(values, missing) if missing.any() else values
    values = with_numpy.to_array(vector, unpack)
    if kind == "POSIXct":
        return (
            pd.Series(values, copy=False).dt.tz_localize("UTC").dt.tz_convert(times.zone_of(vector))
        )
    if kind == "Date":
        return values.astype("M8[s]")
    return pd.Series(values, dtype=values.dtype, copy=False)


def _to_text(vector: Vector) -> Any:
    if not (_is_in_arrow(_TEXT) and isinstance(vector, Text)):
        return pd.Series(vector.data, dtype=_TEXT)
    from . import with_arrow

    return _TEXT.__from_arrow__(with_arrow.to_strings(vector))


def _from_text(column: Any) -> Vector:
    if not (_is_in_arrow(column.dtype) and len(column)):
        return Vector("character", column.to_numpy(object, na_value=None).tolist())
    from . import with_arrow

    return with_arrow.from_strings(column)


def _is_in_arrow(dtype: Any) -> bool:
    return getattr(dtype, "storage", None) == "pyarrow"


def from_pandas(value: Any, pack: Pack) -> Vector:
    if isinstance(value, pd.DataFrame):
        return _from_frame(value, pack)
    vector = _from_column(pd.Series(value), pack)
    if isinstance(value, pd.Series) and not _is_positional(value.index):
        vector.having("names", [_label(label) for label in value.index])
    return vector


def _from_frame(frame: Any, pack: Pack) -> Vector:
    prototype = frame.attrs.get(frames.PROTOTYPE)
    row_names = _row_names(frame.index, pack)
    if row_names is None:
        frame = frame.reset_index(allow_duplicates=True)
        row_names = frames.numbered(len(frame))
    columns = convert_each(lambda column: _from_column(column, pack), frame.items())
    return frames.assemble([_label(label) for label in frame], columns, row_names, prototype)


def _row_names(index: Any, pack: Pack) -> Vector | None:
    """None for an index that is data, and belongs in columns."""
    if index.nlevels > 1 or index.name is not None:
        return None
    if _is_positional(index):
        return frames.numbered(len(index))
    labels = _from_column(pd.Series(index), pack)
    if labels.kind in ("character", "integer") and index.is_unique and not index.hasnans:
        return labels
    # Repeated numbers are what `concat` leaves behind.
    return frames.numbered(len(index)) if labels.kind == "integer" else None


def _is_positional(index: Any) -> bool:
    return bool(index.equals(pd.RangeIndex(len(index))))


def _label(label: object) -> str:
    if isinstance(label, tuple):
        return "_".join(str(part) for part in label if part != "")
    return str(label)


def _from_column(column: Any, pack: Pack) -> Vector:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = column.array.codes.astype("i4") + 1
        codes[codes == 0] = NA_INTEGER
        return elements.factor(codes, [str(level) for level in dtype.categories], dtype.ordered)
    if isinstance(dtype, pd.DatetimeTZDtype):
        in_utc = column.dt.tz_convert(None).to_numpy()
        return with_numpy.from_times(in_utc, None, times.zone_name(dtype.tz))
    if isinstance(dtype, pd.StringDtype):
        return _from_text(column)
    if isinstance(dtype, (pd.PeriodDtype, pd.IntervalDtype)):
        raise Unconvertible(f"a column of dtype {dtype}")
    missing = column.isna().to_numpy()
    if isinstance(dtype, np.dtype):
        values = _dates_as_days(column.to_numpy(), missing)
    elif dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        values = column.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
    else:
        values = column.to_numpy(object)
    return with_numpy.from_values(values, missing, pack)


def _dates_as_days(values: Any, missing: Any) -> Any:
    """pandas has no dtype for dates, and holds them as midnights in its coarsest unit."""
    if values.dtype != _DATE:
        return values
    days = values.astype("M8[D]")
    return days if ((days == values) | missing).all() else values
