"""What `tools/list` tells the model, and that it is true of the machine."""

import json
from fnmatch import fnmatch
from pathlib import Path

import pytest

PROGRAMS = {"python": ("python*",), "r": ("R", "Rscript")}


def hide(machine, language: str) -> None:
    """Give the machine a PATH with every system program but that language's."""
    directory = machine.root / "bin"
    directory.mkdir()
    for program in Path("/usr/bin").iterdir():
        if not any(fnmatch(program.name, pattern) for pattern in PROGRAMS[language]):
            (directory / program.name).symlink_to(program)
    machine.env["PATH"] = str(directory)
    del machine.env["VIRTUAL_ENV"]


@pytest.mark.parametrize(
    ("name", "flags"),
    [("default", []), ("writable", ["--writable-root", "."]), ("no-sandbox", ["--no-sandbox"])],
)
def test_the_description_follows_the_policy(machine, snapshot, name, flags):
    description = machine.serve(*flags).tools()["send"]["description"]
    snapshot(f"description-{name}.txt", description.replace(str(machine.root), "ROOT") + "\n")
    assert len(description) < 2048, "clients cut longer descriptions"


def test_the_schema_is_as_reviewed(shared, snapshot):
    tool = shared.tools()["send"]
    del tool["description"]
    snapshot("definition.json", json.dumps(tool, indent=2, ensure_ascii=False) + "\n")


def test_the_schema_is_plain_enough_for_every_client(shared):
    schema = shared.tools()["send"]["inputSchema"]
    assert len(json.dumps(schema)) < 5000
    assert not {"oneOf", "anyOf", "allOf"} & schema.keys()


@pytest.mark.parametrize(("missing", "present"), [("r", "python"), ("python", "r")])
def test_a_missing_language_is_not_advertised_and_the_other_works(machine, missing, present):
    hide(machine, missing)
    client = machine.serve()
    tool = client.tools()["send"]
    assert PROGRAMS.keys() & tool["inputSchema"]["properties"].keys() == {present}
    assert missing not in tool["description"].lower().replace(",", " ").split()
    assert missing in client.send(**{missing: "1"}).fails().text.lower().split()
    client.send(**{present: "6 * 7", missing: ""}).ok().has("42")


def test_an_interpreter_that_cannot_start_is_an_error_with_its_own_words(machine):
    hide(machine, "python")
    machine.file(machine.root / "bin/python3", "#!/bin/sh\necho no libpython >&2\nexit 1\n").chmod(
        0o755
    )
    client = machine.serve()
    client.python("1").fails().has("no libpython")
    client.r("6 * 7").ok().has("42")
