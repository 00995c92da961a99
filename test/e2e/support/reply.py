"""A tool result, with checks that chain."""

from __future__ import annotations

import base64
import re
from typing import Any


class Reply:
    def __init__(self, message: dict[str, Any]) -> None:
        assert "result" in message, f"expected a result: {message}"
        self.result = message["result"]
        self.content = self.result["content"]
        self.is_error = bool(self.result.get("isError"))
        self.text = "\n".join(c["text"] for c in self.content if c["type"] == "text")
        self.images = [base64.b64decode(c["data"]) for c in self.content if c["type"] == "image"]

    def __repr__(self) -> str:
        text = self.text if len(self.text) < 2000 else f"{self.text[:1000]} … {self.text[-1000:]}"
        return f"Reply({text!r}, images={len(self.images)}, is_error={self.is_error})"

    def has(self, *parts: str) -> Reply:
        """Check that the parts appear in order. A number inside a longer word does not count."""
        position = 0
        for part in parts:
            pattern = r"\b" * part[0].isdigit() + re.escape(part) + r"\b" * part[-1].isdigit()
            found = re.compile(pattern).search(self.text, position)
            assert found, f"expected {part!r} in {self}"
            position = found.end()
        return self

    def lacks(self, *parts: str) -> Reply:
        for part in parts:
            assert part not in self.text, f"did not expect {part!r} in {self}"
        return self

    def notice(self, start: str) -> str:
        """Return the line of the first notice that begins so."""
        return start + self.has(start).text.split(start, 1)[1].split("\n")[0]

    def ok(self) -> Reply:
        assert not self.is_error, f"unexpected isError: {self}"
        return self

    def fails(self) -> Reply:
        assert self.is_error, f"expected isError: {self}"
        return self

    def plots(self, count: int) -> Reply:
        assert len(self.images) == count, f"expected {count} images: {self}"
        assert all(image.startswith(b"\x89PNG") for image in self.images), "not a PNG"
        return self
