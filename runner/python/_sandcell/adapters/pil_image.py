"""Makes a Pillow image show itself in the result."""

from __future__ import annotations

from typing import Any

from ..imports import Pristine


def adapt(module: Any) -> None:
    def show(self: Any, title: str | None = None) -> None:
        """Shows this image in the cell's result."""
        _show(self)

    module.Image.show = show
    module.Image._sandcell_show_ = _show


def _show(image: Any) -> bool:
    with Pristine():
        from .. import images
    return images.show_pillow(image)
