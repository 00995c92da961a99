"""Shows each matplotlib figure once for each state in which a cell leaves it."""

from __future__ import annotations

import io
import sys
import weakref
import zlib
from typing import Any

from . import images
from .channel import channel


class Watch:
    """A figure's `stale_callback`. The `stale` flag would not do: any drawing clears it."""

    def __init__(self, figure: Any) -> None:
        self.changed = True
        self.checksum: int | None = None
        self.shown_in = 0
        self._previous, figure.stale_callback = figure.stale_callback, self

    def __call__(self, figure: Any, stale: bool) -> None:
        self.changed = True
        if self._previous:
            self._previous(figure, stale)


# Figures that plt.show() closed, which a later cell can still add to through their variables.
dismissed: weakref.WeakKeyDictionary[Any, None] = weakref.WeakKeyDictionary()


def open_figures() -> list[Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    managers = helpers.Gcf.figs if helpers else {}
    return [managers[number].canvas.figure for number in sorted(managers)]


def show_changed() -> None:
    first_error = None
    for figure in [*dismissed, *open_figures()]:
        try:
            if _watch(figure).changed and _has_content(figure):
                _show(figure, again=False)
        except Exception as error:  # The other figures can still be drawn.
            first_error = first_error or error
    if first_error:
        raise first_error


def show(figure: Any) -> bool:
    """Shows a figure that was asked for, unless this cell has already shown it as it is."""
    _show(figure, again=_watch(figure).shown_in != channel.cell)
    return True


def _watch(figure: Any) -> Watch:
    callback = figure.stale_callback
    return callback if isinstance(callback, Watch) else Watch(figure)


def _has_content(figure: Any) -> bool:
    return len(figure.get_children()) > 1  # One is the background.


def _show(figure: Any, again: bool) -> None:
    if not channel.in_cell:
        return
    watch = _watch(figure)
    output = io.BytesIO()
    dpi = min(figure.dpi, images.MAX_SIDE / max(figure.get_size_inches()))
    try:
        figure.savefig(output, format="png", dpi=dpi, bbox_inches="tight", transparent=False)
    finally:
        watch.changed = False  # Also on failure, or every later cell would fail the same way.
    checksum = zlib.crc32(output.getvalue())
    if again or checksum != watch.checksum:
        watch.checksum, watch.shown_in = checksum, channel.cell
        images.show_png(output.getvalue())
