"""The recordings under a machine's home, read as any JSONL file is."""

import json
from pathlib import Path

from .client import Json
from .machine import Machine


def directory(machine: Machine) -> Path:
    return machine.home / ".local/state/sandcell/recordings"


def journals(machine: Machine) -> list[Path]:
    return sorted(directory(machine).glob("*.jsonl"))


def entries(journal: Path) -> list[Json]:
    """Those whose line is finished."""
    return [json.loads(line) for line in journal.read_bytes().split(b"\n")[:-1]]


def recorded(machine: Machine) -> list[Json]:
    """The entries of the only journal."""
    (journal,) = journals(machine)
    return entries(journal)


def text_of(found: list[Json], kind: str) -> str:
    return "".join(entry["text"] for entry in found if entry["kind"] == kind)


def outline(found: list[Json]) -> list[str]:
    """A word or two for each entry after the header, and one for each run of output."""
    lines: list[str] = []
    for entry in found[1:]:
        detail = next((entry[key] for key in ("number", "status", "cells") if key in entry), "")
        line = f"{entry['kind']} {detail}".strip()
        if line != "output" or lines[-1:] != [line]:
            lines.append(line)
    return lines
