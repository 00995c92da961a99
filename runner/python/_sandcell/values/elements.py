"""Between R's atomic vectors and lists of Python's own scalars, with None for NA."""

from __future__ import annotations

import math
import sys
from array import array
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta, timezone
from typing import Any

from . import times
from .errors import Unconvertible
from .wire import NA_DOUBLE, NA_INTEGER, NA_INTEGER64, NA_PAYLOAD, Vector

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
# A bool is an int and a datetime is a date, so the order matters.
_SCALARS = (bool, int, float, complex, str, datetime, date, timedelta)


def unpack(vector: Vector) -> list[Any]:
    kind = vector.kind
    if kind == "character":
        return list(vector.data)
    if kind == "raw":
        return list(bytes(vector.data))
    if kind == "logical":
        return [None if n == NA_INTEGER else bool(n) for n in vector.numbers("i")]
    if kind == "integer":
        return [None if n == NA_INTEGER else n for n in vector.numbers("i")]
    if kind == "integer64":
        return [None if n == NA_INTEGER64 else n for n in vector.numbers("q")]
    if kind == "factor":
        levels = vector.strings("levels")
        return [None if n == NA_INTEGER else levels[n - 1] for n in vector.numbers("i")]
    numbers = [
        None if x != x and bits & 0xFFFFFFFF == NA_PAYLOAD else x
        for x, bits in zip(vector.numbers("d"), vector.numbers("q"))
    ]
    if kind == "complex":
        pairs = zip(numbers[::2], numbers[1::2])
        return [None if a is None or b is None else complex(a, b) for a, b in pairs]
    return numbers if kind == "double" else _unpack_times(vector, numbers)


def _unpack_times(vector: Vector, numbers: list[Any]) -> list[Any]:
    unit, zone = times.seconds_per_unit(vector), times.zone_of(vector)
    converters: dict[str, Callable[[float], object]] = {
        "Date": lambda days: _EPOCH.date() + timedelta(math.floor(days)),
        "POSIXct": lambda seconds: (_EPOCH + timedelta(seconds=seconds)).astimezone(zone),
        "difftime": lambda units: timedelta(seconds=units * unit),
    }
    convert = converters[vector.kind]
    try:
        return [None if x is None or x != x else convert(x) for x in numbers]
    except OverflowError:
        raise Unconvertible(f"a {vector.kind} that is out of range") from None


def pack(items: Sequence[Any]) -> Vector | None:
    """One vector, if the items are scalars that one vector can hold exactly."""
    types = set(map(type, items))
    if any(kind.__module__.startswith(("numpy", "pandas")) for kind in types):
        items = [native(item) for item in items]
        types = set(map(type, items))
    kinds = {_scalar_type(kind) for kind in types - {type(None)}}
    if kinds == {int, float} and all(abs(n) <= 2**53 for n in items if isinstance(n, int)):
        kinds = {float}
    if len(kinds) > 1 or None in kinds:
        return None
    return _PACKERS[next(iter(kinds), bool)](items)


def native(item: Any) -> Any:
    """Python's own counterpart of a scalar of numpy or pandas. Anything else is left alone."""
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if pandas and (item is pandas.NA or item is pandas.NaT):
        return None
    if not numpy or not isinstance(item, numpy.generic):
        return item
    if item.dtype.kind in "mM" and item.dtype != "M8[D]":
        return item.astype(f"{item.dtype.kind}8[us]").item()
    return item.item()


def _scalar_type(kind: type) -> type | None:
    return next((scalar for scalar in _SCALARS if issubclass(kind, scalar)), None)


def _logicals(items: Sequence[Any]) -> Vector:
    return Vector("logical", array("i", [NA_INTEGER if x is None else x for x in items]))


def integers(items: Sequence[Any]) -> Vector:
    largest = max((abs(n) for n in items if n is not None), default=0)
    if largest < 2**31:
        return Vector("integer", array("i", [NA_INTEGER if n is None else n for n in items]))
    return integers64(items)


def integers64(items: Sequence[Any]) -> Vector:
    if any(n is not None and abs(n) >= 2**63 for n in items):
        raise Unconvertible("an int beyond the range of integer64")
    data = array("q", [NA_INTEGER64 if n is None else n for n in items])
    return Vector("double", data).having("class", ["integer64"])


def doubles(items: Sequence[Any], convert: Callable[[Any], float] = float) -> array[float]:
    return array("d", [NA_DOUBLE if x is None else convert(x) for x in items])


def factor(codes: Any, levels: Sequence[str | None], ordered: bool) -> Vector:
    if len(set(levels)) < len(levels):
        raise Unconvertible("categories that are the same as text")
    classes = ["ordered", "factor"] if ordered else ["factor"]
    return Vector("integer", codes).having("levels", levels).having("class", classes)


def _complexes(items: Sequence[Any]) -> Vector:
    parts = [part for z in items for part in ((None, None) if z is None else (z.real, z.imag))]
    return Vector("complex", doubles(parts))


def _instants(items: Sequence[Any]) -> Vector:
    def seconds(moment: datetime) -> float:
        return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()

    zones = {times.zone_name(moment.tzinfo) for moment in items if moment is not None}
    return times.instants(doubles(items, seconds), zones.pop() if len(zones) == 1 else "UTC")


_PACKERS: dict[type | None, Callable[[Sequence[Any]], Vector]] = {
    bool: _logicals,
    int: integers,
    float: lambda items: Vector("double", doubles(items)),
    complex: _complexes,
    str: lambda items: Vector("character", items),
    datetime: _instants,
    date: lambda items: times.dates(doubles(items, lambda day: (day - _EPOCH.date()).days)),
    timedelta: lambda items: times.durations(doubles(items, timedelta.total_seconds)),
}
