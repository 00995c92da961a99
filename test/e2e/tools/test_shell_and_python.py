"""What `shell` and `python` give back."""

import pytest

from support import Machine


@pytest.fixture(scope="module")
def tools():
    with Machine() as machine:
        yield machine.serve("--workspace", machine.project)


def test_the_five_tools_are_offered_only_with_a_workspace(client, tools):
    assert list(client.tools()) == ["send"]
    five = {"shell", "python", "read_file", "write_file", "list_files"}
    assert set(tools.tools()) == {"send", *five}


def test_annotations_say_which_tools_write(tools):
    hints = {name: tool["annotations"] for name, tool in tools.tools().items() if name != "send"}
    assert {name for name in hints if not hints[name]["readOnlyHint"]} == {"shell", "write_file"}
    assert {name for name in hints if hints[name]["destructiveHint"]} == {"shell", "write_file"}
    assert not any(hint["openWorldHint"] for hint in hints.values())


def test_without_a_sandbox_python_does_not_claim_to_be_harmless(machine):
    client = machine.serve("--workspace", machine.project, "--no-sandbox")
    python = client.tools()["python"]
    assert "sandbox is off" in python["description"]
    assert python["annotations"]["openWorldHint"] and not python["annotations"]["readOnlyHint"]
    assert client.call("python", code="print(6 * 7)").ok().text == "42"


def test_shell_gives_both_streams_in_order_and_the_status(tools):
    reply = tools.call("shell", command="echo a; echo b >&2; echo c").ok()
    assert reply.text == "a\nb\nc\n[exit status 0]"
    assert tools.call("shell", command="exit 37").fails().text == "[exit status 37]"
    tools.call("shell", command="kill -TERM $$").fails().has("[killed by signal 15")


def test_a_command_that_reads_its_input_finds_it_empty(tools):
    tools.call("shell", command="wc -c").ok().has("0\n")


def test_a_command_may_be_longer_than_the_kernel_takes_in_an_argument(tools):
    tools.call("shell", command=f"wc -c <<END\n{'x' * 300_000}\nEND").ok().has("300001")


def test_output_is_cleaned(tools):
    reply = tools.call("shell", command=r"printf '1%%\r\033[1mdone\033[0m \377\n'")
    assert reply.text == "done \ufffd\n[exit status 0]"


def test_long_output_keeps_both_ends_and_names_no_file(tools):
    reply = tools.call("shell", command="seq 500000").ok().has("1\n2\n", "[output cut", "500000")
    assert "/" not in reply.notice("[output cut")
    assert len(reply.text) < 17_000


def test_python_runs_as_a_main_program(tools):
    code = "import pickle\nclass É: pass\nprint(__name__, type(pickle.loads(pickle.dumps(É()))))"
    assert tools.call("python", code=code).ok().text == "__main__ <class '__main__.É'>"
    assert tools.call("python", code="").ok().text == "[exit status 0]"
    tools.call("python", code=f"print(len('{'x' * 2_000_000}'))").ok().has("2000000")


def test_a_traceback_shows_the_program_and_nothing_of_ours(tools):
    reply = tools.call("python", code="print('first')\nx = 1 / 0").fails()
    reply.has("first", "line 2", "x = 1 / 0", "ZeroDivisionError").lacks("call.py")
    tools.call("python", code="print('ran' * 2)\n(").fails().has("SyntaxError").lacks("ranran")
    tools.call("python", code="raise SystemExit(3)").fails().has("[exit status 3]")


def test_python_has_256_megabytes(tools):
    tools.call("python", code="print(len(b'x' * 2**26))").ok().has("67108864")
    greedy = "import time\nx = b'x' * 2**29\ntime.sleep(600)"
    tools.call("python", code=greedy).fails().has("memory", "256MiB")


def test_a_missing_python_is_named_and_shell_still_works(machine):
    client = machine.serve("--workspace", machine.project, python="./absent")
    client.call("python", code="1").fails().has("absent")
    client.call("shell", command="true").ok()


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("shell", {}, "command"),
        ("shell", {"command": 5}, "command"),
        ("shell", {"command": "echo a\0b"}, "NUL"),
        ("python", {"code": "1", "timeout": 5}, "timeout"),
        ("read_file", {"path": "a", "offset": -1}, "offset"),
        ("read_file", {"path": "a" * 5000}, "too long"),
        ("write_file", {"path": "a"}, "content"),
        ("write_file", {"path": "a\0b", "content": ""}, "NUL"),
    ],
)
def test_a_bad_argument_is_named(tools, tool, arguments, named):
    tools.call(tool, **arguments).fails().has(named)
