"""Installed distributions, read as data.

uv is never shown the user's environment, where a cell may have planted code. It gets stand-ins
instead: metadata with a name, a version and dependencies, and no files.
"""

from __future__ import annotations

import csv
import glob
import os
import re
import shutil
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

_NAME = r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?"
_VERSION = re.compile(
    r"(\d+!)?\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?(\+[a-z\d.]+)?", re.A
)
# A name, extras, versions and a marker. Never a path or a URL.
_REQUIREMENT = re.compile(
    rf"({_NAME}) *(\[[\w., -]*\] *)?(\(? *[<>=!~][\w.*+!<>=~, -]+\)? *)?(;[\w.'\"()<>=!~ -]+)?",
    re.A,
)
# uv takes a name with such an ending for a file's.
_ARCHIVES = (".whl", ".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")
_STAND_IN = "STAND-IN"


class Distribution(NamedTuple):
    name: str
    version: str
    requires: list[str]
    record: Path  # The .dist-info or .egg-info.


def requirement_name(requirement: str) -> str | None:
    """The normalised name, or None if this is anything but a plain requirement."""
    match = _REQUIREMENT.fullmatch(requirement)
    if not match or match[1].lower().endswith(_ARCHIVES):
        return None
    return re.sub(r"[-_.]+", "-", match[1]).lower()


def read(folders: Iterable[Path]) -> dict[str, Distribution]:
    """By name. As on sys.path, an earlier folder hides a later one."""
    found: dict[str, Distribution] = {}
    for folder in folders:
        for record in sorted([*folder.glob("*.dist-info"), *folder.glob("*.egg-info")]):
            if distribution := _read_one(record):
                found.setdefault(distribution.name, distribution)
    return found


def _read_one(record: Path) -> Distribution | None:
    try:
        source = metadata.PathDistribution(record)
        fields = source.metadata
        name, version = requirement_name(fields["Name"]), fields["Version"]
        if not name or not _VERSION.fullmatch(version):
            return None
        requires = [line for line in source.requires or () if requirement_name(line)]
    except Exception:  # Broken metadata fails in many ways. The package counts as absent.
        return None
    return Distribution(name, version, requires, record)


def versions(found: dict[str, Distribution]) -> dict[str, str]:
    return {name: distribution.version for name, distribution in found.items()}


def self_contained(own: dict[str, Distribution], wanted: list[str]) -> dict[str, Distribution]:
    """The user's packages, whose metadata a cell may have edited, leading to nothing new.

    One that is wanted with extras is left out, so that the index says what those need.
    """
    usable = own.keys() - {requirement_name(line) for line in wanted if "[" in line}
    return {
        name: found._replace(
            requires=[
                re.sub(r"\[[^]]*\]", "", line)
                for line in found.requires
                if requirement_name(line) in usable
            ]
        )
        for name, found in own.items()
        if name in usable
    }


def write_stand_ins(found: dict[str, Distribution], target: Path) -> None:
    for name, version, requires, _ in found.values():
        # A package that does without a declared dependency must not pull it in now.
        needs = [line for line in requires if requirement_name(line) in found or "extra" in line]
        extras = sorted(set(re.findall(r"""extra *== *["']([\w.-]+)""", "\n".join(needs))))
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        lines += (f"Provides-Extra: {extra}" for extra in extras)
        lines += (f"Requires-Dist: {line}" for line in needs)
        record = target / f"{name.replace('-', '_')}-{version}.dist-info"
        files = {
            "METADATA": "\n".join(lines) + "\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            _STAND_IN: "",
        }
        files["RECORD"] = "".join(f"{record.name}/{file},,\n" for file in (*files, "RECORD"))
        record.mkdir()
        for file, text in files.items():
            (record / file).write_text(text, "utf-8")


def remove_stand_ins(target: Path) -> list[str]:
    """Returns the names of those that were there."""
    left = [found for found in read([target]).values() if (found.record / _STAND_IN).exists()]
    for distribution in left:
        shutil.rmtree(distribution.record)
    return [distribution.name for distribution in left]


def link(distribution: Distribution, target: Path) -> None:
    """Gives another overlay the distribution's files and their bytecode."""
    origin = distribution.record.parent
    with open(distribution.record / "RECORD", encoding="utf-8", newline="") as record:
        files = [Path(os.path.normpath(origin / row[0])) for row in csv.reader(record) if row]
    for module in [file for file in files if file.suffix == ".py"]:
        files += module.parent.glob(f"__pycache__/{glob.escape(module.stem)}.*.pyc")
    for file in files:
        if file.is_relative_to(origin) and file.is_file():
            _link_file(file, target / file.relative_to(origin))


def _link_file(file: Path, copy: Path) -> None:
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(file, copy)
        except OSError:
            shutil.copy2(file, copy)
