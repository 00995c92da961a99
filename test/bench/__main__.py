"""`python -m bench [--quick] [MEASURE ...]`: prints Markdown on stdout, progress on stderr."""

import argparse
import sys

from . import host
from .measures import MEASURES
from .report import Section, render
from .sampling import Sampler


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description="Time sandcell beside its peers.")
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="one round, to see that it runs")
    options = parser.parse_args()
    if unknown := [name for name in options.measures if name not in MEASURES]:
        parser.error(f"unknown measure {unknown[0]!r}; choose from {', '.join(MEASURES)}")
    if not host.SANDCELL.is_file():
        parser.error(f"{host.SANDCELL} is missing; run ./dev build, or set SANDCELL_BIN")

    sampler = Sampler(quick=options.quick)
    sections: list[Section] = []
    for name in options.measures or MEASURES:
        print(f"Measuring {name}", file=sys.stderr)
        sections.append(MEASURES[name](sampler))
    print(render(host.describe(), sections))
    ours = [table.rows.get("sandcell") for section in sections for table in section.tables]
    if any(series and series.failure for series in ours):
        sys.exit("bench: sandcell could not run every measure; the tables say why")


if __name__ == "__main__":
    main()
