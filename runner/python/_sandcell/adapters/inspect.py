"""Lets inspect find the source of a class, for which it would want a file behind __main__."""

from __future__ import annotations

from ..imports import Pristine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def adapt(inspect: Any) -> None:
    original_getfile, original_findsource = inspect.getfile, inspect.findsource

    def getfile(object: object) -> Any:
        place = _locate(object)
        return place[0] if place else original_getfile(object)

    def findsource(object: object) -> Any:
        place = _locate(object)
        if place is None:
            return original_findsource(object)
        return inspect.linecache.getlines(place[0]), place[1] - 1

    inspect.getfile, inspect.findsource = getfile, findsource


def _locate(value: object) -> tuple[str, int] | None:
    if not isinstance(value, type) or value.__module__ != "__main__":
        return None
    with Pristine():
        from .. import definitions
    found = definitions.find(value)
    return (found[0], definitions.lines(found[1]).start) if found else None
