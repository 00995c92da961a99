"""Results as Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .sampling import Series


@dataclass(frozen=True)
class Table:
    title: str
    unit: str
    rows: Mapping[str, Series]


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


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '/') for c in line)} |" for line in lines)


def _target_row(target: Target) -> list[str]:
    verdict = {True: "met", False: "**missed**", None: "not measured"}[target.met]
    return [target.measure, target.wanted, target.measured, verdict]


def _series_row(name: str, series: Series) -> list[str]:
    if series.median is None:
        return [name, f"could not run: {series.failure}", "", ""]
    spread = " to ".join(map(figure, series.quartiles))
    return [name, figure(series.median), spread, str(len(series.values))]


def render(machine: str, sections: Sequence[Section]) -> str:
    targets = [_target_row(target) for section in sections for target in section.targets]
    parts = [machine, _markdown(["Measure", "Target", "Measured", "Result"], targets)]
    for table in (table for section in sections for table in section.tables):
        header = ["", f"Median ({table.unit})", "Quartiles", "Samples"]
        rows = [_series_row(name, series) for name, series in table.rows.items()]
        parts += [f"### {table.title}", _markdown(header, rows)]
    return "\n\n".join(parts)
