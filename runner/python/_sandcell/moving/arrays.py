"""Pickles numpy's views as views, and the data of polars without the help of its threads."""

from __future__ import annotations

import importlib
import mmap
import sys
from typing import Any, NamedTuple

_ROWS_AT_ONCE = 1 << 20


class Piece(NamedTuple):
    """Part of a column. It turns into bytes only as it is written, so few are held at once."""

    series: Any

    def pack(self) -> bytes:
        return bytes(self.series.__getstate__())


def unpack_piece(data: bytes) -> Any:
    series = importlib.import_module("polars").Series()
    series.__setstate__(data)
    return series


def reduce(value: Any) -> Any:
    kind = type(value)
    array = getattr(sys.modules.get("numpy"), "ndarray", None)
    if array and issubclass(kind, array):
        if _is_mapped(value):
            raise TypeError("a copy would no longer write to its file")
        return _reduce_view(value) if kind is array else NotImplemented
    polars: Any = sys.modules.get("polars")
    if kind is getattr(polars, "DataFrame", None):
        return kind, (value.get_columns(),)
    if kind is getattr(polars, "Series", None):
        if value.dtype == polars.Object:
            return kind, (value.name, value.to_list(), polars.Object)
        return _join, (_pieces(value),)
    return NotImplemented


def _pieces(series: Any) -> list[Piece]:
    """Left to itself, polars would have its pool join the chunks."""
    return [
        Piece(chunk.slice(start, _ROWS_AT_ONCE))
        for chunk in series.get_chunks()
        for start in range(0, len(chunk), _ROWS_AT_ONCE)
    ] or [Piece(series.clear())]


def _join(pieces: list[Any]) -> Any:
    return importlib.import_module("polars").concat(pieces, rechunk=False)


def _is_mapped(memory: Any) -> bool:
    while memory is not None and not isinstance(memory, mmap.mmap):
        memory = memory.obj if isinstance(memory, memoryview) else getattr(memory, "base", None)
    return memory is not None


def _reduce_view(array: Any) -> Any:
    base = array.base
    if type(base) is not type(array) or not base.flags.forc:
        return NotImplemented
    if not array.size or array.dtype.hasobject or base.dtype.hasobject:
        return NotImplemented
    offset = array.ctypes.data - base.ctypes.data
    return _view, (base, array.shape, array.dtype, offset, array.strides, array.flags.writeable)


def _view(base: Any, shape: Any, dtype: Any, offset: int, strides: Any, writeable: bool) -> Any:
    view = type(base)(shape, dtype, base, offset, strides)
    view.flags.writeable = writeable and base.flags.writeable
    return view
