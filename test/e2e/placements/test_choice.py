"""Which placement a session gets, and what is said when it cannot start."""

import json

import pytest

from support import journals
from support.launchers import Launcher

WHERE = "import os; os.environ.get('NODE', 'here')"


def test_the_first_placement_is_the_default_and_a_session_stays_where_it_began(machine):
    far = Launcher(machine, "export NODE=there")
    client = machine.serve(placements={**far.placements, "local": {}})
    offered = client.tools()["send"]["inputSchema"]["properties"]["placement"]
    assert offered["enum"] == ["far", "local"]
    client.send().has("[idle")
    assert far.jobs() == []

    client.python(WHERE).has("'there'")
    client.python(WHERE, session="a", placement="local").has("'here'")
    client.python(WHERE, session="a").has("'here'")
    client.python(WHERE, session="a", placement="far").fails().has('placement "local"')
    client.python(WHERE, session="b", placement="x").fails().has("unknown placement", "far, local")
    client.python(WHERE, session="a", placement="far", control="close").has("'there'")

    headers = [journals.entries(journal)[0] for journal in journals.journals(machine)]
    assert sorted(header.get("placement", "") for header in headers) == ["", "far", "far"]
    assert machine.cli("recordings").stdout.count(f"far:{machine.project}") == 2


def test_a_lone_placement_is_not_offered_and_its_launcher_may_print(machine):
    far = Launcher(machine, """echo Welcome; echo '{"a": 1}'; echo news >&2; printf unfinished""")
    client = machine.serve(placements=far.placements)
    assert "placement" not in client.tools()["send"]["inputSchema"]["properties"]
    assert client.python("6 * 7").text == "42"


@pytest.mark.parametrize(
    ("first", "words"),
    [
        ("echo no such partition >&2; exit 3", ["status 3: no such partition"]),
        ("shift; set -- absent-command", ["absent-command", "placements.far.command"]),
        ('set -- "$1" serve --for-gateway=0.0.1', ["gateway is 0.0.1", "Install the same"]),
        ('mv "$HOME/../my project" "$HOME"', ["workspace", "my project does not exist there"]),
        ("set -- cat", ["echoes its input"]),
    ],
    ids=["refused", "no-command", "version", "workspace", "echo"],
)
def test_a_job_that_cannot_start_says_why(machine, first, words):
    client = machine.serve(placements=Launcher(machine, first).placements)
    client.python("1").fails().has('[worker died: placement "far"', *words, "Nothing ran]")


def test_doctor_looks_for_each_launcher_and_starts_no_job(machine):
    far = Launcher(machine)
    placements = {"lost": {"launcher": ["absent-launcher"]}, **far.placements, "local": {}}
    done = machine.cli(
        "doctor", "-c", "languages=[python]", "-c", f"placements={json.dumps(placements)}"
    )
    lost, found, local = (line for line in done.stdout.splitlines() if " placement " in line)
    assert lost.startswith("FAIL")
    assert "absent-launcher is neither on PATH" in lost
    assert "No job was tried" in found
    assert "local is this machine" in local
    assert far.jobs() == []
    machine.serve(placements=placements).python("1").fails().has("placements.lost", "Nothing ran")


@pytest.mark.parametrize("way", ["launcher", "script", "option", "command", "link"])
def test_nothing_that_sandboxed_code_could_change_is_run(machine, way):
    planted = machine.file("planted", f"#!/bin/sh\ntouch {machine.outside}/ran\n")
    planted.chmod(0o755)
    (machine.outside / "linked").symlink_to(planted)
    machine.env["PATH"] += f":{machine.outside}"
    placement = {
        "launcher": {"launcher": [str(planted)]},
        "script": {"launcher": ["sh", str(planted)]},
        "option": {"launcher": ["env", f"HOOK={machine.project}/later"]},
        "command": {"launcher": ["env"], "command": str(planted)},
        "link": {"launcher": ["env"], "command": "linked"},
    }[way]
    client = machine.serve(placements={"far": placement})
    client.python("1").fails().has("sandboxed code could change it", "Nothing ran")
    assert not (machine.outside / "ran").exists()


def test_ssh_is_not_run_while_sandboxed_code_could_change_its_settings(machine):
    placements = Launcher(machine, name="ssh").placements
    machine.serve(placements=placements).python("6 * 7").has("42")
    client = machine.serve("--writable-root", machine.home, placements=placements)
    client.python("1").fails().has("home directory must not be writable")


def test_the_project_is_on_the_path_of_the_code_and_not_of_the_launcher(machine):
    machine.file("bin/sandcell", "#!/bin/sh\nexit 9\n").chmod(0o755)
    (machine.outside / "sandcell").symlink_to(machine.binary)
    machine.env["PATH"] = f"{machine.project}/bin:{machine.outside}:{machine.env['PATH']}"
    client = machine.serve(placements={"far": {"launcher": ["env"]}})
    client.python("import shutil; shutil.which('sandcell')").has("my project/bin/sandcell")


def test_a_command_that_only_the_project_has_is_named_and_not_run(machine):
    machine.file("bin/own-sandcell", "#!/bin/sh\nexit 9\n").chmod(0o755)
    machine.env["PATH"] += f":{machine.project}/bin"
    client = machine.serve(placements={"far": {"launcher": ["env"], "command": "own-sandcell"}})
    client.python("1").fails().has("status 127", "my project/bin/own-sandcell is not used")


def test_started_at_home_what_is_installed_there_is_run_unless_code_may_write_it(machine):
    installed = machine.project / ".local/bin/own-sandcell"
    installed.parent.mkdir(parents=True)
    installed.symlink_to(machine.binary)
    machine.env["HOME"] = str(machine.project)
    machine.env["PATH"] += f":{installed.parent}"
    placements = {"far": {"launcher": ["env"], "command": installed.name}}
    machine.serve(placements=placements).python("6 * 7").ok().has("42")
    client = machine.serve("--writable-root", installed.parent, placements=placements)
    client.python("1").fails().has("sandboxed code could change it")
