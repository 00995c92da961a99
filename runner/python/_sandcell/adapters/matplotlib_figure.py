"""Makes a figure show itself in the result, whichever backend is chosen."""

from __future__ import annotations

from typing import Any

from .. import console, figures


def adapt(module: Any) -> None:
    def show(self: Any, warn: bool = True) -> None:
        """Shows this figure in the cell's result."""
        figures.show(self)

    module.Figure.show = show
    module.Figure._sandcell_show_ = figures.show
    if figures.show_changed not in console.finishers:
        console.finishers.append(figures.show_changed)
