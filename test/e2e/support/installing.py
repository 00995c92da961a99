"""Builds and installs sandcell as a user does, under a machine's HOME."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from .machine import REPOSITORY, Machine

VERSION = (REPOSITORY / "VERSION").read_text().strip()

# Long enough to compile everything on one core, should ccache have lost its objects.
HEAVY = [pytest.mark.full, pytest.mark.heavy, pytest.mark.timeout(3600)]

# How this machine reaches its package index, and what ccache hashes or needs.
_INDEX = r"PIP_.*|SSL_CERT_.*|UV_.*INDEX.*|(?i:.*_proxy)"
_PASSED_ON = re.compile(f"{_INDEX}|CCACHE_.*|CI|LANG|LC_.*|SANDCELL_DEV_CACHE")


def prepared(variable: str) -> Path:
    assert variable in os.environ, f"{variable} is not set: run ./dev test test/e2e/packaging"
    return Path(os.environ[variable])


def package(ending: str) -> Path:
    """What ./dev package made before the tests began."""
    [path] = prepared("SANDCELL_TEST_DIST").glob(f"sandcell[-_]{VERSION}*{ending}")
    return path


def run(machine: Machine, *command: object, cwd: Path | None = None) -> str:
    """Run an installer, which must succeed. It compiles as ./dev does, so that ccache answers."""
    own = {name: value for name, value in machine.env.items() if name != "LANG"}
    passed_on = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
    like_the_preset = {
        "CCACHE_BASEDIR": str(machine.root),
        "CCACHE_NOHASHDIR": "1",
        "CXX": "c++",
        "SKBUILD_BUILD_DIR": "build",
        "SKBUILD_CMAKE_DEFINE": f"CMAKE_COMPILE_WARNING_AS_ERROR={os.environ.get('CI', 'false')}",
        "TMPDIR": str(machine.outside),
    }
    result = subprocess.run(
        [*map(str, command)],
        cwd=cwd or machine.project,
        env=own | passed_on | like_the_preset,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def clone(machine: Machine) -> Path:
    """A repository of its own with the project's files, including those not yet committed."""
    target = machine.outside / "clone"
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=REPOSITORY, text=True).splitlines():
        if (REPOSITORY / name).exists():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(REPOSITORY / name, target / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Add everything"]):
        run(machine, "git", *step, cwd=target)
    return target
