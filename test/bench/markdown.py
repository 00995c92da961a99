"""Results in the form that docs/benchmarks.md shows them."""

from collections.abc import Iterable, Sequence

from .consoles import KERNELS, MCP_PEERS
from .report import Table, Target, figure, quantity
from .sampling import Series

_COLUMNS = ("sandcell", "Jupyter kernel", *MCP_PEERS, "Bare interpreter")


def _grid(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '/') for c in line)} |" for line in lines)


def _target_row(target: Target) -> list[str]:
    verdict = {True: "met", False: "**missed**", None: "not measured"}[target.met]
    return [target.measure, target.wanted, target.measured, verdict]


def _median(series: Series, unit: str) -> str:
    if series.median is None:
        return f"could not run: {series.failure}"
    return quantity(series.median, unit)


def _listed(table: Table, names: Iterable[str]) -> str:
    return "; ".join(f"{name}: {_median(table.rows[name], table.unit)}" for name in names)


def _has_kernel(table: Table) -> bool:
    return any(kernel in table.rows for kernel in KERNELS.values())


def _console_row(table: Table) -> list[str]:
    kernel = next(name for name in KERNELS.values() if name in table.rows)
    consoles = ("sandcell", kernel, *MCP_PEERS)
    cells = [_median(table.rows[n], table.unit) if n in table.rows else "" for n in consoles]
    return [table.title, *cells, _listed(table, (n for n in table.rows if n not in consoles))]


def summary(machine: str, targets: Sequence[Target], tables: Sequence[Table]) -> str:
    grids = {
        ("Measure", "Target", "Measured", "Result"): [_target_row(each) for each in targets],
        ("Measure", *_COLUMNS): [_console_row(table) for table in tables if _has_kernel(table)],
        ("Measure", "Medians"): [
            [table.title, _listed(table, table.rows)] for table in tables if not _has_kernel(table)
        ],
    }
    return "\n\n".join([machine, *(_grid(header, rows) for header, rows in grids.items() if rows)])


def spread(table: Table) -> str:
    rows = [
        [name, figure(row.median), " to ".join(map(figure, row.quartiles)), str(len(row.values))]
        for name, row in table.rows.items()
        if row.median is not None
    ]
    header = ["", f"Median ({table.unit})", "Quartiles", "Samples"]
    return f"### {table.title}\n\n{_grid(header, rows)}\n"
