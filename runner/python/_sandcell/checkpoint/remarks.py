"""Names what a woken copy has lost."""

import _io
import gc
import sys
from _socket import socket
from posix import getcwd

from .. import console
from . import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MOST_NAMES = 6
_MOST_PARTS = 100  # Of a list, a dict or an object, in the search for a descriptor inside it.
_STREAMS = (_io.FileIO, _io.BufferedReader, _io.BufferedWriter, _io.BufferedRandom)
_LIBRARIES_WITH_FILENO = ("psycopg", "psycopg2", "multiprocessing")


class Losses:
    def __init__(self, record: Record, dead: "dict[int, str]") -> None:
        self.record = record
        self.dead = dead
        self.variables = {
            name: value for name, value in vars(console.main).items() if not name.startswith("__")
        }
        selected = getattr(sys.modules.get("_sandcell.sql.connections"), "_selected", None)
        if selected is not None:
            self.variables["the connection of SQL cells"] = selected
        self.closed: list[object] = []  # Connections that `mending` has closed.
        self.children: list[object] = []  # What stands for a process that is gone.
        self._holders = self._find_holders() if dead else {}

    def describe(self) -> "list[str]":
        record = self.record
        threads = [self._name(each) or each.name if each else "unnamed" for each in record.threads]
        children = [name for name in map(self._name, self.children) if name]
        kinds = {
            "files changed or locked since": self._descriptors(is_file=True),
            "connections and pipes": self._descriptors(is_file=False),
            "database connections": [self._name(each) or "sqlite3" for each in self.closed],
            "threads": threads,
            "child processes": children or ["all"] * record.had_children,
            "timers": ["the pending alarm"] * record.had_alarm,
        }
        lost = "; ".join(f"{kind} ({_listed(names)})" for kind, names in kinds.items() if names)
        shared = _listed(_shared_maps())
        sentences = [lost and f"Did not survive: {lost}", shared and f"Not rolled back: {shared}"]
        return list(filter(None, sentences))

    def _name(self, value: object) -> str:
        return next((name for name, each in self.variables.items() if each is value), "")

    def _descriptors(self, is_file: bool) -> "list[str]":
        named, unnamed = [], []
        for fd, target in self.dead.items():
            if (fd in self.record.descriptors.files) != is_file:
                continue
            holder = self._holders.get(fd)
            if is_file:
                named.append(f"{holder}: {_short(target)}" if holder else _short(target))
            elif holder:
                named.append(holder)
            else:
                unnamed.append(target.removeprefix("anon_inode:").partition(":")[0].strip("[]"))
        counts = {kind: unnamed.count(kind) for kind in unnamed}
        return named + [f"{n} {kind}{'s' * (n > 1)}" for kind, n in counts.items()]

    def _find_holders(self) -> "dict[int, str]":
        holders: dict[int, str] = {}
        for depth in (0, 3):  # The file itself makes a better name than what holds it.
            for name in sorted(self.variables, key=lambda name: name == "_"):
                for fd in _descriptors_in(self.variables[name], depth):
                    holders.setdefault(fd, name)
        return holders


def _descriptors_in(value: "Any", depth: int) -> "Iterator[int]":
    kind = type(value)
    if issubclass(kind, (str, bytes, int, float, type, type(sys), type(_listed))):
        return
    library = str(kind.__module__).partition(".")[0]
    try:
        if issubclass(kind, (list, tuple, set, dict)) and len(value) > _MOST_PARTS:
            return
        if kind is _io.TextIOWrapper:
            yield from _descriptors_in(value.buffer, 0)
        elif kind in _STREAMS or issubclass(kind, socket):
            yield value.fileno()
        elif library in _LIBRARIES_WITH_FILENO and hasattr(kind, "fileno"):
            yield value.fileno()
        elif depth:
            for part in gc.get_referents(value)[:_MOST_PARTS]:
                yield from _descriptors_in(part, depth - 1)
    except Exception:  # Closed already.
        pass


def _shared_maps() -> "list[str]":
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
        shared = [line.split(maxsplit=5)[-1].rstrip() for line in maps if " rw-s " in line]
    return [
        "shared memory" if path.startswith(("/dev/", "/memfd:", "[")) else f"mapped {_short(path)}"
        for path in shared
        if not path.startswith("/dev/shm/sem.")
    ]


def _short(path: str) -> str:
    try:
        return path.removeprefix(getcwd() + "/")
    except OSError:
        return path


def _listed(names: "list[str]") -> str:
    names = list(dict.fromkeys(names))
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
