"""Calls run side by side, end when they should, and leave nothing behind."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from support import WAIT_SECONDS, until
from support.reply import Reply


@pytest.fixture
def tools(machine):
    return machine.serve("--workspace", machine.project)


def start_shell(client, command):
    return client.start("tools/call", {"name": "shell", "arguments": {"command": command}})


def await_file(name):
    return f"until test -e {name}; do sleep 0.05; done"


def daemon(mark):
    """A command that returns once a process named by `mark` has left its session."""
    stay = f"touch begun; sleep 600; : {mark}"
    return f"setsid --fork sh -c '{stay}' > /dev/null 2>&1; {await_file('begun')}"


def alive(mark):
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark.encode() in (path / "cmdline").read_bytes():
                return True
    return False


def sandboxes(client):
    pid = client.process.pid
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def test_calls_run_side_by_side(tools):
    waiting = start_shell(tools, await_file("go"))
    tools.call("shell", command="touch go").ok()
    Reply(tools.wait(waiting)).ok()


def test_calls_past_the_bound_wait_and_past_that_are_refused(machine, tools):
    calls = [start_shell(tools, f"touch began-{n}; {await_file('go')}") for n in range(16 + 256)]
    tools.call("shell", command="true").fails().has("256 calls waiting")
    until(lambda: len(list(machine.project.glob("began-*"))) == 16, "sixteen calls to begin")
    for number in calls[17:]:
        tools.cancel(number)
    tools.request("ping")
    machine.file("go")
    for number in calls[:17]:
        Reply(tools.wait(number)).ok()
    assert len(list(machine.project.glob("began-*"))) == 17


def test_a_call_ends_at_the_time_limit(machine):
    client = machine.serve("--workspace", machine.project, sandbox={"limits": {"cell_seconds": 1}})
    client.call("shell", command="sleep 600").fails().has("cell_seconds")
    client.call("python", code="while True: pass").fails().has("cell_seconds")


def test_no_process_outlives_its_call(tools):
    mark = uuid.uuid4().hex
    tools.call("shell", command=daemon(mark)).ok()
    until(lambda: not alive(mark), "the daemon to end")


@pytest.mark.parametrize("ending", ["cancel", "disconnect", "SIGTERM", "SIGKILL"])
def test_a_running_call_can_be_ended(machine, tools, ending):
    mark = uuid.uuid4().hex
    number = start_shell(tools, f"{daemon(mark)}; sleep 600")
    until((machine.project / "begun").exists, "the call to begin")
    assert alive(mark)
    {
        "cancel": lambda: tools.cancel(number),
        "disconnect": tools.process.stdin.close,
        "SIGTERM": tools.process.terminate,
        "SIGKILL": tools.process.kill,
    }[ending]()
    until(lambda: not alive(mark), "the call's processes to end")
    if ending == "cancel":
        tools.call("shell", command="true").ok()
    else:
        tools.process.wait(WAIT_SECONDS)


def test_no_sandbox_is_started_before_a_call(tools):
    tools.tools()
    assert not sandboxes(tools)


def test_a_spare_sandbox_follows_a_change_in_the_workspace(machine, tools):
    tools.call("shell", command="touch free").ok()
    until(lambda: sandboxes(tools), "a spare")
    servers = machine.file(".mcp.json", "{}")
    tools.call("shell", command="echo changed > .mcp.json").fails()
    assert servers.read_text() == "{}"


def test_a_spare_sandbox_follows_a_replaced_workspace(machine, tools):
    replacement = machine.file(machine.root / "new/fresh", "in the new one").parent
    gated = {"name": "shell", "arguments": {"command": "until [ -e go ]; do sleep 0.01; done"}}
    call = tools.start("tools/call", gated)
    first = set(until(lambda: sandboxes(tools), "the first sandbox"))
    machine.file("go")
    tools.wait(call)
    until(lambda: set(sandboxes(tools)) - first, "a spare")
    tools.request("ping")  # The server has finished setting the spare aside.

    machine.project.rename(machine.root / "moved")
    replacement.rename(machine.project)
    tools.call("shell", command="cat fresh").ok().has("in the new one")


def test_a_workspace_that_is_replaced_while_a_sandbox_starts_does_not_fail_the_call(machine):
    new = machine.file(machine.root / "new/fresh", "in the new one").parent
    swap = f"mv '{machine.project}' {machine.root}/moved && mv {new} '{machine.project}'"
    script = f'#!/bin/sh\nif test -d {new}; then {swap}; fi\nexec {shutil.which("bwrap")} "$@"'
    machine.file(machine.outside / "bwrap", script).chmod(0o755)
    machine.env["PATH"] = f"{machine.outside}:{machine.env['PATH']}"
    tools = machine.serve("--workspace", machine.project)
    reply = tools.call("shell", command="cat fresh; ! touch .git/hook").ok()
    reply.has("in the new one", "Read-only")


def test_calls_leave_no_descriptor_or_sandbox(tools):
    def descriptors():
        return len(os.listdir(f"/proc/{tools.process.pid}/fd"))

    tools.call("write_file", path="file", content="text").ok()
    until(lambda: not sandboxes(tools), "the first sandbox to end")
    before = descriptors()
    for _ in range(10):
        tools.call("read_file", path="file").ok()
        tools.call("read_file", path="absent").fails()
    # A leak grows with each round. What is opened once, on a timer's first tick, does not.
    until(lambda: not sandboxes(tools) and descriptors() - before < 5, "everything to be released")
