"""The round trip of a trivial cell in a running interpreter."""

import statistics
from contextlib import ExitStack
from functools import cache

from ..consoles import KERNELS, LANGUAGES, MCP_PEERS, Console, Start, contenders
from ..report import Section, Table, Target, faster
from ..sampling import Probe, Sampler

# Calls come in bursts, so that one contender's work after its answer is not charged to the next.
CALLS_PER_SAMPLE = 5


def _probe(start: Start, running: ExitStack) -> Probe:
    @cache
    def console() -> Console:
        started = running.enter_context(start())
        started.connect()
        return started

    return lambda: statistics.median(console().time("6 * 7", "42") for _ in range(CALLS_PER_SAMPLE))


def measure(sampler: Sampler) -> Section:
    tables: list[Table] = []
    targets: list[Target] = []
    for language, label in LANGUAGES.items():
        with ExitStack() as running:
            probes = {name: _probe(start, running) for name, start in contenders(language).items()}
            rows = sampler.interleave(probes, rounds=11, warm_up=1)
        title = f"Warm {label} call"
        tables.append(Table(title, "ms", rows))
        targets.append(faster(title, rows, KERNELS[language], 15))
        targets.extend(faster(title, rows, peer) for peer in MCP_PEERS)
    return Section(tables, targets)
