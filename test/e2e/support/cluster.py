"""A machine from which the recipes of docs/cluster.md work as they are written."""

import re
import shlex
import shutil
from typing import Any

from .client import Json, StdioClient
from .machine import REPOSITORY, Machine
from .slurm import Slurm
from .sshd import Sshd


def recipe(name: str, *more: str) -> Json:
    """The page's placement, with `more` at the end of its launcher."""
    page = (REPOSITORY / "docs/cluster.md").read_text()
    found = re.search(rf"^  {name}:.*\n    launcher: \[([^]]*)\]", page, re.MULTILINE)
    assert found, f"docs/cluster.md has no recipe named {name}"
    return {"launcher": [*re.findall(r"[^,\s]+", found[1]), *more]}


class Cluster:
    """Every host name leads to one private sshd. Slurm's commands are on PATH at both ends."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.slurm = machine.enter_context(Slurm())
        (self.slurm.bin / "sandcell").symlink_to(machine.binary)
        machine.env["PATH"] = f"{self.slurm.bin}:{machine.env['PATH']}"
        self.sshd = machine.enter_context(Sshd({**machine.env}))
        ssh = shlex.join([shutil.which("ssh") or "ssh", *self.sshd.ssh[1:]])
        machine.file(self.slurm.bin / "ssh", f'#!/bin/sh\nexec {ssh} "$@"\n').chmod(0o755)

    def serve(self, name: str, *more: str, **settings: Any) -> StdioClient:
        return self.machine.serve(placements={name: recipe(name, *more)}, **settings)
