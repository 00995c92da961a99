"""Chooses the Python that packages are prepared for."""

from __future__ import annotations

import os
import re
import site
import subprocess
import sys
from pathlib import Path

from cache import Cache, Failure, log
from uv_program import Uv


def find(uv: Uv, constraints: list[str]) -> Path:
    """This Python if it will do, or another on the machine, or else one that uv downloads."""
    running = ".".join(map(str, sys.version_info[:3]))
    if all(f"{running}.".startswith(f"{version}.") for version in constraints):
        return Path(sys.executable).resolve()
    request = ",".join(f"=={c}.*" if c[:1].isdigit() else c for c in constraints)
    search = ("python", "find", "--system", "--no-project", request)
    path = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    downloads = str(uv.cache.root / "downloads")
    found = uv.ask(*search, PATH=path) or uv.ask(*search, UV_PYTHON_INSTALL_DIR=downloads)
    if not found:
        log(f"No Python {' '.join(constraints)} is installed. Downloading one")
        links = str(uv.cache.draft())
        uv.run("python", "install", "--install-dir", downloads, request, UV_PYTHON_BIN_DIR=links)
        found = uv.ask(*search, UV_PYTHON_INSTALL_DIR=downloads)
    if not found:
        raise Failure(f"uv found no Python {' '.join(constraints)}.")
    return Path(found).resolve()


def for_sites(uv: Uv, sites: list[Path]) -> Path:
    """A Python of the environment's version. Its own is never run: cells may have written it."""
    named = (re.fullmatch(r"python(3\.\d+)", folder.parent.name) for folder in sites)
    return find(uv, [version[1] for version in named if version][:1])


def visible_sites(sites: list[Path]) -> list[Path]:
    """Where the selected environment finds packages, in order. No `sites` means this Python's."""
    if sites and not any(map(_includes_base, sites)):
        return sites
    return [*sites, Path(site.getusersitepackages()), *map(Path, site.getsitepackages())]


def _includes_base(folder: Path) -> bool:
    settings = folder.parent.parent.parent / "pyvenv.cfg"
    pattern = rb"(?im)^include-system-site-packages\s*=\s*true"
    return os.path.isfile(settings) and bool(re.search(pattern, settings.read_bytes()))


def empty_environment(cache: Cache, python: Path) -> Path:
    """Returns its interpreter, which stays the same as overlays come and go."""
    environment = cache.entry("environments", identity(python))
    if not environment.exists():
        draft = cache.draft()
        if subprocess.run([python, "-I", "-m", "venv", "--without-pip", draft]).returncode != 0:
            raise Failure(f"{python} could not make a virtual environment.")
        for script in draft.glob("bin/[Aa]ctivate*"):  # They name the draft.
            script.unlink()
        cache.publish(draft, environment)
    return environment / "bin/python"


def identity(python: Path) -> object:
    """Changes when the interpreter is upgraded in place."""
    return [python, python.stat().st_mtime_ns]
