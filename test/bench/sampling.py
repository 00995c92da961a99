"""Interleaved sampling: drift in the machine's speed reaches every contender alike."""

import math
import signal
import statistics
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn, TypeVar

DEADLINE_SECONDS = 30

Probe = Callable[[], float | list[float]]
Name = TypeVar("Name")


@dataclass
class Series:
    """One contender's samples, or why it has none."""

    values: list[float] = field(default_factory=list)
    failure: str = ""

    @property
    def median(self) -> float | None:
        return None if self.failure else statistics.median(self.values)

    @property
    def quartiles(self) -> tuple[float, float]:
        if len(self.values) == 1:
            return self.values[0], self.values[0]
        lower, _, upper = statistics.quantiles(self.values, method="inclusive")
        return lower, upper

    def percentile(self, rank: int) -> "Series":
        """The least sample that this share of them do not exceed, as a series of its own."""
        place = math.ceil(len(self.values) * rank / 100)
        return Series(sorted(self.values)[place - 1 : place], self.failure)


@contextmanager
def _deadline() -> Iterator[None]:
    def expire(*_: object) -> NoReturn:
        raise TimeoutError(f"no result in {DEADLINE_SECONDS} s")

    signal.signal(signal.SIGALRM, expire)
    signal.alarm(DEADLINE_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)


def _take(probe: Probe, series: Series) -> None:
    try:
        with _deadline():
            taken = probe()
        series.values += taken if isinstance(taken, list) else [taken]
    except (OSError, RuntimeError, ValueError) as error:
        series.failure = " ".join(str(error).split())[:300] or type(error).__name__


@dataclass(frozen=True)
class Sampler:
    quick: bool

    def interleave(
        self, probes: Mapping[Name, Probe], rounds: int, warm_up: int = 0, *, rotate: bool = True
    ) -> dict[Name, Series]:
        """Call each probe once a round. One that fails is left out from then on."""
        if self.quick:
            rounds, warm_up = 1, min(warm_up, 1)
        results = {name: Series() for name in probes}
        names = list(probes)
        for number in range(warm_up + rounds):
            if number == warm_up:
                for series in results.values():
                    series.values.clear()
            first = number % len(names) if rotate else 0
            for name in names[first:] + names[:first]:
                if not results[name].failure:
                    _take(probes[name], results[name])
        return results
