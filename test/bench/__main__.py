"""`python -m bench [OPTION ...] [MEASURE ...]`: prints Markdown on stdout, progress on stderr."""

import argparse
import sys
import time
from pathlib import Path

from . import chart, host, markdown
from .measures import MEASURES
from .report import Section
from .sampling import Sampler


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description="Time sandcell beside its peers.")
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="one round, to see that it runs")
    parser.add_argument("--spread", action="store_true", help="add quartiles and sample counts")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the main medians as SVG")
    options = parser.parse_args()
    if unknown := [name for name in options.measures if name not in MEASURES]:
        parser.error(f"unknown measure {unknown[0]!r}; choose from {', '.join(MEASURES)}")
    if not host.SANDCELL.is_file():
        parser.error(f"{host.SANDCELL} is missing; run ./dev build, or set SANDCELL_BIN")
    if options.chart and not options.chart.parent.is_dir():
        parser.error(f"--chart: there is no directory {options.chart.parent}")

    sampler = Sampler(quick=options.quick)
    sections: list[Section] = []
    for name in options.measures or MEASURES:
        print(f"Measuring {name}", end="", file=sys.stderr, flush=True)
        began = time.monotonic()
        sections.append(MEASURES[name](sampler))
        print(f": {time.monotonic() - began:.0f} s", file=sys.stderr)
    tables = [table for section in sections for table in section.tables]
    targets = [target for section in sections for target in section.targets]
    print(markdown.summary(host.describe(), targets, tables))
    if options.spread:
        print("", *map(markdown.spread, tables), sep="\n")
    if options.chart:
        if not (charted := [table for table in tables if table.charted]):
            sys.exit("bench: --chart needs one of the measures startup, warm and memory")
        options.chart.write_text(chart.draw(charted))
    ours = [table.rows.get("sandcell") for table in tables]
    if any(series and series.failure for series in ours):
        sys.exit("bench: sandcell could not run every measure; the tables say why")


if __name__ == "__main__":
    main()
