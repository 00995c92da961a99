"""What a session holds outside its variables."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
from typing import Any

from .. import console, libraries, sources
from ..channel import channel


class Surroundings:
    def __init__(self) -> None:
        self.libraries = libraries.in_use
        self.environment = dict(os.environb)
        self.path = [entry for entry in sys.path if isinstance(entry, str)]
        self.recursion_limit = sys.getrecursionlimit()
        self.sources = dict(sources)
        self.future_flags = console.future_flags
        self.cell = channel.cell
        self.unread = channel.unread()  # The server sends on without waiting for our answer.

    def restore(self) -> None:
        channel.cell = self.cell
        channel.put_back(self.unread)
        if self.libraries is not None:
            libraries.use(self.libraries)
        os.environb.clear()
        os.environb.update(self.environment)
        sys.path[:] = self.path
        sys.setrecursionlimit(self.recursion_limit)
        sources.update(self.sources)
        console.future_flags = self.future_flags


# The functions that get and set the state of a module's own generator.
_GENERATORS = {"random": ("getstate", "setstate"), "numpy.random": ("get_state", "set_state")}


def random_states() -> dict[str, Any]:
    states = {}
    for module, (getter, _) in _GENERATORS.items():
        with contextlib.suppress(KeyError, AttributeError):
            states[module] = getattr(sys.modules[module], getter)()
    return states


def set_random_states(states: dict[str, Any]) -> None:
    for module, state in states.items():
        getattr(importlib.import_module(module), _GENERATORS[module][1])(state)
