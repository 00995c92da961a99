import subprocess
import sys

import pytest

from support.tools import PYTHONS, RS, require


def make_venv(path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", path], check=True)
    return path


def prefix(client):
    return client.python("import sys; print(sys.prefix)").ok().text


def arguments(client):
    return client.tools()["send"]["inputSchema"]["properties"]


def test_languages_chooses_what_is_offered(machine):
    client = machine.serve(languages=["r"])
    assert "python" not in arguments(client)
    client.python("1").fails().has("languages")
    client.r("6 * 7").has("42")


@pytest.mark.parametrize(
    "setting",
    ["env", "env/bin/python", {"existing": "env"}, {"first_available": [{"existing": "env"}]}],
)
def test_python_can_be_named_by_its_environment_or_executable(machine, setting):
    venv = make_venv(machine.project / "env")
    client = machine.serve(python=setting)
    assert prefix(client) == str(venv)
    client.python("import shutil; shutil.which('python')").has(str(venv))


def test_first_available_passes_over_what_is_missing(machine):
    choices = [{"existing": "absent"}, "active_venv"]
    assert prefix(machine.serve(python={"first_available": choices})) == sys.prefix


def test_the_projects_venv_comes_after_the_active_one(machine):
    venv = make_venv(machine.project / ".venv")
    assert prefix(machine.serve()) == sys.prefix
    del machine.env["VIRTUAL_ENV"]
    assert prefix(machine.serve()) == str(venv)


def test_a_python_that_is_named_and_missing_is_not_replaced_by_another(machine):
    client = machine.serve(python="absent")
    client.python("1").fails().has("absent")
    client.r("6 * 7").has("42")


def test_a_planted_venv_cannot_widen_the_minimal_baseline(machine):
    venv = make_venv(machine.project / ".venv")
    secret = machine.file(machine.outside / "secret")
    machine.file(machine.outside / "pyvenv.cfg")
    (venv / "pyvenv.cfg").write_text(f"home = {machine.outside}/bin\n")
    del machine.env["VIRTUAL_ENV"]
    minimal = ("-c", "sandbox.filesystem.baseline=minimal", "--", "cat")
    assert machine.cli("sandbox", *minimal, venv / "pyvenv.cfg").returncode == 0
    assert machine.cli("sandbox", *minimal, secret).returncode == 1


def test_vanilla_r_reads_no_profile(machine):
    machine.file(".Rprofile", "from_profile <- 1\n")
    machine.serve().r("exists('from_profile')").has("TRUE")
    machine.serve(r={"vanilla": True}).r("exists('from_profile')").has("FALSE")


@pytest.mark.full
def test_conda_interpreters_can_be_named_and_run_on_the_minimal_baseline(machine):
    python, r = require(PYTHONS[0]), require(RS[0])
    client = machine.serve(
        python=str(python), r=str(r / "bin/R"), sandbox={"filesystem": {"baseline": "minimal"}}
    )
    assert prefix(client) == str(python)
    client.r("R.home()").has(str(r))


def test_the_tools_words_and_arguments_can_be_changed(machine):
    parameters = {"session": {"enabled": False}, "r": {"description": "Tidyverse only."}}
    client = machine.serve(
        tool={"description": "Mine.", "instructions": "Use it.", "parameters": parameters}
    )
    assert client.tools()["send"]["description"] == "Mine."
    assert client.server["instructions"] == "Use it."
    assert arguments(client)["r"]["description"] == "Tidyverse only."
    assert "session" not in arguments(client)
    client.python("1", session="a").fails().has("unknown argument")


def test_the_output_and_session_limits_can_be_changed(machine):
    client = machine.serve(output={"max_bytes": 1024, "max_images": 1}, server={"max_sessions": 1})
    assert len(client.python("print('x\\n' * 5000)").has("[output cut").text) < 1300
    client.r("plot(1); plot(2)").plots(1).has("max_images")
    client.python("1", session="more").fails().has("max_sessions")
