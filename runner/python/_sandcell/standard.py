"""Tells the standard library from a user's `token.py`. Imports only what is always loaded."""

import os
import sys
from _frozen_importlib_external import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

_LIBRARY = os.path.dirname(sys.modules["encodings"].__path__[0])
_PATH = [_LIBRARY, *(entry for entry in sys.path if str(entry).endswith("lib-dynload"))]
_NAMES = {
    file.partition(".")[0]
    for folder in _PATH
    if os.path.isdir(folder)
    for file in os.listdir(folder)
}


def find_spec(name: str) -> "ModuleSpec | None":
    return PathFinder.find_spec(name, _PATH) if name in _NAMES else None


def remove_shadows() -> "dict[str, ModuleType]":
    """Takes the modules that pass for standard ones out of sys.modules, and returns them."""
    return {name: sys.modules.pop(name) for name in _NAMES & sys.modules.keys() if _is_shadow(name)}


def _is_shadow(name: str) -> bool:
    file = getattr(sys.modules[name], "__file__", None)
    return isinstance(file, str) and not file.startswith(tuple(_PATH))
