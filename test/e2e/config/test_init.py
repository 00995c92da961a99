"""`sandcell config init`."""

import json

import pytest

PROJECT_FILE = ".agents/console/config.yaml"


def test_the_starter_allows_project_writes_and_hides_secrets_without_needing_trust(machine):
    done = machine.cli("config", "init")
    assert done.returncode == 0 and str(machine.project / PROJECT_FILE) in done.stdout
    key = machine.file(machine.home / ".ssh/id_ed25519")
    client = machine.serve("--require-trust")
    assert client.can_write("result.txt")
    assert not client.can_read(key)


def test_the_examples_in_the_starter_load_once_uncommented(machine):
    lines = machine.cli("config", "init", "--dry-run").stdout.splitlines()
    examples = [line.replace("# ", "", 1) if ":" in line else line for line in lines]
    machine.file(PROJECT_FILE, "\n".join(examples))
    settings = json.loads(machine.cli("config", "resolve", "--format", "json").stdout)
    assert settings["sandbox"]["filesystem"]["deny"] == [".env"]
    assert settings["sandbox"]["network"] == "enabled"


@pytest.mark.parametrize("variable", [None, "SANDCELL_HOME", "MCP_CONSOLE_HOME"])
def test_the_global_starter_goes_where_the_global_file_is_read(machine, variable):
    directory = machine.outside / "new" if variable else machine.home / ".agents/console"
    if variable:
        machine.env[variable] = str(directory)
    assert machine.cli("config", "init", "--global").returncode == 0
    assert (directory / "config.yaml").is_file()
    assert "workspace" in machine.cli("config", "resolve").stdout
    assert not list(machine.project.iterdir())


def test_another_project_can_be_named_but_must_exist(machine):
    assert machine.cli("config", "init", "--directory", "../outside").returncode == 0
    assert (machine.outside / PROJECT_FILE).is_file()
    done = machine.cli("config", "init", "--directory", "typo")
    assert done.returncode == 2 and "typo is not a directory" in done.stderr
    assert not list(machine.project.iterdir())


def test_a_dry_run_prints_the_file_and_writes_nothing(machine):
    shown = machine.cli("config", "init", "--dry-run").stdout
    assert not list(machine.project.iterdir())
    machine.cli("config", "init")
    assert shown == (machine.project / PROJECT_FILE).read_text()


def test_an_existing_file_is_kept(machine):
    file = machine.file(PROJECT_FILE, "not: [even valid")
    done = machine.cli("config", "init")
    assert done.returncode == 2 and "already exists" in done.stderr
    assert file.read_text() == "not: [even valid"


def test_a_dangling_link_is_not_written_through(machine):
    link = machine.project / PROJECT_FILE
    link.parent.mkdir(parents=True)
    link.symlink_to(machine.outside / "target")
    assert machine.cli("config", "init").returncode == 2
    assert not list(machine.outside.iterdir())
