"""From starting the server to holding its first result."""

import time
from functools import partial

from ..consoles import Start, bare, contenders
from ..report import Section, Table, at_most, faster
from ..sampling import Probe, Sampler


def _first_result(start: Start) -> float:
    began = time.perf_counter()
    with start() as console:
        console.connect()
        console.time("6 * 7", "42")
        return (time.perf_counter() - began) * 1000


def _probes(language: str) -> dict[str, Probe]:
    return {name: partial(_first_result, start) for name, start in contenders(language).items()}


def measure(sampler: Sampler) -> Section:
    bare_python = {"python3 -c 1": partial(bare.time_bare, bare.PYTHON, "1")}
    bare_r = {"Rscript -e 1": partial(bare.time_bare, bare.RSCRIPT, "1")}
    python = sampler.interleave({**_probes("python"), **bare_python}, rounds=7, warm_up=1)
    r = sampler.interleave({**_probes("r"), **bare_r}, rounds=7, warm_up=1)
    python_title, r_title = "Start to first Python result", "Start to first R result"
    return Section(
        [Table(python_title, "ms", python), Table(r_title, "ms", r)],
        [
            faster(python_title, python, "ipykernel", 10),
            at_most(r_title, r["sandcell"], 1.5, r["Rscript -e 1"], "`Rscript -e 1`"),
        ],
    )
