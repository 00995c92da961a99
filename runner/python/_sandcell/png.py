"""Just enough PNG to shrink an image where Pillow is not installed."""

from __future__ import annotations

import itertools
import struct
import zlib
from collections.abc import Iterator

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_HEADER = struct.Struct(">IIBBBBB")
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # By colour type.


def is_png(data: bytes) -> bool:
    return data.startswith(_SIGNATURE) and data[12:16] == b"IHDR" and len(data) > 33


def size(data: bytes) -> tuple[int, int]:
    width, height = struct.unpack_from(">II", data, 16)
    return width, height


def shrink(data: bytes, max_side: int, max_bytes: int) -> bytes:
    """Keeps every n-th pixel, for the least n that fits."""
    chunks = list(_chunks(data))
    width, height, depth, colour, _, _, interlaced = _HEADER.unpack(chunks[0][1])
    if interlaced:  # The first pass is the whole picture at an eighth of its size.
        width, height = _ceil(width, 8), _ceil(height, 8)
    bits = depth * _CHANNELS[colour]
    filtered = zlib.decompress(b"".join(body for kind, body in chunks if kind == b"IDAT"))
    rows = list(_rows(filtered, height, _ceil(width * bits, 8), _ceil(bits, 8)))
    palette = [chunk for chunk in chunks if chunk[0] in (b"PLTE", b"tRNS")]
    step = _ceil(max(width, height), max_side)
    while True:
        header = _HEADER.pack(_ceil(width, step), _ceil(height, step), depth, colour, 0, 0, 0)
        pixels = b"".join(b"\0" + _sample(row, width, bits, step) for row in rows[::step])
        result = _join([(b"IHDR", header), *palette, (b"IDAT", zlib.compress(pixels))])
        if len(result) <= max_bytes:
            return result
        if step >= max(width, height):
            raise ValueError("the PNG is too large to show, even as one pixel")
        step += 1


def _ceil(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = len(_SIGNATURE)
    while at + 12 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        yield kind, data[at + 8 : at + 8 + length]
        at += length + 12


def _join(chunks: list[tuple[bytes, bytes]]) -> bytes:
    return _SIGNATURE + b"".join(
        struct.pack(">I4s", len(body), kind) + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in [*chunks, (b"IEND", b"")]
    )


def _rows(filtered: bytes, height: int, length: int, pixel: int) -> Iterator[bytearray]:
    above = bytearray(length)
    for start in itertools.islice(itertools.count(0, length + 1), height):
        row = bytearray(filtered[start + 1 : start + 1 + length])
        if filtered[start]:
            _unfilter(filtered[start], row, above, pixel)
        yield row
        above = row


def _unfilter(method: int, row: bytearray, above: bytearray, pixel: int) -> None:
    for i, up in enumerate(above):
        left, corner = (row[i - pixel], above[i - pixel]) if i >= pixel else (0, 0)
        if method == 1:
            guess = left
        elif method == 2:
            guess = up
        elif method == 3:
            guess = (left + up) // 2
        else:  # Paeth: the neighbour nearest to left + up - corner.
            a, b, c = abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)
            guess = left if a <= b and a <= c else up if b <= c else corner
        row[i] = (row[i] + guess) & 255


def _sample(row: bytearray, width: int, bits: int, step: int) -> bytes:
    if bits < 8:
        digits = format(int.from_bytes(row, "big"), f"0{len(row) * 8}b")
        kept = "".join(digits[x * bits : (x + 1) * bits] for x in range(0, width, step))
        length = _ceil(len(kept), 8)
        return int(kept.ljust(length * 8, "0"), 2).to_bytes(length, "big")
    pixel = bits // 8
    sampled = bytearray(_ceil(width, step) * pixel)
    for offset in range(pixel):
        sampled[offset::pixel] = row[offset :: pixel * step]
    return bytes(sampled)
