"""Tells the server of a module that is not installed, to have it prepared or to get a notice."""

from __future__ import annotations

import dis
import sys
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType

from . import libraries, requests, sources

# No index has these, and whoever registers such a name there means no good. Python 3.9 has no list.
_STANDARD = getattr(sys, "stdlib_module_names", {"msvcrt", "tkinter", "winreg", "winsound"})


class Preparer:
    """The finder of last resort."""

    def find_spec(
        self, name: str, path: object = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (libraries.is_implicit and path is None and _could_be_installed(name)):
            return None
        if not _is_written_in_cell(name, sys._getframe(1)):
            return None
        if spec := self._find_elsewhere(name):  # A finder may have been added after this one.
            return spec
        outcome, _, reason = requests.question("need", name).partition(b"\n")
        if spec := self._find_elsewhere(name):
            return spec
        message = f"No module named {name!r}"
        if outcome == b"error":
            message += f", and it could not be prepared: {reason.decode('utf-8', 'replace')}"
        raise ModuleNotFoundError(message, name=name)

    def _find_elsewhere(self, name: str) -> ModuleSpec | None:
        others = [f for f in sys.meta_path if f is not self and hasattr(f, "find_spec")]
        return next(filter(None, (finder.find_spec(name, None) for finder in others)), None)


_preparer = Preparer()


def watch_imports() -> None:
    if _preparer not in sys.meta_path:
        sys.meta_path.append(_preparer)


def report(error: ImportError) -> None:
    """Asks for a notice. A library may have wrapped the error in one of its own."""
    cause = error if error.name else error.__cause__ or error.__context__
    if not (isinstance(cause, ModuleNotFoundError) and isinstance(cause.name, str)):
        return
    parent = sys.modules.get(cause.name.rpartition(".")[0])
    # What an ordinary package lacks is a typo. What a namespace lacks is another distribution.
    if _could_be_installed(cause.name) and not getattr(parent, "__file__", None):
        requests.question("missing", cause.name)


def _could_be_installed(name: str) -> bool:
    return not name.startswith("_") and name.partition(".")[0] not in _STANDARD


def _is_written_in_cell(name: str, frame: FrameType | None) -> bool:
    """False for a library's optional import, even one made from C, and for a mere search."""
    while frame and frame.f_code.co_filename.startswith("<frozen importlib._bootstrap"):
        frame = frame.f_back
    if not frame or frame.f_code.co_filename not in sources:
        return False
    for step in dis.get_instructions(frame.f_code):
        if step.offset >= frame.f_lasti and step.opname != "EXTENDED_ARG":
            return step.opname == "IMPORT_NAME" and step.argval.partition(".")[0] == name
    return False
