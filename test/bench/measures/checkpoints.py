"""With 1 GB loaded: how soon work goes on after a crash, and what a checkpoint costs a rewrite."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from ..consoles import Sandcell
from ..report import Section, Table, Target, figure
from ..sampling import Sampler, Series

_LIMIT_MS = 200
_DOUBLES = 125_000_000
_THINKING_SECONDS = 0.5  # Long enough for a checkpoint.
# A signal that leaves no core file, whose writing would be timed too.
_CRASH = {
    "python": "import os; os.kill(os.getpid(), 9)",
    "r": "tools::pskill(Sys.getpid(), tools::SIGKILL)",
}


@dataclass(frozen=True)
class _Data:
    language: str
    load: str
    read: str  # Gives 42.


_NUMPY = _Data("python", f"import numpy; x = numpy.full({_DOUBLES}, 42.0)", "x[-1]")
_VECTOR = _Data("r", f"x <- rep(42, {_DOUBLES})", "x[length(x)]")
_POLARS = _Data(
    "python",
    f"import polars; x = polars.select(a=polars.int_range({_DOUBLES}) % 43)",
    "x.head(99).select(polars.col('a').max()).item()",
)
_FORKED = {"Python": _NUMPY, "R": _VECTOR}


@contextmanager
def _holding(data: _Data, *flags: str) -> Iterator[Sandcell]:
    with Sandcell(data.language, *flags) as console:
        console.connect()
        console.time(f"{data.load}; {data.read}", "42")
        time.sleep(_THINKING_SECONDS)
        yield console


def _back_to_work(data: _Data) -> float:
    with _holding(data) as console:
        return console.time(_CRASH[data.language], "[restored") + console.time(data.read, "42")


def _rewrite(setting: str, growth: Series) -> float:
    with _holding(_NUMPY, "-c", f"checkpoints={setting}") as console:
        before = console.memory()
        elapsed = console.time("x += 1; x[-1]", "43")
        growth.values.append(console.memory() - before)
        if setting == "true":
            console.undo()  # Shows that there was a checkpoint to pay for.
        return elapsed


def _target(name: str, series: Series) -> Target:
    title, wanted = f"Back to work after a crash with 1 GB, {name}", f"under {_LIMIT_MS} ms"
    if series.median is None:
        return Target(title, wanted)
    return Target(title, wanted, f"{figure(series.median)} ms", series.median < _LIMIT_MS)


def measure(sampler: Sampler) -> Section:
    loads = {**_FORKED, "polars, moved to a fresh Python": _POLARS}
    crashes = sampler.interleave(
        {name: partial(_back_to_work, data) for name, data in loads.items()}, rounds=3
    )
    settings = {"checkpoints on": "true", "checkpoints off": "false"}
    growth = {name: Series() for name in settings}
    times = sampler.interleave(
        {name: partial(_rewrite, value, growth[name]) for name, value in settings.items()}, rounds=3
    )
    for name, series in times.items():
        growth[name].failure = series.failure
    return Section(
        [
            Table("Back to work after a crash with 1 GB", "ms", crashes),
            Table("Rewriting 1 GB", "ms", times),
            Table("Memory added by rewriting 1 GB", "MB", growth),
        ],
        [_target(name, crashes[name]) for name in _FORKED],
    )
