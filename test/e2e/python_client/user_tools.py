"""A user's module of tools. Like most, it imports sandcell at the top."""

from __future__ import annotations

import functools
import importlib.util
import os
import threading
import time
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from urllib.request import urlopen

import sandcell

LOCK = threading.Lock()


@dataclass
class Event:
    name: str
    day: date


def read(path: str) -> str:
    return Path(path).read_text()


def write(path: str) -> None:
    Path(path).write_text("written")


def fetch(url: str) -> str:
    return urlopen(url).read().decode()


def hold(mib: int, seconds: float) -> int:
    block = b"x" * (mib << 20)
    time.sleep(seconds)
    return len(block) >> 20


def variables() -> list[str]:
    return list(os.environ)


def pause() -> str:
    Path("begun").touch()
    while not Path("go").exists():
        time.sleep(0.01)
    return os.environ["KEY"]


async def postpone(event: Event, days: int = 1) -> Event:
    """Move an event."""
    return replace(event, day=event.day + timedelta(days))


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def probe():
    return {"fibonacci": fibonacci(10), "ours": importlib.util.find_spec("sandcell") is not None}


def uses_ours():
    return sandcell.Console()


def imports_ours():
    from sandcell import Console

    return Console()


def imports_a_neighbour():
    import support

    return support.TOKEN


def uses_a_lock():
    return LOCK.locked()


def takes_a_thread(thread: threading.Thread):
    return thread.name
