"""In the fresh worker: loads what `departure` wrote, and answers the server's `U`."""

from __future__ import annotations

import os
import shutil
import signal

from .. import console, streams
from ..channel import channel
from . import manifest, parcels, surroundings, tables

_LONGEST_LIST = 1200  # The server cuts a longer answer short.


def settle(directory: str) -> None:
    try:
        try:
            plan = manifest.read(directory)
            plan.surroundings.restore()
            left = _load(plan, directory)
        finally:
            shutil.rmtree(directory, ignore_errors=True)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        streams.flush()
        channel.send(b"A", _describe(plan, left).encode("utf-8", "replace"))
    except BaseException:
        os._exit(1)


def _load(plan: manifest.Manifest, directory: str) -> list[str]:
    reader, left = parcels.Reader(directory), list(plan.left)
    for name, number in plan.parcels.items():
        try:
            value = reader.read(number)
            if name == manifest.RANDOM:
                surroundings.set_random_states(value)
            elif name == manifest.TABLES:
                left += tables.load(value, directory)
            else:
                vars(console.main)[name] = value
        except BaseException:  # Loading runs the cells' code, which may raise anything.
            left.append(name)
    return left


def _describe(plan: manifest.Manifest, left: list[str]) -> str:
    parts = [
        f"A forked copy cannot run {plan.reason}, so the variables were moved to a fresh "
        "interpreter, where modules have their default settings"
    ]
    if left:
        names = ", ".join(left)
        if len(names) > _LONGEST_LIST:
            names = f"{names[:_LONGEST_LIST].rpartition(', ')[0]} and more, {len(left)} in all"
        parts.append(f"Not moved: {names}")
    return ". ".join([*parts, *plan.remarks])
