"""Where `./dev test` puts the extra interpreters and the npm packages.

Nothing here fails on import: a missing tool fails the tests that need it.
"""

import os
from pathlib import Path

from .machine import Machine

_DEFAULT = Path("/var/tmp/sandcell-dev")


def _prefixes(variable: str, pattern: str) -> list[Path]:
    """Never empty, because pytest would skip a test that has no parameters."""
    listed = [Path(part) for part in os.environ.get(variable, "").split(":") if part]
    return listed or sorted(_DEFAULT.glob(f"{pattern}/")) or [_DEFAULT / pattern]


# For `@pytest.mark.parametrize("prefix", PYTHONS, ids=lambda prefix: prefix.name)`.
PYTHONS = _prefixes("SANDCELL_TEST_PYTHONS", "python-*")
RS = _prefixes("SANDCELL_TEST_RS", "r-*")

# The conformance suite needs a newer Node than Debian has.
NODE = Path(os.environ.get("SANDCELL_TEST_NODE", _DEFAULT / "node-22")) / "bin/node"


def require(path: Path) -> Path:
    assert path.exists(), f"{path} is missing: ./dev test installs it"
    return path


def npm_directory() -> Path:
    """The directory that holds `node_modules`."""
    directory = Path(os.environ.get("SANDCELL_TEST_NPM", _DEFAULT / "npm"))
    return require(directory / "node_modules").parent


def clients_directory() -> Path:
    """The directory whose `node_modules` holds Codex, Claude Code and the conformance suite."""
    return Path(os.environ.get("SANDCELL_TEST_CLIENTS", _DEFAULT / "clients"))


def use_python(machine: Machine, prefix: Path) -> None:
    """Make the machine's next server take its Python from a venv or a conda prefix."""
    require(prefix / "bin/python3")
    machine.env.pop("VIRTUAL_ENV", None)
    machine.env["CONDA_PREFIX" if (prefix / "conda-meta").is_dir() else "VIRTUAL_ENV"] = str(prefix)
    machine.env["PATH"] = f"{prefix}/bin:{machine.env['PATH']}"


def use_r(machine: Machine, prefix: Path) -> None:
    """Make the machine's next server find this R first."""
    require(prefix / "bin/R")
    machine.env["PATH"] = f"{prefix}/bin:{machine.env['PATH']}"
