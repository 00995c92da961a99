"""Shields the console's late imports from cells, and adapts libraries as cells import them."""

import builtins
import sys
from _thread import get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

# Each has a module in `adapters`, named with "_" for ".".
ADAPTED = {
    "PIL.Image",
    "bdb",
    "getpass",
    "inspect",
    "linecache",
    "matplotlib.figure",
    "matplotlib.pyplot",
    "multiprocessing.spawn",
    "threading",
}
_live = vars(builtins)
_original = {name: value for name, value in _live.items() if name != "_"}
_shielded: "list[int]" = []  # Threads inside a Pristine block.


class Pristine:
    """A block in which the builtins and the standard library are the real ones."""

    def __enter__(self) -> None:
        self._limit = sys.getrecursionlimit()
        if self._limit < 1000:
            sys.setrecursionlimit(1000)
        self._patched = {k: v for k, v in _live.items() if _original.get(k, v) is not v}
        _live.update(_original)
        from . import standard

        self._shadows = standard.remove_shadows()
        _shielded.append(get_ident())

    def __exit__(self, *error: object) -> None:
        _shielded.remove(get_ident())
        sys.modules.update(self._shadows)
        _live.update(self._patched)
        if self._limit < 1000:
            sys.setrecursionlimit(self._limit)


class Finder:
    def find_spec(
        self, name: str, path: object = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        spec = None
        if path is None and get_ident() in _shielded:
            from . import standard

            spec = standard.find_spec(name)
        if name not in ADAPTED:
            return spec
        from . import adapters

        return adapters.adapting(spec or adapters.find_elsewhere(self, name, path, target))


def install() -> None:
    sys.meta_path.insert(0, Finder())
    for name in ADAPTED.intersection(sys.modules):  # Imported by a .pth file.
        from . import adapters

        adapters.adapt(name)
