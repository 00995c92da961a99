"""Memory at rest, as PSS: a shared page is divided among the processes that map it."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from .. import host
from ..consoles import Start, contenders
from ..report import Section, Table, Target, figure
from ..sampling import Sampler

LIMIT_MB = 10


def _pss_of_tree(pid: int) -> float:
    with suppress(FileNotFoundError, ProcessLookupError):
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
        return host.megabytes(f"/proc/{pid}/smaps_rollup", "Pss") + sum(map(_pss_of_tree, children))
    return 0  # It ended meanwhile.


def _at_rest(start: Start, *, after_a_cell: bool) -> float:
    with start() as console:
        console.connect()
        if after_a_cell:
            console.time("6 * 7", "42")
        return _pss_of_tree(console.process.pid)


def measure(sampler: Sampler) -> Section:
    starts = contenders("python").items()
    idle, used = (
        sampler.interleave(
            {name: partial(_at_rest, start, after_a_cell=after) for name, start in starts}, rounds=3
        )
        for after in (False, True)
    )
    ours = idle["sandcell"].median
    title, wanted = "Idle server", f"under {LIMIT_MB} MB PSS"
    return Section(
        [Table(title, "MB PSS", idle), Table("After one Python cell", "MB PSS", used)],
        [
            Target(title, wanted)
            if ours is None
            else Target(title, wanted, f"{figure(ours)} MB", ours < LIMIT_MB)
        ],
    )
