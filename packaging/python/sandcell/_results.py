"""What a server offers and what it answers."""

import base64
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from mcp.types import CallToolResult, ImageContent, TextContent


@dataclass(frozen=True)
class Tool:
    """What a model needs to know in order to call a tool."""

    name: str
    description: str
    input_schema: dict[str, Any]


@dataclass(frozen=True)
class Text:
    text: str

    def __str__(self) -> str:
        return self.text

    # Never HTML or Markdown: what a sandbox prints must not run in the reader's browser.
    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": self.text.removesuffix("\n")}


@dataclass(frozen=True)
class Image:
    data: bytes
    mime_type: str = "image/png"

    @property
    def base64(self) -> str:
        return base64.b64encode(self.data).decode()

    @property
    def data_url(self) -> str:
        return f"data:{self.mime_type};base64,{self.base64}"

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.data)

    def __repr__(self) -> str:
        return f"<Image {self.mime_type}, {len(self.data)} bytes>"

    def _repr_png_(self) -> bytes | None:
        return self.data if self.mime_type == "image/png" else None


@dataclass(frozen=True)
class Result:
    """Text and images in the order they were made. An exception in a cell is ordinary text."""

    parts: tuple[Text | Image, ...]
    is_error: bool = False

    @classmethod
    def from_mcp(cls, result: CallToolResult) -> Self:
        parts: list[Text | Image] = []
        for block in result.content:
            if isinstance(block, TextContent):
                parts.append(Text(block.text))
            elif isinstance(block, ImageContent):
                parts.append(Image(base64.b64decode(block.data), block.mime_type))
        return cls(tuple(parts), result.is_error)

    @property
    def text(self) -> str:
        texts = [part.text for part in self.parts if isinstance(part, Text)]
        return "\n".join([text.removesuffix("\n") for text in texts[:-1]] + texts[-1:])

    @property
    def images(self) -> list[Image]:
        return [part for part in self.parts if isinstance(part, Image)]

    def __iter__(self) -> Iterator[Text | Image]:
        return iter(self.parts)

    def __str__(self) -> str:
        return self.text

    def _ipython_display_(self) -> None:
        from IPython.display import display  # Only IPython calls this, so it is installed.

        display(*self.parts)  # type: ignore[no-untyped-call]
