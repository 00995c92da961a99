"""Lays out the start of a result as text."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

MAX_ROWS = 20
MAX_COLUMNS = 30
MAX_VALUE = 2000  # A lone value, such as a definition, is shown up to this many characters.
MIN_VALUE = 40
BUDGET = 8000  # Characters for the whole table, with its two header lines.

Row = Sequence[Any]


@dataclass
class Preview:
    names: list[str]
    types: list[str]
    rows: list[Row]
    count: int
    complete: bool  # Whether `count` is of all the rows.


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def render(preview: Preview) -> str:
    shown = min(len(preview.names), MAX_COLUMNS)
    room = min(max(BUDGET // max(shown * (len(preview.rows) + 2), 1), MIN_VALUE), MAX_VALUE)
    lines = [
        [_clipped(_text(value), room) for value in row[:shown]]
        for row in (preview.names, preview.types, *preview.rows)
    ]
    widths = [max(map(_width, column)) for column in zip(*lines)]  # noqa: B905
    return "\n".join([*(_aligned(line, widths) for line in lines), _footer(preview)])


def _aligned(line: list[str], widths: list[int]) -> str:
    padded = (text + " " * (widths[i] - _width(text)) for i, text in enumerate(line))
    return "  ".join(padded).rstrip()


def _footer(preview: Preview) -> str:
    text = count_of(preview.count, "row")
    if not preview.complete:
        text = f"at least {text}"
    if preview.count > len(preview.rows):
        text += f", first {len(preview.rows)} shown"
    if hidden := preview.names[MAX_COLUMNS:]:
        text += f"; {count_of(len(hidden), 'more column')}: {_clipped(', '.join(hidden), 400)}"
    return f"({text})"


def _text(value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    text = str(bytes(value) if isinstance(value, memoryview) else value)[: MAX_VALUE + 1]
    if text in ("", "NULL"):
        return f"'{text}'"
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _clipped(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1] + "…"


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text
    )
