"""What data frames have in common, whichever library holds them.

R says things that Python has no place for: that a frame is a tibble, that a duration is in days.
So a frame from R carries its prototype, a copy without rows, and on the way back each column
that is still of its old kind gets its old attributes.
"""

from __future__ import annotations

from array import array
from typing import Any

from . import elements, times, wire
from .errors import Unconvertible
from .wire import NA_INTEGER, Vector

PROTOTYPE = "r_prototype"
ROW_NAMES = "_row"  # The column that holds them where there is no index.
_PER_ROW = ("names", "row.names")


class Frame(dict[str, Any]):
    """A data frame as a dict of lists, for when neither pandas nor polars is installed."""


def row_count(frame: Vector) -> int:
    names = frame.attributes["row.names"]
    return abs(int(names.numbers("i")[1])) if _is_compact(names) else len(names)


def has_row_names(frame: Vector) -> bool:
    names = frame.attributes["row.names"]
    return len(names) > 0 and not _is_compact(names)


def _is_compact(names: Vector) -> bool:
    """R writes rows that are only numbered as NA and their count."""
    return names.type == "integer" and len(names) == 2 and names.numbers("i")[0] == NA_INTEGER


def columns_with_row_names(frame: Vector) -> tuple[list[Any], list[Vector]]:
    if not has_row_names(frame):
        return frame.strings("names"), frame.data
    return [ROW_NAMES, *frame.strings("names")], [frame.attributes["row.names"], *frame.data]


def prototype(frame: Vector, *, with_levels: bool = True) -> str:
    """It is text because pandas copies, compares and saves whatever a frame carries."""
    dropped = _PER_ROW if with_levels else (*_PER_ROW, "levels")
    columns = [Vector(column.type, b"", _without(column, dropped)) for column in frame.data]
    no_rows = {"row.names": Vector(frame.attributes["row.names"].type, b"")}
    return wire.to_text(Vector("list", columns, {**frame.attributes, **no_rows}))


def from_columns(names: list[str], columns: list[Vector], prototype: str | None) -> Vector:
    rows = len(columns[0]) if columns else 0
    if any(len(column) != rows for column in columns):
        raise Unconvertible("a data frame whose columns differ in length")
    if names[:1] == [ROW_NAMES] and can_name_rows(columns[0]):
        return assemble(names[1:], columns[1:], columns[0], prototype)
    return assemble(names, columns, numbered(rows), prototype)


def numbered(rows: int) -> Vector:
    return Vector("integer", array("i", [NA_INTEGER, -rows] if rows else []))


def can_name_rows(labels: Vector) -> bool:
    if labels.kind not in ("character", "integer"):
        return False
    return len(set(elements.unpack(labels)) - {None}) == len(labels)


def assemble(
    names: list[str], columns: list[Vector], row_names: Vector, prototype: str | None
) -> Vector:
    frame = Vector("list", columns).having("class", ["data.frame"])
    if prototype:
        old = wire.from_text(prototype)
        known = dict(zip(old.strings("names"), old.data))
        frame.attributes = old.attributes
        frame.data = [_restore(new, known.get(name)) for name, new in zip(names, columns)]
    if len(row_names) or not prototype:
        frame.attributes["row.names"] = row_names
    return frame.having("names", names)


def _without(vector: Vector, names: tuple[str, ...]) -> dict[str, Vector]:
    return {name: value for name, value in vector.attributes.items() if name not in names}


def _restore(new: Vector, old: Vector | None) -> Vector:
    if old is None:
        return new
    new = _as_kind_of(old, new)
    if new.kind != old.kind:
        return new
    if new.kind == "POSIXct" and times.zone_of(new) != times.zone_of(old):
        return new
    attributes = dict(old.attributes)
    if new.kind == "factor":
        attributes["levels"] = new.attributes["levels"]
        if "levels" not in old.attributes:  # It was in pandas, which knows what is ordered.
            attributes["class"] = new.attributes["class"]
    elif new.kind == "difftime" and (unit := times.seconds_per_unit(old)) != 1:
        new.data = array("d", [seconds / unit for seconds in new.numbers("d")])
    new.attributes = attributes
    return new


def _as_kind_of(old: Vector, new: Vector) -> Vector:
    """Undoes the changes of kind that the way to Python forces."""
    change = (old.kind, new.kind)
    if change == ("integer64", "integer"):
        return elements.integers64(elements.unpack(new))
    if change == ("raw", "integer") and all(0 <= n < 256 for n in new.numbers("i")):
        return Vector("raw", bytes(list(new.numbers("i"))))
    if change == ("factor", "character"):
        return _as_factor(old, new)
    if new.kind == "logical" != old.kind and all(n == NA_INTEGER for n in new.numbers("i")):
        return _all_missing(old, len(new))
    if old.kind == "list" != new.kind:
        return Vector("list", [_element(item) for item in elements.unpack(new)])
    return new


def _as_factor(old: Vector, new: Vector) -> Vector:
    levels = old.strings("levels")
    codes = {None: NA_INTEGER, **{level: code for code, level in enumerate(levels, 1)}}
    if not codes.keys() >= set(new.data):
        return new
    return Vector("integer", array("i", [codes[item] for item in new.data]), old.attributes)


def _all_missing(old: Vector, length: int) -> Vector:
    """A list of nothing but None does not say what it is a list of."""
    missing: dict[str, Any] = {
        "integer": array("i", [NA_INTEGER]),
        "double": array("d", [wire.NA_DOUBLE]),
        "integer64": array("q", [wire.NA_INTEGER64]),
        "complex": array("d", [wire.NA_DOUBLE] * 2),
        "raw": b"\0",
        "character": [None],
        "list": [_element(None)],
    }
    return Vector(old.type, missing.get(old.kind, missing[old.type]) * length, old.attributes)


def _element(item: object) -> Vector:
    vector = None if item is None else elements.pack([item])
    return Vector("NULL", b"") if vector is None else vector
