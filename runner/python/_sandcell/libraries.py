"""Serves `L`: puts prepared packages before the interpreter's own."""

from __future__ import annotations

import importlib
import os
import site
import sys
from types import ModuleType

from .imports import Pristine

duckdb_directory: str | None = None
extensions: list[str] = []
is_implicit = False
in_use: bytes | None = None  # The last payload.

_directories: list[str] = []
# Every directory so far, with the sys.path entries that it brings: itself and its .pth lines.
_entries: dict[str, list[str]] = {}


def use(payload: bytes) -> bytes:
    """Returns the loaded distributions that an import would now find in another version."""
    global duckdb_directory, is_implicit, in_use
    in_use = payload
    fields: dict[str, list[str]] = {"path": [], "extension": []}
    for line in os.fsdecode(payload).split("\n"):
        key, _, value = line.partition("=")
        fields.setdefault(key, []).append(value)
    duckdb_directory = fields["duckdb"][0] if "duckdb" in fields else None
    extensions[:] = fields["extension"]
    is_implicit = fields.get("implicit") == ["1"]
    if is_implicit:
        with Pristine():
            from . import missing
        missing.watch_imports()
    if fields["path"] != _directories:
        _switch_to(fields["path"])
    return ", ".join(_outdated()).encode("utf-8", "replace")


def _switch_to(directories: list[str]) -> None:
    old = [entry for directory in _directories for entry in _entries[directory]]
    sys.path[:] = [entry for entry in sys.path if entry not in old]
    first = place = int(sys.path[:1] == [""])  # The working directory stays in front.
    for directory in directories:
        sys.path.insert(place, directory)  # Code in a .pth file imports from here.
        if directory not in _entries:
            _entries[directory] = [directory, *_read_pth_files(directory)]
        sys.path[place : place + 1] = _entries[directory]
        place += len(_entries[directory])
    _replace_in("PYTHONPATH", old, sys.path[first:place])
    _replace_in("PATH", [f"{d}/bin" for d in _directories], [f"{d}/bin" for d in directories])
    os.environ["SANDCELL_PYTHON"] = sys.executable  # What runs the scripts in bin.
    _directories[:] = directories
    _extend_loaded_packages()
    importlib.invalidate_caches()


def _read_pth_files(directory: str) -> list[str]:
    count = len(sys.path)
    site.addsitedir(directory)
    added = sys.path[count:]
    del sys.path[count:]
    return added


def _replace_in(variable: str, old: list[str], new: list[str]) -> None:
    present = os.environ[variable].split(os.pathsep) if os.environ.get(variable) else []
    if entries := [*new, *(entry for entry in present if entry not in old)]:
        os.environ[variable] = os.pathsep.join(entries)
    else:
        os.environ.pop(variable, None)


def _loaded() -> list[dict[str, object]]:
    """The modules' namespaces, got without waking those that load lazily."""
    modules = [m for m in list(sys.modules.values()) if issubclass(type(m), ModuleType)]
    return [object.__getattribute__(module, "__dict__") for module in modules]


def _extend_loaded_packages() -> None:
    """A new distribution may add modules to a package that came from an earlier directory."""
    for namespace in _loaded():
        path = namespace.get("__path__")
        if not (isinstance(path, list) and path):
            continue
        for origin in (d for d in _entries if str(path[0]).startswith(d + os.sep)):
            twins = [directory + str(path[0])[len(origin) :] for directory in _directories]
            path += [twin for twin in twins if twin not in path and os.path.isdir(twin)]


def _outdated() -> list[str]:
    searched = [entry for entry in sys.path if isinstance(entry, str) and entry]
    installed = {folder: _distributions(folder) for folder in (*searched, *_entries)}
    prepared = {name for directory in _entries for name in installed[directory]}
    current = {n: v for folder in reversed(searched) for n, (v, _) in installed[folder].items()}
    return sorted(
        {
            f"{name} {version}"
            for distributions in installed.values()
            for name, (version, record) in distributions.items()
            if name in prepared and current.get(name, version) != version
            if _is_loaded(name, record)
        }
    )


def _distributions(folder: str) -> dict[str, tuple[str, str]]:
    """Versions and records by name. File names are enough, and importlib.metadata loads slowly."""
    found = {}
    try:
        files = os.listdir(folder)
    except OSError:
        return {}
    for file in files:
        stem, suffix = os.path.splitext(file)
        if suffix in (".dist-info", ".egg-info") and "-" in stem:
            name, version = stem.split("-")[:2]
            name = name.lower().replace("_", "-").replace(".", "-")
            found[name] = (version, os.path.join(folder, file))
    return found


def _is_loaded(name: str, record: str) -> bool:
    prefix = os.path.dirname(record) + os.sep
    files = [namespace.get("__file__") for namespace in _loaded()]
    loaded = {f[len(prefix) :] for f in files if isinstance(f, str) and f.startswith(prefix)}
    if listed := _lines(f"{record}/RECORD"):
        return any(line.partition(",")[0] in loaded for line in listed)
    tops = _lines(f"{record}/top_level.txt") or [name.replace("-", "_")]  # As Debian installs.
    return any(file.partition(os.sep)[0].partition(".")[0] in tops for file in loaded)


def _lines(path: str) -> list[str]:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read().splitlines()
    except OSError:
        return []
