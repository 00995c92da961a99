"""Small changes to libraries that expect a terminal, a window or a script file.

Each module has an `adapt(module)`, which runs right after the library that `imports.ADAPTED` names
is imported. This file runs outside `Pristine`, so it imports nothing from the standard library.
"""

import sys

from ..imports import Pristine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


def adapt(name: str) -> None:
    module = sys.modules[name]
    adapter = f"{__name__}.{name.replace('.', '_').lower()}"
    with Pristine():
        if sys.modules.get(name) is module:  # Otherwise it is a user's file of the same name.
            __import__(adapter)
            sys.modules[adapter].adapt(module)


def find_elsewhere(asker: object, name: str, *where: "Any") -> "ModuleSpec | None":
    for finder in sys.meta_path:
        if finder is not asker and hasattr(finder, "find_spec"):
            spec = finder.find_spec(name, *where)
            if spec is not None:
                return spec
    return None


def adapting(spec: "ModuleSpec | None") -> "ModuleSpec | None":
    if spec is not None and spec.loader is not None:
        spec.loader = _Loader(spec)  # type: ignore[assignment]
    return spec


class _Loader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, spec: "ModuleSpec") -> None:
        self._spec = spec
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def exec_module(self, module: "ModuleType") -> None:
        self._spec.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        if sys.modules.get(self._spec.name) is module:
            adapt(self._spec.name)
