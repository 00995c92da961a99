"""Journals made to order, and their exports."""

import json
from pathlib import Path

from . import journals
from .client import Json
from .machine import Machine

_TIME = "2025-03-01T14:05:09.250Z"


def note(text: str) -> list[Json]:
    return [{"kind": "note", "text": text}]


def cell(language: str, code: str, *results: Json, status: str | None = "succeeded") -> list[Json]:
    begun = {"kind": "cell", "time": _TIME, "language": language, "code": code}
    ending = [{"kind": "ending", "status": status, "duration_ms": 1}] if status else []
    return [begun, *results, *ending]


def record(machine: Machine, *parts: list[Json], name: str = "made", **header: object) -> Path:
    """Write a journal, numbering its cells from 1."""
    first = {"kind": "header", "version": 1, "time": _TIME, "directory": "/srv/air"}
    first |= {"session": "", "token": "", "policy": "Sandboxed.", **header}
    entries = [dict(entry) for part in parts for entry in part]
    for number, entry in enumerate((e for e in entries if e["kind"] == "cell"), start=1):
        entry["number"] = number
    lines = "".join(json.dumps(entry) + "\n" for entry in [first, *entries])
    return machine.file(journals.directory(machine) / f"{name}.jsonl", lines)


def export(machine: Machine, *args: object) -> str:
    result = machine.cli("export", *args)
    assert result.returncode == 0, result.stderr
    return result.stdout
