"""Medians as an SVG of bars: a panel for each table, each on a linear scale from zero."""

from collections.abc import Iterator, Sequence
from html import escape

from .report import Table, quantity

# Middle tones and no background, since an image cannot know whether its page is light or dark.
_INK, _OURS, _THEIRS = "#737d89", "#2f81f7", "#8c959f80"
_FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
_COLUMNS = 2
_PANEL, _LABELS, _LONGEST_BAR = 420, 160, 170
_LINE, _BAR, _GAP = 22, 14, 20


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words.replace("`", ""))}</text>'


def _medians(table: Table) -> dict[str, float]:
    return {name: row.median for name, row in table.rows.items() if row.median is not None}


def _panel(table: Table, left: int, top: int) -> Iterator[str]:
    yield _text(left, top + _BAR, table.title, 'font-size="14" font-weight="600"')
    medians = _medians(table)
    for line, name in enumerate(sorted(medians, key=medians.__getitem__), start=1):
        x, y = left + _LABELS, top + line * _LINE + 4
        width = max(1.5, _LONGEST_BAR * medians[name] / max(medians.values()))
        ours = name == "sandcell"
        style = f'fill="{_OURS}" font-weight="600"' if ours else ""
        yield _text(x - 8, y + _BAR - 3, name, f'text-anchor="end" {style}')
        fill = _OURS if ours else _THEIRS
        yield f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{_BAR}" rx="1" fill="{fill}"/>'
        yield _text(x + width + 6, y + _BAR - 3, quantity(medians[name], table.unit), style)


def draw(tables: Sequence[Table]) -> str:
    shapes: list[str] = []
    top = 0
    for first in range(0, len(tables), _COLUMNS):
        band = tables[first : first + _COLUMNS]
        for column, table in enumerate(band):
            shapes += _panel(table, column * _PANEL, top)
        top += (1 + max(len(_medians(table)) for table in band)) * _LINE + _GAP
    shapes.append(_text(0, top + 8, "Medians. Shorter is better. Each panel has its own scale."))
    width, height = _COLUMNS * _PANEL, top + _BAR
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONT}" font-size="12.5" fill="{_INK}">'
    )
    return "\n".join([head, "<title>sandcell beside its peers</title>", *shapes, "</svg>\n"])
