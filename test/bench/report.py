"""What the measures found, and whether that meets their targets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .sampling import Series


@dataclass(frozen=True)
class Table:
    title: str
    unit: str
    rows: Mapping[str, Series]
    charted: bool = False


@dataclass(frozen=True)
class Target:
    measure: str
    wanted: str
    measured: str = ""
    met: bool | None = None  # None: a contender could not run.


@dataclass(frozen=True)
class Section:
    """What one measure found."""

    tables: Sequence[Table]
    targets: Sequence[Target]


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def quantity(value: float, unit: str) -> str:
    return f"{figure(value)} {unit}"


def faster(measure: str, rows: Mapping[str, Series], peer: str, times: float = 1) -> Target:
    wanted = f"faster than {peer}" if times == 1 else f"{times:g}x faster than {peer}"
    ours, theirs = rows["sandcell"].median, rows[peer].median
    if ours is None or theirs is None:
        return Target(measure, wanted)
    return Target(measure, wanted, f"{figure(theirs / ours)}x", theirs / ours >= times)


def at_most(measure: str, ours: Series, times: float, base: Series, base_name: str) -> Target:
    wanted = f"at most {times:g}x {base_name}"
    if ours.median is None or base.median is None:
        return Target(measure, wanted)
    ratio = ours.median / base.median
    return Target(measure, wanted, f"{figure(ratio)}x", ratio <= times)
