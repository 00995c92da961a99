"""Reads passwords from the cell's input: there is no terminal, and nothing echoes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def adapt(module: Any) -> None:
    def getpass(prompt: str = "Password: ", stream: object = None, **options: object) -> str:
        return input(prompt)

    module.getpass = getpass
