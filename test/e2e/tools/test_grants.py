"""Each tool has its own grants, all of the operator's restrictions, and none of their grants."""

import shlex
import socket

import pytest

from support import codex


@pytest.fixture
def serve(machine):
    return lambda **sandbox: machine.serve("--workspace", machine.project, sandbox=sandbox)


def succeeds(client, command, *paths, meta=None):
    line = " ".join([command, *(shlex.quote(str(path)) for path in paths)])
    return not client.call("shell", meta, command=line).has("[exit status").is_error


def test_only_the_workspace_outlasts_a_call(serve):
    client = serve()
    places = '"$TMPDIR/left" "$HOME/left" /tmp/left /dev/shm/left'
    for _ in range(3):
        command = f'for f in {places}; do test ! -e "$f" && touch "$f" || exit 1; done; echo >> log'
        client.call("shell", command=command).ok()
        client.call("python", code="open('left', 'x')").ok()
    client.call("shell", command="wc -l < log").ok().has("3")


def test_python_cannot_see_the_workspace(machine, serve):
    data = machine.file("data", "in-the-workspace")
    client = serve()
    client.call("python", code=f"print(open({str(data)!r}).read())").fails().has("[sandbox")
    assert succeeds(client, "cat", data)


def test_the_operators_grants_are_for_send_alone(machine, serve):
    shown = machine.file(machine.home / "shown/file")
    files = {"read_write": [str(machine.outside)], "read_only": [str(shown.parent)]}
    client = serve(filesystem=files, network="enabled")
    assert client.can_write(machine.outside / "file") and client.can_read(shown)
    assert not succeeds(client, "touch", machine.outside / "file")
    assert not succeeds(client, "cat", shown)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        dial = f"socket.create_connection({listener.getsockname()})"
        assert client.can(dial)
        client.call("python", code=f"import socket; {dial}").fails().has("ConnectionRefused")
        assert not succeeds(client, "python3 -c", f"import socket; {dial}")


def test_deny_and_read_only_apply_to_every_tool(machine, serve):
    machine.file("secret/key", "not-for-tools")
    kept = machine.file("raw/data", "original")
    client = serve(filesystem={"deny": ["secret"], "read_only": ["raw"]})
    client.call("shell", command="cat secret/key").fails().lacks("not-for-tools")
    client.call("read_file", path="secret/key").fails().has("[sandbox", "deny")
    client.call("list_files", subdir="secret").fails().lacks("key")
    client.call("write_file", path="secret/key", content="x").fails()
    client.call("write_file", path="raw/data", content="x").fails().has("[sandbox", "read_only")
    assert not succeeds(client, "rm", kept)
    assert client.call("read_file", path="raw/data").ok().text == "original"


def test_a_denied_system_file_is_hidden_from_python(serve):
    code = "open('/etc/passwd').close()"
    serve().call("python", code=code).ok()
    serve(filesystem={"deny": ["/etc/passwd"]}).call("python", code=code).fails()


@pytest.mark.parametrize("directory", [".git", ".agents", ".claude"])
def test_metadata_is_protected(machine, serve, directory):
    client = serve()
    reply = client.call("write_file", path=f"{directory}/hook", content="x").fails()
    reply.has("[sandbox", "the protection of", "fixed grants").lacks("ask the user", "TMPDIR")
    assert not succeeds(client, "touch", f"{directory}/hook")
    assert not (machine.project / directory / "hook").exists()


def test_writing_needs_the_operators_policy_to_allow_it(machine, serve):
    (machine.project / "out").mkdir()
    client = serve(profile="read_only", filesystem={"read_write": ["out"]})
    client.call("write_file", path="file", content="x").fails()
    client.call("write_file", path="out/file", content="x").ok()
    assert not succeeds(client, "touch file")
    assert succeeds(client, "touch out/other")


def test_hide_secrets_applies(machine, serve):
    machine.env["HOME"] = str(machine.project)
    machine.file(".ssh/id_ed25519", "fake-key")
    serve().call("read_file", path=".ssh/id_ed25519").ok().has("fake-key")
    serve(hide_secrets=True).call("read_file", path=".ssh/id_ed25519").fails()


def test_the_environment_is_clean_but_for_what_is_configured(machine):
    machine.env["LAUNCHED"] = "from-the-launch"
    client = machine.serve("--workspace", machine.project, environment={"CHOSEN": "yes"})
    client.call("shell", command="env").ok().has("CHOSEN=yes").lacks("from-the-launch")


def test_a_clients_permissions_narrow_the_tools(machine, serve):
    reading = codex.managed(machine.project)
    writing = codex.managed(machine.project, codex.entry(machine.project, "write"))
    assert not succeeds(serve(profile="inherit_codex"), "touch file", meta=reading)
    assert succeeds(serve(profile="inherit_codex"), "touch file", meta=writing)


def test_a_spare_sandbox_does_not_serve_a_client_with_fewer_permissions(machine):
    endpoint = machine.listen("--workspace", machine.project)
    free, limited = endpoint.client("http"), endpoint.client("http")
    for _ in range(3):
        assert succeeds(free, "touch file")
        assert not succeeds(limited, "touch file", meta=codex.managed(machine.project))


def test_a_token_file_in_the_workspace_cannot_be_read(machine):
    token = "a-fake-token-that-is-long-enough-0123456789"
    (tokens := machine.file("tokens", f"one {token}\n")).chmod(0o600)
    endpoint = machine.listen("--workspace", machine.project, "--token-file", tokens)
    client = endpoint.client("http", token)
    client.call("read_file", path="tokens").fails().lacks(token)
    assert not succeeds(client, "cat tokens")


def test_each_token_can_have_a_workspace_of_its_own(machine):
    one, two = (f"a-fake-token-that-is-long-enough-012345678{n}" for n in (1, 2))
    (tokens := machine.file(machine.outside / "tokens", f"one {one}\ntwo {two}\n")).chmod(0o600)
    flags = ["--workspace", machine.project, "--token-file", tokens]
    endpoint = machine.listen(*flags, server={"workspaces": "per_token"})
    first, second = endpoint.client("http", one), endpoint.client("http", two)
    first.call("write_file", path="mine", content="first's").ok()
    first.call("read_file", path="mine").ok().has("first's")
    second.call("python", code="print(1)").ok()
    assert succeeds(second, "touch own")
    assert not succeeds(second, "cat ../one/mine")
