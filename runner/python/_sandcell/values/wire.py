"""The file in which a value crosses: R's own vectors and attributes, as plain buffers."""

from __future__ import annotations

import io
import struct
from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import Any, BinaryIO

from .errors import Unconvertible, convert_each

# In the order of runner/r/values_wire.R.
TYPES = ("NULL", "logical", "integer", "double", "complex", "raw", "character", "list")
_WIDTHS = {"NULL": 0, "logical": 4, "integer": 4, "double": 8, "complex": 16, "raw": 1}
_HEADER = struct.Struct("3d")  # The type, the length, and the number of attributes.
_TEXT_HEADER = struct.Struct("2d")  # The number of bytes, and of missing strings.
_CLASSES = ("data.frame", "factor", "Date", "POSIXct", "difftime", "integer64")

NOT_UTF8 = "text that is not valid UTF-8"
NA_INTEGER = -(2**31)
NA_INTEGER64 = -(2**63)
NA_PAYLOAD = 1954  # The low word of the NaN that R takes for NA.
NA_BITS = 0x7FF8 << 48 | NA_PAYLOAD
NA_DOUBLE: float = struct.unpack("d", struct.pack("q", NA_BITS))[0]


class Vector:
    """`data` is a list of vectors, a list of `str | None`, or any buffer, according to `type`."""

    def __init__(self, type: str, data: Any, attributes: dict[str, Vector] | None = None) -> None:
        self.type = type
        self.data = data
        self.attributes = attributes or {}

    def __len__(self) -> int:
        if self.type in ("character", "list"):
            return len(self.data)
        return memoryview(self.data).nbytes // (_WIDTHS[self.type] or 1)

    @property
    def kind(self) -> str:
        """The class that gives the data its meaning, or else the type."""
        classes = self.strings("class")
        return next((name for name in _CLASSES if name in classes), self.type)

    def numbers(self, code: str) -> Any:
        """The buffer as a sequence of the `array` module's type `code`."""
        return memoryview(self.data).cast("B").cast(code) if len(self) else array(code)  # type: ignore[call-overload]

    def strings(self, attribute: str) -> list[Any]:
        found = self.attributes.get(attribute)
        return found.data if found is not None and found.type == "character" else []

    def having(self, attribute: str, strings: Sequence[str | None]) -> Vector:
        self.attributes[attribute] = Vector("character", list(strings))
        return self


class Text(Vector):
    """Strings as they are in the file. They become objects only if `data` is asked for."""

    def __init__(self, length: int, encoded: bytes, missing: bytes) -> None:
        self.type, self.attributes = "character", {}
        self._length, self.encoded, self.missing = length, encoded, missing

    @classmethod
    def of(cls, strings: Sequence[Any]) -> Text:
        missing = array("i")
        try:
            joined = "\0".join(strings)
        except TypeError:
            missing.extend([i for i, string in enumerate(strings, 1) if string is None])
            joined = "\0".join([string or "" for string in strings])
        try:
            return cls(len(strings), joined.encode() + b"\0" * bool(strings), missing.tobytes())
        except UnicodeEncodeError:
            raise Unconvertible("a str with a lone surrogate") from None

    def __len__(self) -> int:
        return self._length

    @cached_property
    def data(self) -> list[Any]:
        try:
            strings: list[Any] = self.encoded.decode().split("\0")
        except UnicodeDecodeError:
            raise Unconvertible(NOT_UTF8) from None
        strings.pop()
        for position in array("i", self.missing):
            strings[position - 1] = None
        return strings


def load(path: str) -> Vector:
    with open(path, "rb") as file:
        return read(file)


def save(vector: Vector, path: str) -> None:
    # Without truncation, after which ext4 would write the file to disk as it is closed.
    with open(path, "r+b") as file:
        write(vector, file)


def read(file: BinaryIO) -> Vector:
    code, length, attributes = map(int, _HEADER.unpack(file.read(_HEADER.size)))
    type = TYPES[code]
    if type == "list":
        vector = Vector(type, [read(file) for _ in range(length)])
    elif type == "character":
        vector = _read_text(file, length)
    else:
        vector = Vector(type, file.read(length * _WIDTHS[type]))
    if attributes:
        vector.attributes = {name: read(file) for name in _read_text(file, attributes).data}
    return vector


def write(vector: Vector, file: BinaryIO) -> None:
    file.write(_HEADER.pack(TYPES.index(vector.type), len(vector), len(vector.attributes)))
    if vector.type == "list":
        _write_each(vector.data, vector.strings("names"), file)
    elif vector.type == "character":
        _write_text(vector if isinstance(vector, Text) else Text.of(vector.data), file)
    else:
        file.write(vector.data)
    if vector.attributes:
        _write_text(Text.of(list(vector.attributes)), file)
        for attribute in vector.attributes.values():
            write(attribute, file)


def to_text(vector: Vector) -> str:
    file = io.BytesIO()
    write(vector, file)
    return file.getvalue().hex()


def from_text(text: str) -> Vector:
    return read(io.BytesIO(bytes.fromhex(text)))


def _write_each(vectors: list[Vector], names: list[str], file: BinaryIO) -> None:
    keys = names or range(len(vectors))
    convert_each(lambda vector: write(vector, file), zip(keys, vectors))


def _read_text(file: BinaryIO, length: int) -> Text:
    size, missing = map(int, _TEXT_HEADER.unpack(file.read(_TEXT_HEADER.size)))
    return Text(length, file.read(size), file.read(4 * missing))


def _write_text(text: Text, file: BinaryIO) -> None:
    if text.encoded.count(0) != len(text):
        raise Unconvertible("a str with a NUL character")
    header = _TEXT_HEADER.pack(len(text.encoded), len(text.missing) // 4)
    file.writelines([header, text.encoded, text.missing])
