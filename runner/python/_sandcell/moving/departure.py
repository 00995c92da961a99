"""In the woken copy: writes the session to a private directory, and becomes a fresh worker."""

from __future__ import annotations

import gc
import os
import shutil
import signal
import sys
import tempfile
import warnings
from _thread import get_ident
from typing import Any, NoReturn

from .. import console, fork_hooks, streams
from ..channel import channel
from . import databases, manifest, parcels, surroundings, tables, watchdog

_THE_CONSOLES = {"__builtins__", "__loader__", "__name__", "__spec__", "__warningregistry__"}
_FIRST_FREE_DESCRIPTOR = 5
_RECURSION_LIMIT = 10_000  # Pickling takes several frames for each link of a chain.


def leave(paused: list[databases.Paused], reason: str, remarks: list[str]) -> NoReturn:
    directory = None
    try:
        gc.disable()  # A finalizer may wait for a thread.
        fork_hooks.copying_thread = get_ident()
        warnings.simplefilter("ignore")
        signal.pthread_sigmask(signal.SIG_SETMASK, {signal.SIGINT})  # Until the arrival.
        directory = tempfile.mkdtemp("", "move-", os.environ.get("SANDCELL_MANAGED_TMPDIR"))
        _write(directory, paused, reason, remarks)
        _become_fresh(directory)
    finally:
        if directory:
            shutil.rmtree(directory, ignore_errors=True)
        os._exit(1)


def _write(directory: str, paused: list[databases.Paused], reason: str, remarks: list[str]) -> None:
    contents: dict[str, Any] = {
        name: value
        for name, value in vars(console.main).items()
        if isinstance(name, str) and name not in _THE_CONSOLES
    }
    contents[manifest.RANDOM] = surroundings.random_states()
    left = []
    session = databases.session_connection()
    for database in paused:
        if database.connection is session and database.lost_its_spill():
            left.append(f"{manifest.TABLES} (their spill files have changed)")
        elif database.connection is session:
            contents[manifest.TABLES] = session
    if databases.selected_connection() not in (None, session):
        left.append("the connection of SQL cells (they use the session's DuckDB again)")
    plan = manifest.Manifest(reason, remarks, surroundings.Surroundings(), {}, left)

    def work(begin: watchdog.Begin, given_up: set[int]) -> None:
        _silence()
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        writer = parcels.Writer(directory)
        for number, (name, value) in enumerate(contents.items()):
            if number in given_up:
                plan.left.append(name)
                continue
            begin(number)
            try:
                is_tables = name == manifest.TABLES
                writer.write(number, tables.save(value, directory) if is_tables else value)
                plan.parcels[name] = number
            except BaseException:  # Rust's panics are no Exception.
                plan.left.append(name)
        begin(-1)
        manifest.write(plan, directory)

    watchdog.run(work, directory)


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for fd in range(3):
        os.dup2(nowhere, fd)


def _become_fresh(directory: str) -> NoReturn:
    """Starts as the first worker did, whatever cells have done to sys and the environment."""
    command = _strings("/proc/self/cmdline")
    script = next(n for n, word in enumerate(command) if word.endswith(b"/worker.py"))
    environment = dict(entry.partition(b"=")[::2] for entry in _strings("/proc/self/environ"))
    places = (
        streams.SPARE_INPUT,
        streams.SPARE_OUTPUT,
        streams.SPARE_OUTPUT,
        channel.fd,
        streams.LINE,
    )
    for place, fd in enumerate(places):
        os.dup2(fd, place)
    os.closerange(_FIRST_FREE_DESCRIPTOR, os.sysconf("SC_OPEN_MAX"))
    os.execve(command[0], [*command[: script + 1], os.fsencode(directory)], environment)


def _strings(path: str) -> list[bytes]:
    with open(path, "rb") as file:
        return file.read().split(b"\0")[:-1]
