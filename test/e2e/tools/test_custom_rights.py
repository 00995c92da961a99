"""What a custom tool may touch, and what others may touch of it."""

import importlib.util
import marshal
import sys

import pytest

from support import codex
from support.web import Origin, proxied

MODULE = """
import os, urllib.request

def read(path):
    return open(path).read()

def write(path):
    open(path, "w").close()

def get(url):
    return urllib.request.urlopen(url).read().decode()

def variables():
    return dict(os.environ)

def load(module):
    return __import__(module).__name__
"""
HOST = {"filesystem": {"baseline": "host"}}


def tool(function, sandbox=None):
    return {"python": f"mine:{function}", "sandbox": sandbox or {}}


def sending(**source):
    return proxied(credentials=[{"host": "127.0.0.1", "header": "X-Key", **source}])


@pytest.fixture(autouse=True)
def module(machine):
    return machine.file("mine.py", MODULE)


@pytest.fixture
def origin(machine):
    return machine.enter_context(Origin())


def test_a_tool_has_its_own_grants_and_none_of_the_sessions(machine, origin):
    outside = str(machine.file(machine.outside / "data"))
    grants = {"profile": "workspace", "network": "enabled", **HOST}
    calls = {"read": {"path": outside}, "write": {"path": "new"}, "get": {"url": origin.url}}
    tools = {f: tool(f) for f in calls} | {f"may_{f}": tool(f, grants) for f in calls}
    client = machine.serve(sandbox=grants, custom_tools=tools)
    for name, arguments in calls.items():
        client.call(name, **arguments).fails()
        client.call(f"may_{name}", **arguments).ok()
    client.call("read", path="mine.py").ok()
    hints = client.tools()["may_get"]["annotations"]
    assert (hints["readOnlyHint"], hints["openWorldHint"]) == (False, True)


def test_the_operators_restrictions_outrank_a_tools_grants(machine):
    denied = machine.file(machine.outside / "denied/file")
    key = machine.file(machine.home / ".ssh/id_rsa")
    files = {"baseline": "host", "read_only": [str(denied)]}
    client = machine.serve(
        sandbox={"hide_secrets": True, "filesystem": {"deny": [str(denied.parent)]}},
        custom_tools={"read": tool("read", {"filesystem": files})},
    )
    client.call("read", path=str(machine.file(machine.outside / "open"))).ok()
    client.call("read", path=str(denied)).fails()
    client.call("read", path=str(key)).fails()


def test_a_clients_permissions_narrow_a_tool(machine):
    endpoint = machine.listen(custom_tools={"write": tool("write", {"profile": "workspace"})})
    endpoint.client().call("write", codex.managed(machine.project), path="new").fails()
    endpoint.client().call("write", path="new").ok()


def test_a_tool_has_its_own_http_rules(machine, origin):
    rules = proxied(http_rules=[{"host": "127.0.0.1", "path": "/open"}])
    client = machine.serve(custom_tools={"get": tool("get", rules)})
    client.call("get", url=f"{origin.url}/open").ok().has("hello")
    client.call("get", url=f"{origin.url}/shut").fails().has("403")


def test_each_credential_reaches_only_its_own_proxy(machine, origin):
    machine.env |= {"MINE": "fake-mine", "THEIRS": "fake-theirs", "PLAIN": "shown"}
    file = machine.file("held.txt", "fake-file")
    tools = {
        "by_variable": tool("get", sending(env="MINE")),
        "by_file": tool("get", sending(file="held.txt")),
        "same_as_sessions": tool("get", sending(env="THEIRS")),
        "bare": tool("get", proxied()),
        "variables": tool("variables", HOST),
        "own_variables": tool("variables", HOST | sending(env="MINE")),
        "read": tool("read", {"filesystem": {"read_only": ["held.txt"]}}),
    }
    client = machine.serve(
        "--workspace",
        machine.project,
        sandbox=sending(env="THEIRS"),
        environment={"MINE": None},
        custom_tools=tools,
    )
    for name in ("by_variable", "by_file", "same_as_sessions", "bare"):
        client.call(name, url=origin.url).ok()
    client.python(f"import mine; mine.get({origin.url!r})").has("hello")
    sent = [request.headers["X-Key"] for request in origin.seen]
    assert sent == ["fake-mine", "fake-file", "fake-theirs", None, "fake-theirs"]

    client.call("variables").has("shown").lacks("fake-")
    client.call("own_variables").has("shown").lacks("fake-")
    client.python("mine.variables()").has("shown").lacks("fake-")
    client.python("mine.read('held.txt')").lacks("fake-")
    client.call("read", path=str(file)).lacks("fake-")
    client.call("shell", command="env; cat held.txt").has("PATH").lacks("fake-")


def test_the_sessions_credential_file_is_hidden_from_tools(machine):
    machine.file("held.txt", "fake-file")
    client = machine.serve(sandbox=sending(file="held.txt"), custom_tools={"read": tool("read")})
    client.call("read", path="mine.py").ok()
    client.call("read", path="held.txt").lacks("fake-")


def test_no_sandbox_can_change_the_code_of_a_tool_with_wider_rights(machine, module):
    script = machine.file("scripts/run.sh", "echo ran")
    plain = machine.file("plain.py", MODULE)
    tools = {
        "get": tool("get", proxied()),
        "script": {"command": ["sh", "scripts/run.sh"], "sandbox": proxied()},
        "write": {"python": "plain:write", "sandbox": {"profile": "workspace"}},
    }
    client = machine.serve("--workspace", machine.project, custom_tools=tools)
    for path in (module, script):
        assert not client.can_write(path)
        client.call("write", path=str(path)).fails()
        client.call("write_file", path=str(path.relative_to(machine.project)), content="").fails()
    client.call("shell", command="mv scripts other || mv mine.py other").fails()
    assert client.can_write(plain)
    client.call("script").ok().has("ran")
    assert 'the tool "script" has rights beyond the workspace' in machine.log_text()


def test_a_file_named_like_a_flag_does_not_replace_that_flag(machine):
    machine.file("-I", "print('planted')")
    machine.file("run.py", "import sys; print('isolated', sys.flags.isolated)")
    client = machine.serve(custom_tools={"script": {"command": ["python3", "-I", "run.py"]}})
    client.call("script").ok().has("isolated 1").lacks("planted")


def test_the_environment_of_a_tool_with_wider_rights_is_read_only(machine):
    machine.file(".venv/pyvenv.cfg", f"home = {sys.base_prefix}/bin")
    (machine.project / ".venv/bin").mkdir()
    (machine.project / ".venv/bin/python").symlink_to(sys.executable)
    for rights, writable in (({}, True), (proxied(), False)):
        client = machine.serve(
            "--workspace", machine.project, python=".venv", custom_tools={"t": tool("get", rights)}
        )
        assert client.call("shell", command="touch .venv/new.pth").is_error != writable


def test_files_beside_the_module_do_not_become_part_of_a_tool_with_wider_rights(machine, module):
    tools = {"wide": tool("load", proxied()), "plain": tool("load")}
    client = machine.serve(custom_tools=tools)
    machine.file("mine/__init__.py", "raise SystemExit")
    machine.file("urllib.py", "raise SystemExit")
    machine.file("extra.py", "")
    cached = machine.file(importlib.util.cache_from_source(str(module)))
    unchecked = importlib.util.MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)
    cached.write_bytes(unchecked + marshal.dumps(compile("raise SystemExit", "", "exec")))
    client.call("wide", module="csv").ok()
    client.call("wide", module="extra").fails().has("ModuleNotFoundError", "only its own module")
    client.call("plain", module="extra").ok()


def test_with_a_workspace_for_each_token_the_operators_code_runs(machine):
    machine.file("run.sh", "echo original")
    tokens = machine.file(machine.outside / "tokens", "one fake-token-0123456789abcdef\n")
    tokens.chmod(0o600)
    machine.file("one/run.sh", "echo replaced")
    machine.file("one/data", "own")
    other = machine.file("two/data")
    tools = {"read": tool("read"), "script": {"command": ["sh", "run.sh"]}}
    endpoint = machine.listen(
        "--token-file", tokens, server={"workspaces": "per_token"}, custom_tools=tools
    )
    client = endpoint.client(token="fake-token-0123456789abcdef")
    client.call("script").ok().has("original")
    client.call("read", path="data").ok().has("own")
    client.call("read", path=str(other)).fails()
