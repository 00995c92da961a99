"""Prepares a session's Python packages in the cache. Runs in the resolver's sandbox."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

sys.path.insert(0, os.path.dirname(__file__))  # Isolated mode leaves it out.

import distributions  # noqa: E402
import extensions  # noqa: E402
import interpreters  # noqa: E402
from cache import Cache, Failure  # noqa: E402
from overlay import Installer  # noqa: E402
from sources import Sources  # noqa: E402
from uv_program import Uv  # noqa: E402


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--result", type=Path, required=True, help="gets key=value lines")
    parser.add_argument("--managed", action="store_true", help="ignore the user's packages")
    parser.add_argument("--python-version", action="append", default=[])
    parser.add_argument("--exclude-newer", default="")
    parser.add_argument("--duckdb", action="append", default=[], help="an extension")
    parser.add_argument("--keep", type=Path, action="append", default=[], help="an overlay in use")
    parser.add_argument("--site", type=Path, action="append", default=[], help="read as data")
    parser.add_argument("requirements", nargs="*")
    return parser.parse_args()


def resolve(arguments: argparse.Namespace, cache: Cache) -> list[str]:
    sources = Sources(cache)
    uv = Uv(cache, sources)
    result = []
    if arguments.managed or arguments.python_version:
        python, own = interpreters.find(uv, arguments.python_version), {}
        result.append(f"python={interpreters.empty_environment(cache, python)}")
    else:
        python = interpreters.for_sites(uv, arguments.site)
        own = distributions.read(interpreters.visible_sites(arguments.site))

    installer = Installer(cache, uv, python, arguments.exclude_newer)
    requirements = [*arguments.requirements, *(["duckdb"] if arguments.duckdb else [])]
    overlay = installer.prepare(requirements, own, arguments.keep)
    if overlay:
        result.append(f"path={overlay}")
    if arguments.duckdb:
        build = extensions.describe_duckdb(installer, overlay, own)
        result.append(f"duckdb={extensions.download(cache, sources, build, arguments.duckdb)}")
        result += (f"extension={name}" for name in arguments.duckdb)
    return result


def main() -> None:
    arguments = parse_arguments()
    try:
        with Cache(arguments.cache.absolute() / "python") as cache:
            result = resolve(arguments, cache)
        arguments.result.write_text("".join(f"{line}\n" for line in result), "utf-8")
    except (Failure, OSError) as failure:
        sys.exit(str(failure) or 1)
    except KeyboardInterrupt:
        sys.exit("Interrupted.")


if __name__ == "__main__":
    main()
