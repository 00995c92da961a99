"""Puts back the links that pandas and matplotlib leave out of their pickles."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable
from typing import Any

from ..imports import Pristine


def finish(loaded: Iterable[object]) -> None:
    frame = getattr(sys.modules.get("pandas.core.generic"), "NDFrame", ())
    figure = getattr(sys.modules.get("matplotlib.figure"), "Figure", ())
    for each in loaded if frame or figure else ():
        if issubclass(type(each), frame):
            _copy_on_write(each)
        elif issubclass(type(each), figure):
            _watch(each)


def _copy_on_write(frame: Any) -> None:
    """Frames still share their memory, but no longer know it: a write to one would reach all."""
    for block in frame._mgr.blocks:
        if hasattr(block, "refs"):  # Before pandas 2, such a write was meant to.
            block.refs.add_index_reference(_lasting_index())


@functools.cache
def _lasting_index() -> Any:
    return sys.modules["pandas"].Index([])


def _watch(figure: Any) -> None:
    """Has the figure shown again when it changes, and not before."""
    with Pristine():
        from .. import figures
    for artist in figure.findobj(include_self=False):
        artist.stale_callback = lambda artist, stale: setattr(figure, "stale", stale)
    figures.Watch(figure).changed = False
