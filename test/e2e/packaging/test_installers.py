"""pip and uv, from the wheel and from source, and the README's first screen."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from support import REPOSITORY
from support.agents import Agents, send
from support.installing import HEAVY, VERSION, clone, package, run
from support.tools import clients_directory

pytestmark = HEAVY

SOURCES = {
    "wheel": lambda machine: package(".whl"),
    "clone": clone,
    "git URL": lambda machine: f"git+{clone(machine).as_uri()}",
}


def with_pip(machine, source):
    environment = machine.home / "env"
    run(machine, sys.executable, "-m", "venv", environment)
    run(machine, environment / "bin/pip", "install", source)
    return environment / "bin/sandcell"


def with_uv(machine, source):
    run(machine, "uv", "tool", "install", source)
    return machine.home / ".local/bin/sandcell"


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("install", [with_pip, with_uv])
def test_an_installation_runs_a_cell_after_its_source_is_gone(machine, install, source):
    machine.binary = install(machine, SOURCES[source](machine))
    shutil.rmtree(machine.outside)

    assert machine.binary.read_bytes()[:4] == b"\x7fELF"  # Not a Python wrapper.
    assert machine.serve().python("6 * 7").text.strip() == "42"
    environment = machine.binary.resolve().parents[1]
    assert (environment / "share/man/man1/sandcell.1").is_file()
    check = (
        "import importlib.metadata as m, sandcell; print(m.version('sandcell'), sandcell.Console)"
    )
    assert run(machine, environment / "bin/python", "-c", check).startswith(f"{VERSION} <class")


def test_what_uvx_registers_survives_a_cache_clean(machine):
    run(machine, "uvx", "--from", package(".whl"), "sandcell", "configure-client", "claude")
    run(machine, "uv", "cache", "clean")
    entry = json.loads((machine.home / ".claude.json").read_text())["mcpServers"]["sandcell"]
    machine.binary = Path(entry["command"])
    assert machine.serve().python("6 * 7").text.strip() == "42"


def test_the_readmes_first_commands_install_register_and_analyse(machine):
    first_screen = "\n".join((REPOSITORY / "README.md").read_text().splitlines()[:40])
    *setup, analysis = re.findall(r"```sh\n(.*?)```", first_screen, re.DOTALL)
    claude = clients_directory() / "node_modules/.bin"
    machine.env["PATH"] = f"{machine.home}/.local/bin:{claude}:{machine.env['PATH']}"

    shown = run(machine, "bash", "-ec", "".join(setup), cwd=clone(machine))
    assert "starts this sandcell" in shown

    fit = send(r="fit <- lm(Ozone ~ Temp, airquality); plot(fit, 1); round(coef(fit), 1)")
    seen = Agents(machine).converse(lambda url: ["bash", "-ec", analysis], fit)
    assert "-147.0" in seen.text
    assert len(seen.images) == 1
