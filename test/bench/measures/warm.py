"""The round trip of a trivial cell in a running interpreter."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cache, partial

from ..consoles import KERNELS, LANGUAGES, Console, Start, contenders
from ..report import Section, Table, Target, faster
from ..sampling import Sampler, Series

_GAP_SECONDS = 0.2

Running = Callable[[], Console]


def _on_first_use(start: Start, stack: ExitStack) -> Running:
    @cache
    def console() -> Console:
        started = stack.enter_context(start())
        started.connect()
        return started

    return console


def _burst(console: Running, calls: int) -> list[float]:
    """Leaves out the first call, which follows a pause and another contender's work."""
    return [console().time("6 * 7", "42") for _ in range(1 + calls)][1:]


def _after(pause: float, console: Running) -> float:
    time.sleep(pause)
    return console().time("6 * 7", "42")


def _back_to_back(sampler: Sampler, consoles: Mapping[str, Running]) -> dict[str, Series]:
    probes = {
        # That one takes over 100 ms a call, and no target needs its tail.
        name: partial(_burst, console, 1 if name == "posit-mcp-repl" else 30)
        for name, console in consoles.items()
    }
    return sampler.interleave(probes, rounds=10, warm_up=1)


def _spaced(sampler: Sampler, consoles: Mapping[str, Running]) -> dict[str, Series]:
    """The contenders share each gap, in a fixed order, so that none waits less than all of it."""
    pause = _GAP_SECONDS / len(consoles)
    probes = {name: partial(_after, pause, console) for name, console in consoles.items()}
    return sampler.interleave(probes, rounds=100, warm_up=1, rotate=False)


def measure(sampler: Sampler) -> Section:
    tables: list[Table] = []
    targets: list[Target] = []
    for language, label in LANGUAGES.items():
        rivals = {KERNELS[language]: 20, "mcp-console": 5}
        with ExitStack() as stack:
            consoles = {
                name: _on_first_use(start, stack) for name, start in contenders(language).items()
            }
            close = _back_to_back(sampler, consoles)
            apart = _spaced(sampler, {name: consoles[name] for name in ("sandcell", *rivals)})

        title, spaced = f"Warm {label} call", f"Warm {label} call, 200 ms apart"
        tables += [Table(title, "ms", close, charted=True), Table(spaced, "ms", apart)]
        targets += [faster(title, close, name, times) for name, times in rivals.items()]
        targets.append(faster(title, close, "posit-mcp-repl"))
        targets += [faster(spaced, apart, name) for name in rivals]
        for heading, rows in ((title, close), (spaced, apart)):
            tails = {name: rows[name].percentile(99) for name in apart}
            tables.append(Table(f"{heading}, 99th percentile", "ms", tails))
            targets += [faster(tables[-1].title, tails, name) for name in rivals]
    return Section(tables, targets)
