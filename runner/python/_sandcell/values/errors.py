"""What goes wrong, and where in the value."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class NotFound(AttributeError, KeyError):
    """Suits both `r.name` and `r["name"]`."""

    def __str__(self) -> str:
        return str(self.args[0])


class ConversionError(TypeError):
    pass


NotFound.__module__ = ConversionError.__module__ = "builtins"  # Keeps tracebacks short.


class Unconvertible(Exception):
    """Gathers its place on the way up, so that values which convert pay nothing for it."""

    def __init__(self, what: str) -> None:
        self.what = what
        self.steps: list[object] = []


def unsupported(value: object) -> Unconvertible:
    kind = type(value)
    module = "" if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}."
    return Unconvertible(f"a value of type {module}{kind.__qualname__}")


def convert_each(
    convert: Callable[[Item], Result], items: Iterable[tuple[object, Item]]
) -> list[Result]:
    """Converts the second of each pair. The first is its key, for an error."""
    results = []
    for key, item in items:
        try:
            results.append(convert(item))
        except Unconvertible as error:
            error.steps.insert(0, key)
            raise
    return results


class Converting:
    """A block that words the error. A class, so that contextlib is not in the user's traceback."""

    def __init__(self, name: str, target: str) -> None:
        self._name, self._target = name, target

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, Unconvertible):
            place = self._name + "".join(f"[{step!r}]" for step in error.steps[:8])
            place += "..." * (len(error.steps) > 8)
            message = f"cannot convert {error.what} to {self._target}, at {place}"
            raise ConversionError(message) from None
