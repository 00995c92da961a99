"""Memory at rest, as PSS: a shared page is divided among the processes that map it."""

import time
from dataclasses import replace
from functools import partial

from ..consoles import KERNELS, LANGUAGES, Sandcell, Start, contenders
from ..report import Section, Table, Target, at_most, figure
from ..sampling import Sampler

LIMIT_MB = 10

# Each cell, and a part of its result.
_CELLS = {
    "python": {
        "6 * 7": "42",
        "squares = [n * n for n in range(1000)]; squares[-1]": "998001",
        "import json; json.dumps({'total': sum(squares)})": "332833500",
        "max(map(str, squares))": "99856",
    },
    "r": {
        "6 * 7": "42",
        "squares <- (1:1000)^2; squares[999]": "998001",
        "fit <- lm(mpg ~ wt, mtcars); cat(coef(fit))": "37.28",
        "cat(rownames(gc()))": "Vcells",
    },
}
_SHARES = {"python": (1 / 3, "a third of ipykernel's"), "r": (1, "below IRkernel's")}
_THINKING_SECONDS = 0.15  # Long enough for a checkpoint.


def _idle(start: Start) -> float:
    with start() as console:
        console.connect()
        return console.memory()


def _after_cells(start: Start, language: str) -> float:
    with start() as console:
        console.connect()
        for code, expected in _CELLS[language].items():
            console.time(code, expected)
            time.sleep(_THINKING_SECONDS)
        used = console.memory()
        if isinstance(console, Sandcell):
            console.undo()  # Shows that the paused copies were there to be counted.
        return used


def measure(sampler: Sampler) -> Section:
    idle = sampler.interleave(
        {name: partial(_idle, start) for name, start in contenders("python").items()}, rounds=3
    )
    ours = idle["sandcell"].median
    title, wanted = "Idle server", f"under {LIMIT_MB} MB PSS"
    tables = [Table(title, "MB", idle)]
    targets = [
        Target(title, wanted)
        if ours is None
        else Target(title, wanted, f"{figure(ours)} MB", ours < LIMIT_MB)
    ]
    for language, label in LANGUAGES.items():
        starts = contenders(language).items()
        probes = {name: partial(_after_cells, start, language) for name, start in starts}
        rows = sampler.interleave(probes, rounds=3)
        title, kernel = f"Memory after four {label} cells", KERNELS[language]
        share, wanted = _SHARES[language]
        tables.append(Table(title, "MB", rows, charted=True))
        target = at_most(title, rows["sandcell"], share, rows[kernel], kernel)
        targets.append(replace(target, wanted=wanted))
    return Section(tables, targets)
