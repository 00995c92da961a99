"""The paused copies of a server's workers, as the host sees them."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from .client import Client, StdioClient
from .reply import Reply
from .waiting import until

CRASH = {"python": "import os; os._exit(3)", "r": "tools::pskill(Sys.getpid(), 9); repeat {}"}
# Under a limit of 24 processes, this leaves no room for another copy.
CROWD = "import subprocess; crowd = [subprocess.Popen(['sleep', '999']) for _ in range(16)]"


def saved(client: Client, language: str, code: str, **arguments: Any) -> Reply:
    """Run a cell, then poll: that orders a checkpoint ahead of the next cell."""
    reply: Reply = getattr(client, language)(code, **arguments).ok()
    client.send().ok().has("[idle")
    return reply


def _living() -> dict[int, int]:
    """The parent of each process that is no zombie."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            state, parent = (path / "stat").read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(path.name)] = int(parent)
    return parents


def descendants(client: StdioClient) -> set[int]:
    parents, found = _living(), {client.process.pid}
    while more := {pid for pid, parent in parents.items() if parent in found} - found:
        found |= more
    return found - {client.process.pid}


def copies(client: StdioClient) -> set[int]:
    """A copy has one socket for input and output, which the server holds until it has reported."""
    found = {}
    for pid in descendants(client):
        with suppress(OSError):
            reads, writes = (str(Path(f"/proc/{pid}/fd/{fd}").readlink()) for fd in (0, 1))
            if reads == writes and reads.startswith("socket:"):
                found[reads] = pid
    for link in Path(f"/proc/{client.process.pid}/fd").iterdir():
        with suppress(OSError):
            found.pop(str(link.readlink()), None)
    return set(found.values())


def wait_for_end(pids: set[int]) -> None:
    until(lambda: not pids & _living().keys(), f"the end of {pids}")
