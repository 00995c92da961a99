"""An R data frame for DuckDB: its buffers in a Parquet file, and a query that gives them types."""

from __future__ import annotations

from typing import Any

from . import frames, parquet, times
from .errors import Unconvertible, convert_each
from .wire import NA_INTEGER, NA_INTEGER64, NA_PAYLOAD, Vector


def export(frame: Vector, path: str) -> str:
    if not frame.data:
        raise Unconvertible("a data frame without columns")
    names, table = frame.strings("names"), _Table()
    expressions = convert_each(table.add, zip(names, frame.data))
    parquet.write(path, frames.row_count(frame), table.columns)
    labels = [_quoted(name or f"column{i}", '"') for i, name in enumerate(names)]
    selected = ", ".join(f"{value} AS {label}" for value, label in zip(expressions, labels))
    # Qualified, because a column of the frame may have the name of one of the file.
    return f"SELECT {selected} FROM read_parquet({_quoted(path)}) AS file"


class _Table:
    def __init__(self) -> None:
        self.columns: list[tuple[int, Any]] = []

    def add(self, column: Vector) -> str:
        """Returns the expression that reads the column."""
        kind = column.kind
        if kind == "character":
            # No string of R's holds a NUL.
            data = parquet.byte_arrays(["\0" if text is None else text for text in column.data])
            return f"nullif({self._store(parquet.BYTE_ARRAY, data)}, chr(0))"
        if kind == "integer64":
            return f"nullif({self._store(parquet.INT64, column.data)}, {NA_INTEGER64})"
        if column.type in ("logical", "integer"):
            number = f"nullif({self._store(parquet.INT32, column.data)}, {NA_INTEGER})"
            if kind == "factor":
                return _level(number, column.strings("levels"))
            return f"{number} != 0" if kind == "logical" else number
        if column.type == "double":
            return self._add_doubles(column)
        raise Unconvertible(f"a column of type {kind}")

    def _add_doubles(self, column: Vector) -> str:
        number = self._store(parquet.DOUBLE, column.data)
        if column.kind == "double":
            low_word = self._store(parquet.INT32, column.numbers("i")[::2].tobytes())
            return f"if(isnan({number}) AND {low_word} = {NA_PAYLOAD}, NULL, {number})"
        number = f"if(isnan({number}), NULL, {number})"
        if column.kind == "Date":
            return f"DATE '1970-01-01' + floor({number})::INTEGER"
        microseconds = f"({number} * {times.seconds_per_unit(column)}e6)::BIGINT"
        if column.kind == "difftime":
            return f"to_microseconds({microseconds})"
        return f"make_timestamp({microseconds}) AT TIME ZONE 'UTC'"

    def _store(self, kind: int, data: bytes) -> str:
        if len(data) >= 2**31:
            raise Unconvertible("a column of more than 2 GB")
        self.columns.append((kind, data))
        return f"file.c{len(self.columns) - 1}"


def _level(code: str, levels: list[str | None]) -> str:
    known = ", ".join(_quoted(level) for level in levels if level is not None)
    if not known:
        return "NULL::VARCHAR"
    every = ", ".join("NULL" if level is None else _quoted(level) for level in levels)
    return f"([{every}][{code}])::ENUM({known})"


def _quoted(text: str, mark: str = "'") -> str:
    return mark + text.replace(mark, mark * 2) + mark
