"""Defining and calling custom tools."""

import json

import pytest

from support.machine import Machine

MODULE = """
import asyncio, dataclasses, datetime, os, sys
import sibling

calls = []

def echo(value=None):
    return value

async def later(value):
    await asyncio.sleep(0)
    return value

def fail():
    print("before")
    raise ValueError("no good")

async def fail_later():
    raise ValueError("no good")

def leave():
    sys.exit(0)

def crash():
    os.abort()

def count():
    calls.append(1)
    left = os.listdir(os.environ["TMPDIR"])
    open(os.environ["TMPDIR"] + "/left", "w").close()
    return [len(calls), "left" in left, sibling.NAME]

@dataclasses.dataclass
class Day:
    date: datetime.date

def day():
    return Day(datetime.date(2000, 1, 2))

def opaque():
    return object()
"""
FUNCTIONS = ["echo", "later", "fail", "fail_later", "leave", "crash", "count", "day", "opaque"]
SCHEMA = {"properties": {"value": {"type": "integer"}}, "required": ["value"]}
TOOLS = {name: {"python": f"mine:{name}"} for name in FUNCTIONS} | {
    "typed": {"python": "mine:echo", "description": "Echo.", "input_schema": SCHEMA},
    "installed": {"python": "textwrap:dedent"},
    "packaged": {"python": "package.inner:name"},
    "cat": {"command": ["cat"]},
    "literal": {"command": ["echo", "$HOME; `id`"]},
    "failing": {"command": ["sh", "-c", "echo why >&2; exit 7"]},
    "slow": {"command": ["sleep", "600"], "sandbox": {"limits": {"cell_seconds": 0.2}}},
    "no_module": {"python": "absent:f"},
    "no_function": {"python": "mine:absent"},
    "not_callable": {"python": "mine:calls"},
    "bad_syntax": {"python": "broken:f"},
    "no_program": {"command": ["./absent"]},
}


@pytest.fixture(scope="module")
def tools():
    with Machine() as machine:
        machine.file("mine.py", MODULE)
        machine.file("sibling.py", "NAME = 'sibling'")
        machine.file("broken.py", "def f(:")
        machine.file("package/__init__.py", "NAME = 'outer'")
        machine.file("package/inner.py", "from . import NAME\ndef name(): return NAME")
        yield machine.serve(custom_tools=TOOLS)


def test_tools_are_listed_without_a_workspace_flag(tools):
    listed = tools.tools()
    assert set(listed) == {"send", *TOOLS}
    assert listed["typed"]["description"] == "Echo."
    assert listed["typed"]["inputSchema"] == {"type": "object", **SCHEMA}
    assert listed["typed"]["annotations"]["readOnlyHint"]


@pytest.mark.parametrize("tool", ["echo", "later"])
def test_a_str_comes_back_as_it_is_and_the_rest_as_json(tools, tool):
    assert tools.call(tool, value='é "$(x)"').ok().text == 'é "$(x)"'
    value = {"a": [1, None, True, "é"]}
    assert json.loads(tools.call(tool, value=value).ok().text) == value


def test_common_values_are_given_a_json_form(tools):
    assert json.loads(tools.call("day").ok().text) == {"date": "2000-01-02"}
    tools.call("opaque").fails().has('"opaque" ran', "JSON")


@pytest.mark.parametrize("tool", ["fail", "fail_later"])
def test_an_exception_is_an_error_with_only_the_tools_frames(tools, tool):
    reply = tools.call(tool).fails().has("Traceback", "mine.py", "ValueError: no good")
    assert reply.text.count('File "') == 1


def test_what_a_function_printed_is_kept(tools):
    tools.call("fail").has("before", "Traceback")


def test_a_function_that_never_returns_is_an_error(tools):
    tools.call("leave").fails().has("SystemExit")
    tools.call("crash").fails().has('"crash"')
    tools.call("slow").fails().has("cell_seconds")


def test_each_call_starts_afresh(tools):
    assert [json.loads(tools.call("count").text) for _ in range(2)] == [[1, False, "sibling"]] * 2


def test_a_module_may_be_installed_or_in_a_package(tools):
    assert tools.call("installed", text="  a").ok().text == "a"
    assert tools.call("packaged").ok().text == "outer"


def test_arguments_are_checked_first(tools):
    tools.call("typed", value="5").fails().has('"value" must be an integer')
    tools.call("typed").fails().has('"value" is required')
    assert tools.call("typed", value=5).ok().text == "5"


def test_a_command_gets_json_on_stdin_and_no_shell(tools):
    assert json.loads(tools.call("cat", a="$(id)\n").ok().text) == {"a": "$(id)\n"}
    tools.call("literal", unread="x" * 2**20).ok().has("$HOME; `id`")
    tools.call("failing").fails().has("why", "7")


@pytest.mark.parametrize(
    "tool", ["no_module", "no_function", "not_callable", "bad_syntax", "no_program"]
)
def test_a_tool_that_cannot_be_loaded_is_named_and_leaves_the_others_working(tools, tool):
    tools.call(tool).fails().has(f'"{tool}"').lacks("call_tool.py", "importlib")
    tools.call("echo", value="fine").ok()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("shell={command: cat}", "a built-in tool has it"),
        ("send={command: cat}", "a built-in tool has it"),
        ("t={command: cat, input_schema: {type: string}}", "t.input_schema, #/type must be object"),
        (
            "t={command: cat, input_schema: {properties: {a: {typ: 1}}}}",
            "#/properties/a/typ is not",
        ),
    ],
)
def test_a_bad_definition_is_a_configuration_error(machine, setting, message):
    done = machine.cli("serve", "-c", f"custom_tools.{setting}")
    assert done.returncode == 2
    assert message in done.stderr
