"""From starting the server to holding its first result."""

import time
from functools import partial

from .. import host
from ..consoles import Start, bare, contenders
from ..report import Section, Table, at_most, faster
from ..sampling import Probe, Sampler

_SANDBOXED = "`python3` in bubblewrap"
_RSCRIPT = "`Rscript -e 1`"


def _first_result(start: Start) -> float:
    began = time.perf_counter()
    with start() as console:
        console.connect()
        console.time("6 * 7", "42")
        return (time.perf_counter() - began) * 1000


def _probes(language: str) -> dict[str, Probe]:
    return {name: partial(_first_result, start) for name, start in contenders(language).items()}


def measure(sampler: Sampler) -> Section:
    command = (host.PYTHON, "-u", "-c", "print(6 * 7)")
    bare_python = {
        "`python3`": partial(bare.time_bare, command, "42"),
        _SANDBOXED: partial(bare.time_bare, (*bare.BUBBLEWRAP, *command), "42"),
    }
    bare_r = {_RSCRIPT: partial(bare.time_bare, ("Rscript", "-e", "1"), "[1] 1")}
    python = sampler.interleave({**_probes("python"), **bare_python}, rounds=11, warm_up=1)
    r = sampler.interleave({**_probes("r"), **bare_r}, rounds=5, warm_up=1)
    python_title, r_title = "Start to first Python result", "Start to first R result"
    return Section(
        [Table(python_title, "ms", python, charted=True), Table(r_title, "ms", r, charted=True)],
        [
            faster(python_title, python, "ipykernel", 15),
            at_most(python_title, python["sandcell"], 2, python[_SANDBOXED], _SANDBOXED),
            at_most(r_title, r["sandcell"], 1.25, r[_RSCRIPT], _RSCRIPT),
        ],
    )
