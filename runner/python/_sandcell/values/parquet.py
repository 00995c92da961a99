"""Writes the least Parquet file: one page a column, uncompressed, with no nulls.

It is the one binary format that DuckDB reads with no other package, and its plain encoding of
numbers is the buffer that R sent.
"""

from __future__ import annotations

import struct
from typing import Any

INT32, INT64, DOUBLE, BYTE_ARRAY = 1, 2, 5, 6
_MAGIC = b"PAR1"
_REQUIRED = _PLAIN = _UNCOMPRESSED = _DATA_PAGE = _UTF8 = 0
_RLE = 3
_LENGTH = struct.Struct("<I")

# A value in Thrift's compact protocol: its type, and its bytes.
Thrift = tuple[int, bytes]


def byte_arrays(strings: list[str]) -> bytes:
    return b"".join([_LENGTH.pack(len(data)) + data for data in map(str.encode, strings)])


def write(path: str, rows: int, columns: list[tuple[int, Any]]) -> None:
    """Each column is a type and its plain encoding. They are named c0, c1 and so on."""
    schema = [_struct({4: _text("frame"), 5: _i32(len(columns))})]
    chunks = []
    with open(path, "r+b") as file:
        file.write(_MAGIC)
        for number, (kind, data) in enumerate(columns):
            name, start = _text(f"c{number}"), file.tell()
            file.writelines([_page_header(rows, len(data)), data])
            chunks.append(_chunk(name, kind, rows, start, file.tell() - start))
            annotation = {6: _i32(_UTF8)} if kind == BYTE_ARRAY else {}
            schema.append(_struct({1: _i32(kind), 3: _i32(_REQUIRED), 4: name, **annotation}))
        group = _struct({1: _list(chunks), 2: _i64(file.tell()), 3: _i64(rows)})
        _, footer = _struct({1: _i32(1), 2: _list(schema), 3: _i64(rows), 4: _list([group])})
        file.writelines([footer, _LENGTH.pack(len(footer)), _MAGIC])


def _page_header(rows: int, size: int) -> bytes:
    page = _struct({1: _i32(rows), 2: _i32(_PLAIN), 3: _i32(_RLE), 4: _i32(_RLE)})
    return _struct({1: _i32(_DATA_PAGE), 2: _i32(size), 3: _i32(size), 5: page})[1]


def _chunk(name: Thrift, kind: int, rows: int, start: int, size: int) -> Thrift:
    form = {1: _i32(kind), 2: _list([_i32(_PLAIN)]), 3: _list([name]), 4: _i32(_UNCOMPRESSED)}
    extent = {5: _i64(rows), 6: _i64(size), 7: _i64(size), 9: _i64(start)}
    return _struct({2: _i64(start), 3: _struct({**form, **extent})})


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _i32(number: int) -> Thrift:
    return 5, _varint(number << 1)


def _i64(number: int) -> Thrift:
    return 6, _varint(number << 1)


def _text(name: str) -> Thrift:
    return 8, _varint(len(name)) + name.encode("ascii")


def _list(items: list[Thrift]) -> Thrift:
    return 9, bytes([0xF0 | items[0][0]]) + _varint(len(items)) + b"".join(b for _, b in items)


def _struct(fields: dict[int, Thrift]) -> Thrift:
    encoded, previous = b"", 0
    for number, (kind, data) in fields.items():
        encoded += bytes([(number - previous) << 4 | kind]) + data
        previous = number
    return 12, encoded + b"\0"
