"""Placements whose launcher is a shell script, so that the far side is on this machine."""

import shlex
from contextlib import suppress
from pathlib import Path

from .client import Json
from .machine import Machine
from .waiting import until


class Launcher:
    """Runs the shell code `first`, and then becomes the far side."""

    def __init__(self, machine: Machine, first: str = "", name: str = "far") -> None:
        self._pids = machine.file(machine.outside / f"{name}.pids", "")
        text = f'#!/bin/sh\necho $$ >> {shlex.quote(str(self._pids))}\n{first}\nexec "$@"\n'
        script = machine.file(machine.outside / name, text)
        script.chmod(0o755)
        self.placement: Json = {"launcher": [str(script)], "command": str(machine.binary)}
        self.placements: Json = {name: self.placement}

    def jobs(self) -> list[int]:
        """The process of each job so far."""
        return [int(line) for line in self._pids.read_text().split("\n")[:-1]]

    def job(self, index: int = 0) -> int:
        until(lambda: len(self.jobs()) > index, "the launcher to start")
        return self.jobs()[index]

    def wait_for_end(self, index: int = 0) -> None:
        pid = self.job(index)
        until(lambda: not is_running(pid), "the job to end")


class Queue(Launcher):
    """Its jobs wait until it is opened."""

    def __init__(self, machine: Machine) -> None:
        self._gate = machine.outside / "open"
        wait = f"until test -e {shlex.quote(str(self._gate))}; do sleep 0.02; done"
        super().__init__(machine, f"echo all nodes are taken >&2\n{wait}")

    def open(self) -> None:
        self._gate.touch()


def is_running(pid: int) -> bool:
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False
