"""The path that configure-client registers has to outlast a cache clean and an upgrade."""

import json
import shutil
from pathlib import Path

import pytest

from support import BINARY


def install(directory):
    directory.mkdir(parents=True)
    for name in ("sandcell", "sandcell-guest"):
        shutil.copy(BINARY.with_name(name), directory)
    return directory / "sandcell"


def register(machine, program, *options):
    machine.binary = program
    result = machine.cli("configure-client", "claude", *options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def registered(machine):
    servers = json.loads((machine.home / ".claude.json").read_text())["mcpServers"]
    return Path(servers["sandcell"]["command"])


@pytest.mark.parametrize("place", ["home/.cache", "outside/tagged"])
def test_a_sandcell_in_a_cache_registers_a_copy_that_outlasts_it(machine, place):
    machine.file(machine.outside / "tagged/CACHEDIR.TAG")
    program = install(machine.root / place / "1234/bin")
    copy = machine.home / ".local/share/sandcell/bin/sandcell"
    assert f"Would copy sandcell to {copy.parent}" in register(machine, program, "--dry-run")
    assert not copy.parent.exists()

    assert f"Copied sandcell to {copy.parent}" in register(machine, program)
    shutil.rmtree(machine.root / place)
    machine.binary = registered(machine)
    assert machine.binary == copy
    assert machine.serve().python("6 * 7").text.strip() == "42"


def test_an_environment_that_uv_has_tagged_is_not_taken_for_a_cache(machine):
    program = install(machine.outside / "bin")
    machine.file(machine.outside / "CACHEDIR.TAG")
    machine.file(machine.outside / "pyvenv.cfg")
    register(machine, program)
    assert registered(machine) == program


def test_a_link_is_registered_so_that_an_upgrade_can_move_it(machine):
    link = machine.home / "sandcell"
    link.symlink_to(BINARY)
    assert "could replace" not in register(machine, link, "-c", "sandbox.profile=workspace")
    assert registered(machine) == link


def test_a_link_that_code_could_replace_gets_a_warning(machine):
    link = machine.project / "sandcell"
    link.symlink_to(BINARY)
    assert f"code could replace {link}" in register(
        machine, link, "-c", "sandbox.profile=workspace"
    )
