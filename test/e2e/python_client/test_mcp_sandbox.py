import asyncio
import json
import os
import runpy
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from sandcell import McpSandbox
from support import until
from support.web import Origin

TOOLS = Path(__file__).with_name("user_tools.py")


@pytest.fixture
def tools(monkeypatch):
    """The functions of a user's module, which is not installed and which imports sandcell."""
    monkeypatch.syspath_prepend(TOOLS.parent)
    yield __import__("user_tools")
    del sys.modules["user_tools"]


@pytest.fixture
def sandbox(machine):
    sandbox = McpSandbox(machine.project)
    yield sandbox
    asyncio.run(sandbox.close())


def call(sandbox, function, capabilities=None, **arguments):
    sandbox.add_tool("tool", function, capabilities=capabilities)
    return asyncio.run(sandbox.call_tool("tool", arguments))


def test_a_tool_writes_only_where_fs_writable_says(machine, sandbox, tools):
    assert "Read-only file system" in call(sandbox, tools.write, path="a").text
    assert not (machine.project / "a").exists()
    granted = {"fs_writable": [machine.project]}
    assert not call(sandbox, tools.write, granted, path="a").is_error
    assert (machine.project / "a").read_text() == "written"
    call(sandbox, tools.write, granted, path=str(machine.outside / "a"))
    assert not (machine.outside / "a").exists()


def test_a_tool_reads_the_workspace_and_what_fs_readable_adds(machine, sandbox, tools):
    machine.file("inside", "near")
    path = str(machine.file(machine.outside / "data", "far"))
    assert call(sandbox, tools.read, path="inside").text == "near"
    assert call(sandbox, tools.read, path=path).is_error
    granted = {"fs_readable": [machine.outside]}
    assert call(sandbox, tools.read, granted, path=path).text == "far"
    assert call(sandbox, tools.write, granted, path=path).is_error


def test_a_grant_does_not_follow_a_link_in_the_workspace(machine, sandbox, tools):
    (machine.project / "out").symlink_to(machine.outside)
    assert call(sandbox, tools.write, {"fs_writable": ["out"]}, path="out/a").is_error
    assert not (machine.outside / "a").exists()


def test_a_tool_reaches_only_the_hosts_in_net_allow(machine, sandbox, tools):
    origin = machine.enter_context(Origin())
    assert call(sandbox, tools.fetch, url=origin.url).is_error
    assert call(sandbox, tools.fetch, {"net_allow": ["127.0.0.2"]}, url=origin.url).is_error
    assert origin.connections == 0
    assert call(sandbox, tools.fetch, {"net_allow": ["127.0.0.1"]}, url=origin.url).text == "hello"


def test_max_memory_stops_only_a_tool_that_passes_it(sandbox, tools):
    limit = {"max_memory": "128M"}
    assert call(sandbox, tools.hold, limit, mib=8, seconds=0).text == "8"
    stopped = call(sandbox, tools.hold, limit, mib=256, seconds=200)
    assert stopped.is_error and "sandbox.limits.memory" in stopped.text


def test_env_reaches_its_own_tool_and_no_command_line(machine, sandbox, tools):
    os.environ["AMBIENT"] = "1"
    secret = f"fake-secret-{machine.root.name}"
    sandbox.add_tool(
        "keyed", tools.pause, capabilities={"env": {"KEY": secret}, "fs_writable": "."}
    )

    async def drive():
        keyed = asyncio.create_task(sandbox.call_tool("keyed"))
        await asyncio.to_thread(until, (machine.project / "begun").exists)
        lines = []
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError):
                lines.append(Path(f"/proc/{pid}/cmdline").read_bytes())
        machine.file("go")
        return b" ".join(lines), await keyed

    lines, keyed = asyncio.run(drive())
    assert b"_worker.py" in lines and secret.encode() not in lines
    assert keyed.text == secret
    assert not {"KEY", "AMBIENT"} & set(json.loads(call(sandbox, tools.variables).text))


def test_type_hints_make_the_schema_and_the_values(sandbox, tools):
    result = call(sandbox, tools.postpone, event={"name": "launch", "day": "2030-01-31"})
    assert json.loads(result.text) == {"name": "launch", "day": "2030-02-01"}
    (tool,) = sandbox.tools()
    assert tool.description == "Move an event."
    assert tool.input_schema["required"] == ["event"]
    assert tool.input_schema["properties"]["days"]["type"] == "integer"
    refused = call(sandbox, tools.postpone, event={"name": 5, "day": "2030-01-31"})
    assert refused.is_error and refused.text == "Invalid event.name: 5 is not of type 'string'"


def test_a_tool_runs_without_our_package_though_its_file_imports_it(sandbox, tools):
    script = runpy.run_path(str(TOOLS), run_name="__main__")
    for function in (tools.probe, script["probe"]):
        assert json.loads(call(sandbox, function).text) == {"fibonacci": 55, "ours": False}


def test_what_cannot_be_a_tool_is_refused_at_once_with_the_reason(sandbox, tools):
    def nested():
        return sandbox

    for function, reason in [
        (lambda: 1, "is a lambda"),
        (nested, "is a closure"),
        (Path().read_text, "is a method"),
        (Path.read_text, "is a method"),
        (len, "not a Python function"),
        (tools.uses_ours, "never imports sandcell"),
        (tools.imports_ours, "never imports sandcell"),
        (tools.imports_a_neighbour, "Move that import to the top"),
        (tools.uses_a_lock, "cannot pickle"),
        (tools.takes_a_thread, "no JSON Schema"),
    ]:
        with pytest.raises(TypeError, match=reason):
            sandbox.add_tool("tool", function)
    for capabilities, reason in [
        ({"fs_writeable": ["."]}, "Unknown capability 'fs_writeable'"),
        ({"fs_readable": ["absent"]}, "does not exist"),
        ({"net_allow": ["https://example.org"]}, "example.org"),
        ({"max_memory": "lots"}, "lots"),
        ({"env": {"KEY": 1}}, "must be strings"),
    ]:
        with pytest.raises((TypeError, ValueError, FileNotFoundError), match=reason):
            sandbox.add_tool("tool", tools.read, capabilities=capabilities)
    assert sandbox.tools() == []
