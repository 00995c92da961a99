"""Sends images to the server, scaled to its limits."""

from __future__ import annotations

import binascii
import io
from typing import Any

from . import png, requests

MAX_SIDE = 2000
MAX_BYTES = 3_000_000


def show_value(value: Any) -> bool:
    """Shows the value of a cell as an image. Returns False if it has none to give."""
    if hasattr(type(value), "_sandcell_show_"):
        return bool(value._sandcell_show_())
    try:
        data = value._repr_png_()
        if isinstance(data, tuple):  # With metadata.
            data = data[0]
        data = binascii.a2b_base64(data) if isinstance(data, str) else bytes(memoryview(data))
    except Exception:  # Its text is still worth having.
        return False
    return png.is_png(data) and show_png(data)


def show_png(data: bytes) -> bool:
    if max(png.size(data)) > MAX_SIDE or len(data) > MAX_BYTES:
        data = _shrink(data)
    return requests.ask(b"I", data, answer=b"A") is not None


def show_pillow(image: Any) -> bool:
    return 0 not in image.size and show_png(_encode_pillow(image))


def _shrink(data: bytes) -> bytes:
    try:
        from PIL import PngImagePlugin
    except ImportError:
        return png.shrink(data, MAX_SIDE, MAX_BYTES)
    return _encode_pillow(PngImagePlugin.PngImageFile(io.BytesIO(data)))


def _encode_pillow(image: Any) -> bytes:
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level * (1 / 256))
    transparent = image.mode.endswith(("A", "a")) or "transparency" in image.info
    image = image.convert("RGBA" if transparent else "RGB")  # A copy, which is ours to scale.
    side = min(max(image.size), MAX_SIDE)
    while True:
        image.thumbnail((side, side))
        output = io.BytesIO()
        image.save(output, "PNG", icc_profile=None)
        if output.tell() <= MAX_BYTES:
            return output.getvalue()
        side = int(side * 0.95 * (MAX_BYTES / output.tell()) ** 0.5)
