"""The choices of the R resolver script, which is run directly."""

import subprocess
from pathlib import Path

import pytest

from support.cran import Cran
from support.machine import REPOSITORY
from support.waiting import WAIT_SECONDS

SCRIPT = REPOSITORY / "runner/packages/scripts/resolve_r.R"


@pytest.fixture
def cran(machine):
    return machine.enter_context(Cran())


@pytest.fixture
def resolve(machine, cran):
    """Returns the versions in the prepared library, or the log of a failure."""

    def run(*requirements, options=()):
        result = machine.root / "result"
        flags = ["--cache", machine.outside, "--result", result, *options, "--repository", cran.url]
        done = subprocess.run(
            ["Rscript", "--vanilla", SCRIPT, *flags, "--", *requirements],
            env=machine.env,
            capture_output=True,
            text=True,
            timeout=WAIT_SECONDS,
            check=False,
        )
        if done.returncode != 0:
            return done.stderr
        paths = [Path(line.removeprefix("path=")) for line in result.read_text().splitlines()]
        links = [link for path in paths for link in path.iterdir()]
        return {link.name: link.resolve().parent.name.partition("_")[0] for link in links}

    return run


def test_a_later_need_revises_an_earlier_choice(cran, resolve):
    cran.add("oldfashioned", Imports="cellbase (< 2.0)")
    assert resolve("cellbase", "oldfashioned") == {"cellbase": "1.0", "oldfashioned": "1.0"}
    log = resolve("cellbase==2.0", "oldfashioned")
    assert "cellbase == 2.0 (for the requirements), cellbase < 2.0 (for oldfashioned 1.0)" in log


def test_a_release_that_needs_a_newer_r_gives_way_to_an_older_one(cran, resolve):
    cran.add("eager", "2.0", Depends="R (>= 99.0)")
    cran.add("eager", "1.0-3", archived=True)
    assert resolve("eager") == {"eager": "1.0-3"}


def test_a_binary_is_asked_for_and_installed_without_building(machine, cran, resolve):
    assert resolve("cellbase") == {"cellbase": "2.0"}
    (built,) = machine.outside.glob("r/*/packages/cellbase/*")
    binary = subprocess.check_output(["tar", "-czC", built, "cellbase"])
    mirror = machine.enter_context(Cran())
    mirror.files["/src/contrib/cellbase_2.0.tar.gz"] = binary
    assert resolve("cellbase", options=["--repository", mirror.url]) == {"cellbase": "2.0"}
    assert " R (4." in mirror.seen[-1].headers["User-Agent"]
    assert mirror.downloads() == cran.downloads() == ["cellbase_2.0.tar.gz"]

    assert resolve("cellbase>=2", "stats", options=["--library", built]) == {}


@pytest.mark.parametrize("text", ["./local", "user/repo", "https://example.test/a.tar.gz"])
def test_a_requirement_is_only_a_name_and_a_version(cran, resolve, text):
    assert "is not a package's name" in resolve(text)
    assert cran.seen == []
