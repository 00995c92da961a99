"""Builds overlays: directories with whatever a list of requirements adds to an environment."""

from __future__ import annotations

import re
from pathlib import Path

import distributions
import interpreters
from cache import Cache, Failure
from distributions import Distribution, versions
from uv_program import Uv

# Names the Python and the date that an overlay was built for.
_BASIS = ".basis"
# Both a shell script and a Python string. The worker sets the variable to its own interpreter.
_LAUNCHER = b"""#!/bin/sh\n'''exec' "${SANDCELL_PYTHON:-python3}" "$0" "$@"\n' '''\n"""
_SHEBANG = re.compile(rb"#!/bin/sh\n'''exec' .*\n' '''\n|#!.*(python|pypy).*\n")


class Installer:
    def __init__(self, cache: Cache, uv: Uv, python: Path, exclude_newer: str) -> None:
        self.python = python
        self._cache = cache
        self._uv = uv
        self._exclude_newer = exclude_newer
        identity = (interpreters.identity(python), exclude_newer, uv.sources.identity())
        self._basis = cache.entry("bases", identity).name

    def prepare(
        self, requirements: list[str], own: dict[str, Distribution], keep: list[Path]
    ) -> Path | None:
        """Returns None if `own` is enough. Versions in `keep` stay if the requirements allow."""
        for requirement in requirements:
            if not distributions.requirement_name(requirement):
                raise Failure(f"{requirement!r} is not a package name with an optional version.")
        if not requirements or _plainly_satisfied(requirements, own) and not keep:
            return None
        kept = distributions.read(filter(self._has_same_basis, keep))
        memo = self._cache.entry("lists", self._basis, sorted(set(requirements)), versions(own))
        if (known := self._recall(memo)) and _agrees(known, kept):
            return known
        overlay = self._build(requirements, own, kept)
        if overlay:
            self._cache.write(memo, overlay.name.encode())
        return overlay

    def _has_same_basis(self, overlay: Path) -> bool:
        return (overlay / _BASIS).is_file() and (overlay / _BASIS).read_text() == self._basis

    def _recall(self, memo: Path) -> Path | None:
        overlay = self._cache.root / "overlays" / memo.read_text() if memo.exists() else None
        return overlay if overlay and overlay.is_dir() else None

    def _build(
        self, requirements: list[str], own: dict[str, Distribution], kept: dict[str, Distribution]
    ) -> Path | None:
        draft = self._cache.draft()
        own = distributions.self_contained(own, requirements)
        distributions.write_stand_ins({**own, **kept}, draft)
        self._install(requirements, draft)
        still_needed = distributions.remove_stand_ins(draft)
        _make_scripts_portable(draft)
        for name in kept.keys() & still_needed:
            distributions.link(kept[name], draft)
        contents = versions(distributions.read([draft]))
        if not contents:
            return None
        (draft / _BASIS).write_text(self._basis)
        overlay = self._cache.entry("overlays", self._basis, contents)
        self._cache.publish(draft, overlay)
        return overlay

    def _install(self, requirements: list[str], draft: Path) -> None:
        """--exact removes the stand-ins that the requirements do not lead to."""
        command = ["pip", "install", "--exact", "--python", self.python, "--target", draft]
        command.append("--compile-bytecode")  # Workers cannot write it themselves.
        if self._exclude_newer:
            command.append(f"--exclude-newer={self._exclude_newer}")
        # uv would consult the index even about what is already there.
        if self._uv.ask(*command, "--offline", "--no-index", "--", *requirements) is None:
            offline = ["--no-index"] if self._uv.sources.no_index else []
            self._uv.run(*command, *offline, "--", *requirements)


def _plainly_satisfied(requirements: list[str], own: dict[str, Distribution]) -> bool:
    """The common cases, which thus work even where uv cannot be had."""
    for requirement in requirements:
        found = own.get(distributions.requirement_name(requirement) or "")
        if not found or re.sub(r"^[\w.-]+", "", requirement) not in ("", f"=={found.version}"):
            return False
    return True


def _agrees(overlay: Path, kept: dict[str, Distribution]) -> bool:
    offered = versions(distributions.read([overlay]))
    return all(offered.get(name, version) == version for name, version in versions(kept).items())


def _make_scripts_portable(draft: Path) -> None:
    """uv points them at the base interpreter, which cannot see the user's environment."""
    for script in filter(Path.is_file, draft.glob("bin/*")):
        content = script.read_bytes()
        if shebang := _SHEBANG.match(content):
            script.unlink()  # It may be a hard link into uv's cache.
            script.write_bytes(_LAUNCHER + content[shebang.end() :])
            script.chmod(0o755)
