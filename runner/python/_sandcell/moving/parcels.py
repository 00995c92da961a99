"""One pickle for each variable, so that a bad one costs no other.

An object that an earlier parcel holds is written as a reference to it, and so stays one object.
Large buffers go to a second file, straight from their memory.
"""

from __future__ import annotations

import contextlib
import importlib
import pickle
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import IO, Any

from . import arrays, by_value, databases, finishing

_PLAIN = {type(None), bool, int, float, str, bytes, tuple, frozenset, BuiltinFunctionType}

Shared = dict[int, tuple[tuple[int, int], object]]  # By id: parcel, place in its memo, object.


class Writer:
    def __init__(self, directory: str) -> None:
        self._directory = directory
        self._shared: Shared = {}

    def write(self, number: int, value: object) -> None:
        path = f"{self._directory}/{number}"
        with open(f"{path}.pickle", "wb") as file, open(f"{path}.data", "wb") as data:
            pickler = _Pickler(file, data, self._shared)
            pickler.dump(value)
        for key, (place, held) in pickler.memo.copy().items():
            if _has_identity(held):
                self._shared[key] = (number, place), held


class Reader:
    def __init__(self, directory: str) -> None:
        self._directory = directory
        self._memos: dict[int, dict[int, Any]] = {}

    def read(self, number: int) -> Any:
        path = f"{self._directory}/{number}"
        with open(f"{path}.pickle", "rb") as file, open(f"{path}.data", "rb") as data:
            unpickler = _Unpickler(file, data, self._memos)
            value = unpickler.load()
        memo = unpickler.memo.copy()
        finishing.finish(memo.values())
        self._memos[number] = memo
        return value


def _has_identity(value: object) -> bool:
    """To share anything else would only make one variable depend on another's loading."""
    kind = type(value)
    if kind in _PLAIN or issubclass(kind, ModuleType) or kind.__module__ == "numpy.dtypes":
        return False
    return not (issubclass(kind, (type, FunctionType)) and by_value.is_importable(value))


class _Pickler(pickle.Pickler):
    def __init__(self, file: IO[bytes], data: IO[bytes], shared: Shared) -> None:
        super().__init__(file, 5, buffer_callback=lambda buffer: _put(data, buffer.raw()))
        self._data, self._shared = data, shared

    def persistent_id(self, value: Any) -> Any:
        if known := self._shared.get(id(value)):
            return known[0]
        if type(value) is arrays.Piece:
            _put(self._data, memoryview(value.pack()))
            return "piece"
        return None

    def reducer_override(self, value: Any) -> Any:
        if issubclass(type(value), ModuleType):
            return _reduce_module(value)
        if value is databases.session_connection():
            return _session_connection, ()
        reduced = arrays.reduce(value)
        return by_value.reduce(value) if reduced is NotImplemented else reduced


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], data: IO[bytes], memos: dict[int, Any]) -> None:
        super().__init__(file, buffers=_buffers(data))
        self._data, self._memos = data, memos

    def persistent_load(self, reference: Any) -> Any:
        if reference == "piece":
            return arrays.unpack_piece(self._data.read(_next_size(self._data)))
        number, place = reference
        return self._memos[number][place]


def _put(data: IO[bytes], buffer: memoryview) -> None:
    data.write(buffer.nbytes.to_bytes(8, "little"))
    data.write(buffer)


def _next_size(data: IO[bytes]) -> int:
    return int.from_bytes(data.read(8), "little")


def _buffers(data: Any) -> Iterator[bytearray]:
    while True:
        buffer = bytearray(_next_size(data))
        if data.readinto(buffer) != len(buffer):
            raise EOFError
        yield buffer


def _reduce_module(module: ModuleType) -> tuple[Any, ...]:
    name = module.__name__
    if sys.modules.get(name) is not module:
        raise pickle.PicklingError(f"{name} was not imported by name")
    inside = [each for each in sys.modules if each.startswith(f"{name}.") and "._" not in each]
    return _import, (name, inside)


def _import(name: str, submodules: list[str]) -> ModuleType:
    module = importlib.import_module(name)
    for submodule in submodules:
        with contextlib.suppress(Exception):
            importlib.import_module(submodule)
    return module


def _session_connection() -> Any:
    return importlib.import_module("_sandcell.sql.database").connection()
