"""Makes plt.show() show figures in the result. The environment is left alone, for children."""

from __future__ import annotations

from typing import Any

from .. import figures


def adapt(pyplot: Any) -> None:
    def show(*ignored: object, block: bool | None = None) -> None:
        """Shows the figures in the cell's result, and closes them unless block is False."""
        figures.show_changed()
        if block is not False:
            figures.dismissed.update(dict.fromkeys(figures.open_figures()))
            pyplot.close("all")

    pyplot.show = show
    # Reading the setting through rcParams would go looking for a window system.
    if dict.get(pyplot.rcParams, "backend") not in ("cairo", "pdf", "pgf", "ps", "svg"):
        pyplot.rcParams["backend"] = "agg"
