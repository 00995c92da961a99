"""Text to and from Arrow, where pandas keeps it, without making a str of each element."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from .errors import Unconvertible
from .wire import NOT_UTF8, Text
from .with_numpy import np

pa: Any = import_module("pyarrow")
pc: Any = import_module("pyarrow.compute")


def to_strings(text: Text) -> Any:
    ends = np.flatnonzero(np.frombuffer(text.encoded, "u1") == 0)
    offsets = np.concatenate([[0], ends - np.arange(len(text))]).astype("i8", copy=False)
    present = np.ones(len(text), bool)
    present[np.frombuffer(text.missing, "i4") - 1] = False
    buffers = (
        np.packbits(present, bitorder="little"),
        offsets,
        text.encoded.translate(None, b"\0"),
    )
    strings = pa.Array.from_buffers(pa.large_string(), len(text), list(map(pa.py_buffer, buffers)))
    try:
        strings.validate(full=True)
    except pa.ArrowInvalid:
        raise Unconvertible(NOT_UTF8) from None
    return strings


def from_strings(column: Any) -> Text:
    """Takes a pandas column that is not empty."""
    strings = pa.array(column).cast(pa.large_string())
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.combine_chunks()
    nothing, nul = (pa.scalar(text, pa.large_string()) for text in ("", "\0"))
    ended = pc.binary_join_element_wise(strings, nothing, nul, null_handling="replace")
    _, offsets, data = ended.buffers()
    size = int(np.frombuffer(offsets, "i8")[len(ended)])
    missing = np.flatnonzero(column.isna().to_numpy()) + 1
    return Text(len(ended), data[:size].to_pybytes(), missing.astype("i4").tobytes())
