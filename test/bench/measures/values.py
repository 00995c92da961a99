"""A data frame crossing between R and Python, against R's own serialisation of it."""

from functools import partial

from .. import host
from ..consoles.mcp import McpConsole
from ..report import Section, Table, at_most, faster
from ..sampling import Probe, Sampler

_ROWS = 1_000_000
_RDS = "saveRDS + readRDS"
_DIRECTIONS = ("R to Python", "Python to R")
_FRAME = """
set.seed(1)
n <- {rows}
d <- data.frame(
  id = seq_len(n), count = sample(c(1:99, NA), n, TRUE), x = runif(n), y = runif(n),
  flag = runif(n) < 0.5, word = sample(c(month.name, "é", NA), n, TRUE),
  key = sample(sprintf("key-%d", 1:50000), n, TRUE), group = gl(10, 1, n),
  day = .Date(as.double(sample(20000, n, TRUE))), at = .POSIXct(1e9 + seq_len(n), "Europe/Paris")
)
"""
_SAVE_AND_READ = "f <- tempfile(); saveRDS(d, f, compress = FALSE); e <- readRDS(f); unlink(f)"


class _Session(McpConsole):
    """Takes cells as `language:code`."""

    def __init__(self) -> None:
        super().__init__([host.SANDCELL, "serve"], "send", "python")

    def run(self, code: str) -> str:
        self._argument, _, code = code.partition(":")
        return super().run(code)


def _probes(session: _Session, rows: int) -> dict[str, Probe]:
    """Makes the frame on both sides."""
    session.run("r:" + _FRAME.format(rows=rows))
    cells = {
        "R to Python": "python:d = r.d; len(d)",
        "Python to R": "r:e <- py$d; nrow(e)",
        _RDS: f"r:{_SAVE_AND_READ}; nrow(e)",
    }
    return {name: partial(session.time, cell, str(rows)) for name, cell in cells.items()}


def measure(sampler: Sampler) -> Section:
    with _Session() as session:
        session.connect()
        small = sampler.interleave(_probes(session, _ROWS // 10), rounds=5, warm_up=1)
        large = sampler.interleave(_probes(session, _ROWS), rounds=3)
    targets = []
    for name in _DIRECTIONS:
        pair = {"sandcell": large[name], _RDS: large[_RDS]}
        targets += [
            faster(f"{name}, {_ROWS:,} rows", pair, _RDS),
            at_most(f"{name}, growth", large[name], 15, small[name], "a tenth of the rows"),
        ]
    tables = [
        Table(f"A data frame of {count:,} rows and 10 columns", "ms", series)
        for count, series in ((_ROWS // 10, small), (_ROWS, large))
    ]
    return Section(tables, targets)
