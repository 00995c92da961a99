"""What one token, or one setting, must not cost another."""

import re
import subprocess
import sys

from support.codex import managed, state
from support.tokens import ONE, THREE, TWO, admits, listen_for_two, reload_tokens

PER_TOKEN = {"workspaces": "per_token"}


def per_token(machine, **settings):
    return listen_for_two(machine, "--workspace", machine.project, server=PER_TOKEN, **settings)


def test_relative_rules_keep_their_meaning_with_a_workspace_for_each_token(machine):
    secret, data = machine.file(machine.outside / "private/key"), machine.file("data/a.csv")
    files = {"baseline": "host", "deny": "../outside/private", "read_only": "data"}
    client = per_token(machine, sandbox={"filesystem": files}).client("http", ONE)
    assert not client.can_read(secret)
    assert client.can_read(data)
    assert client.can_write("mine")


def test_each_token_runs_the_shared_workspaces_venv(machine):
    venv = machine.project / ".venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    del machine.env["VIRTUAL_ENV"]
    client = per_token(machine).client("http", ONE)
    assert client.python("import sys; print(sys.prefix)").text == str(venv)
    assert not client.can_write(venv / "x")


def test_a_new_token_that_cannot_be_served_does_not_keep_a_removed_one_alive(machine):
    endpoint = per_token(machine)
    machine.file("three")
    reload_tokens(machine, endpoint, f"two {TWO}\nthree {THREE}\n")
    assert [admits(endpoint, token) for token in (ONE, TWO, THREE)] == [False, True, False]


def test_permissions_that_cannot_be_understood_run_nothing(machine):
    endpoint = machine.listen("--workspace", machine.project)
    unknown = state(machine.project, {"type": "future"})
    endpoint.client("http").call("shell", unknown, command="touch ran").fails().has("future")
    assert not (machine.project / "ran").exists()
    endpoint.client("http").call("shell", managed(machine.project), command="true").ok()


def test_a_generated_session_that_nobody_came_back_to_makes_room(machine):
    client = machine.listen(server={"max_sessions": 2}).stateless()
    kept, left = (re.search(r'"(\w+)"', client.python("x = 6").text)[1] for _ in range(2))
    client.python("x", session=kept).has("6")
    client.python("1").ok()
    client.python("x * 7", session=kept).has("42")
    client.send(session=left).has("variables are gone")
