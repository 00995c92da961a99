"""A Python loop that prints a great deal: how time and the server's memory grow."""

from functools import partial

from .. import host
from ..consoles import Start, bare, contenders
from ..report import Section, Table, Target, at_most, faster, figure
from ..sampling import Probe, Sampler, Series

FEW, MANY = 200_000, 2_000_000

# Two identical runs differ by some pages. Keeping the extra lines would take over 13 MB.
NOISE_MB = 0.5


def _loop(lines: int) -> str:
    return f"for i in range({lines}): print(i)\n"


def _time(start: Start, lines: int, peaks: Series) -> float:
    with start() as console:
        console.connect()
        console.time("6 * 7", "42")
        elapsed = console.time(_loop(lines), str(lines - 1))
        # How much of its code the kernel maps varies by a megabyte from one start to the next.
        status = f"/proc/{console.process.pid}/status"
        peaks.values.append(host.megabytes(status, "VmHWM") - host.megabytes(status, "RssFile"))
        return elapsed


def _memory_target(few: Series, many: Series) -> Target:
    title, wanted = "Server memory, 10x the lines", f"no growth (within {NOISE_MB} MB)"
    if few.median is None or many.median is None:
        return Target(title, wanted)
    growth = many.median - few.median
    return Target(title, wanted, f"{figure(growth)} MB", growth <= NOISE_MB)


def measure(sampler: Sampler) -> Section:
    starts = contenders("python")
    entrants = {FEW: list(starts), MANY: ["sandcell"]}
    peaks = {lines: Series() for lines in entrants}
    probes: dict[tuple[int, str], Probe] = {}
    for lines, names in entrants.items():
        for name in names:
            kept = peaks[lines] if name == "sandcell" else Series()
            probes[lines, name] = partial(_time, starts[name], lines, kept)
        command = (host.PYTHON, "-c", _loop(lines))
        probes[lines, "`python3`, with its start"] = partial(
            bare.time_bare, command, str(lines - 1)
        )
    results = sampler.interleave(probes, rounds=3)

    tables, targets = [], []
    for lines in entrants:
        title = f"Printing {lines:,} lines"
        rows = {name: series for (size, name), series in results.items() if size == lines}
        peaks[lines].failure = rows["sandcell"].failure
        tables.append(Table(title, "ms", rows))
        if "ipykernel" in rows:
            targets.append(faster(title, rows, "ipykernel"))
    few, many = results[FEW, "sandcell"], results[MANY, "sandcell"]
    targets.append(at_most("Time, 10x the lines", many, 12, few, "as long"))
    targets.append(_memory_target(peaks[FEW], peaks[MANY]))
    by_size = {f"{lines:,} lines": series for lines, series in peaks.items()}
    tables.append(Table("Peak resident memory of sandcell's server, less its code", "MB", by_size))
    return Section(tables, targets)
