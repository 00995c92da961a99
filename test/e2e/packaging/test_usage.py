"""The version, the manual page's sections and the completions."""

import re
import subprocess

import pytest

from support import REPOSITORY
from support.installing import VERSION


def complete(machine, *words):
    return [line.split("\t")[0] for line in machine.cli("__complete", *words).stdout.splitlines()]


def test_the_version_comes_from_one_file(machine, client):
    assert machine.cli("--version").stdout == f"sandcell {VERSION}\n"
    assert client.server["serverInfo"]["version"] == VERSION
    # R reads a package's version from nowhere else, so there it is repeated.
    assert f"\nVersion: {VERSION}\n" in (REPOSITORY / "packaging/r/DESCRIPTION").read_text()


def test_the_manual_and_the_completions_have_all_that_the_help_has(machine):
    manual = machine.cli("__manual").stdout.replace("\\-", "-")
    paths = [[]]
    for path in paths:
        shown, _, commands = machine.cli(*path, "--help").stdout.partition("Subcommands:")
        options = re.findall(r"^ +(?:-\w, ?)?(--[\w-]+)", shown, re.MULTILINE)
        assert options and set(options) <= set(complete(machine, *path, "--"))
        assert all(f"\\fB{option}\\fR" in manual for option in options)
        for name in re.findall(r"^  ([\w-]+)", commands, re.MULTILINE):
            assert name in complete(machine, *path, "") and f"\\fB{name}\\fR" in manual
            paths.append([*path, name])
    assert ["config", "resolve"] in paths


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("conf", ["config", "configure-client"]),
        ("-c sandbox.profile=workspace explain ", ["read", "write", "connect"]),
        ("config resolve --format ", ["yaml", "json"]),
        ("serve --tra", ["--transport"]),
        ("doctor --tra", []),
        ("doctor --no-san", ["--no-sandbox"]),
        ("--config-file ", []),
        ("explain read ", []),
        ("sandbox -- ls --", []),
    ],
)
def test_bash_offers_what_may_come_next(machine, line, offered):
    script = 'source "$1"; _sandcell "$2"; echo "${COMPREPLY[@]}"'
    line = f"sandcell {line}"
    shown = subprocess.check_output(
        [
            "bash",
            "-c",
            script,
            "-",
            REPOSITORY / "packaging/completions/sandcell.bash",
            machine.binary,
        ],
        env=machine.env | {"COMP_LINE": line, "COMP_POINT": str(len(line))},
        text=True,
    )
    assert shown.split() == offered
