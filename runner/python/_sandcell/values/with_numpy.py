"""Between R's vectors and numpy's arrays, a buffer at a time."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from . import times
from .errors import Unconvertible
from .wire import NA_BITS, NA_DOUBLE, NA_INTEGER, NA_INTEGER64, Vector

np: Any = import_module("numpy")

# How to convert what has no buffer of its own, an element at a time.
Unpack = Callable[[Vector], list[Any]]
Pack = Callable[[list[Any]], Vector]

_QUIET_NAN = 1 << 51


def to_array(vector: Vector, unpack: Unpack) -> Any:
    kind = vector.kind
    if kind in ("logical", "integer", "integer64"):
        values, missing = whole_numbers(vector)
        return np.ma.masked_array(values, missing) if missing.any() else values
    if kind in ("double", "complex"):
        values = np.frombuffer(vector.data, "f8").copy()
        # Arithmetic on R's NA would warn. Once quiet it is still NA to R.
        values.view("i8")[np.isnan(values)] |= _QUIET_NAN
        return values.view("c16") if kind == "complex" else values
    if kind == "raw":
        return np.frombuffer(vector.data, "u1").copy()
    if kind in ("Date", "POSIXct", "difftime"):
        return _to_times(vector)
    items = vector.data if kind == "character" else unpack(vector)
    return np.fromiter(items, object, len(items))


def whole_numbers(vector: Vector) -> tuple[Any, Any]:
    """The values, and which of them are missing."""
    wide = vector.kind == "integer64"
    stored = np.frombuffer(vector.data, "i8" if wide else "i4")
    missing = stored == (NA_INTEGER64 if wide else NA_INTEGER)
    return stored.astype(bool if vector.kind == "logical" else "i8"), missing


def _to_times(vector: Vector) -> Any:
    stored = np.frombuffer(vector.data, "f8")
    with np.errstate(invalid="ignore", over="ignore"):
        if vector.kind == "Date":
            ticks, limit = np.floor(stored), 2**63 // 86400
        else:
            ticks, limit = np.rint(stored * (times.seconds_per_unit(vector) * 1e6)), 2**63
        if (np.abs(ticks) >= float(limit)).any():
            raise Unconvertible(f"a {vector.kind} that is out of range")
        whole = ticks.astype("i8")
    whole[np.isnan(ticks)] = NA_INTEGER64  # NaT
    return whole.view({"Date": "M8[D]", "POSIXct": "M8[us]", "difftime": "m8[us]"}[vector.kind])


def from_array(array: Any, pack: Pack) -> Vector:
    values = np.asarray(array).ravel(order="F")
    masked = np.ma.isMaskedArray(array) and not array.dtype.names
    missing = np.ma.getmaskarray(array).ravel(order="F") if masked else None
    vector = from_values(values, missing, pack)
    if array.ndim > 1:
        vector.attributes["dim"] = Vector("integer", np.array(array.shape, "i4"))
    return vector


def from_values(values: Any, missing: Any, pack: Pack) -> Vector:
    """`missing` is a mask, or None."""
    kind = values.dtype.kind
    if kind == "b":
        return Vector("logical", _filled(values, "i4", missing, NA_INTEGER))
    if kind in "iu":
        return _from_integers(values, missing)
    if kind == "f":
        return Vector("double", _filled(values, "f8", missing, NA_DOUBLE))
    if kind == "c":
        data = _filled(values, "c16", missing, complex(NA_DOUBLE, NA_DOUBLE))
        return Vector("complex", data.view("f8"))
    if kind in "mM":
        return from_times(values, missing)
    if kind not in "OSTU":
        raise Unconvertible(f"an array of dtype {values.dtype}")
    items = _filled(values, object, missing, None).tolist()
    return Vector("character", items) if kind == "U" else pack(items)


def _filled(values: Any, dtype: object, missing: Any, filler: object) -> Any:
    if missing is None or not missing.any():
        return np.ascontiguousarray(values, dtype)
    result = values.astype(dtype)
    result[missing] = filler
    return result


def _from_integers(values: Any, missing: Any) -> Vector:
    present = values if missing is None or not missing.any() else values[~missing]
    largest = max(-int(present.min(initial=0)), int(present.max(initial=0)))
    if largest < 2**31:
        return Vector("integer", _filled(values, "i4", missing, NA_INTEGER))
    if largest >= 2**63:
        raise Unconvertible(f"a {values.dtype} beyond the range of integer64")
    data = _filled(values, "i8", missing, NA_INTEGER64)
    return Vector("double", data).having("class", ["integer64"])


def from_times(values: Any, missing: Any, zone: str = "UTC") -> Vector:
    unit = np.datetime_data(values.dtype)[0]
    if values.dtype.kind == "m" and unit in ("Y", "M"):
        raise Unconvertible(f"an array of dtype {values.dtype}")
    is_date = values.dtype.kind == "M" and unit in ("Y", "M", "W", "D")
    if is_date:
        values = values.astype("M8[D]", copy=False)
    since = values - np.datetime64(0, "D") if values.dtype.kind == "M" else values
    data = since / np.timedelta64(1, "D" if is_date else "s")
    data.view("i8")[np.isnat(values) if missing is None else np.isnat(values) | missing] = NA_BITS
    if values.dtype.kind == "m":
        return times.durations(data)
    return times.dates(data) if is_date else times.instants(data, zone)
