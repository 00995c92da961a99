import pytest


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("python", 1),
        ("python", ["1"]),
        ("r", True),
        ("r", {"code": "1"}),
        ("timeout_ms", -1),
        ("timeout_ms", "soon"),
        ("timeout_ms", True),
        ("stdin", 1),
        ("control", 1),
        ("control", "reboot"),
        ("session", 1),
        ("session", "a" * 10_000),
        ("session", "two\nlines"),
    ],
    ids=lambda value: repr(value)[:16],
)
def test_a_bad_value_is_an_error_that_names_its_argument(shared, name, value):
    shared.send(**{name: value}).fails().has(name)


def test_an_unknown_argument_is_an_error_that_lists_the_known_ones(shared):
    reply = shared.send(code="1").fails().has("code")
    for name in shared.tools()["send"]["inputSchema"]["properties"]:
        reply.has(name)


def test_an_unknown_control_is_an_error_that_lists_the_known_ones(shared):
    shared.send(control="reboot").fails().has("interrupt").has("restart").has("undo").has("close")


@pytest.mark.parametrize("bad", [{"r": "1"}, {"timeout_ms": -1}, {"control": "reboot"}, {"x": 1}])
def test_a_call_with_a_bad_argument_runs_nothing(shared, bad):
    shared.send(python="ran = True", **bad).fails()
    shared.python("'ran' in dir()").has("False")


def test_a_call_with_a_bad_argument_does_not_apply_its_control(shared):
    shared.python("kept = 6")
    shared.send(control="restart", python="1", r="1").fails()
    shared.python("kept * 7").has("42")


def test_null_counts_as_left_out(shared):
    nulls = dict.fromkeys(("r", "timeout_ms", "stdin", "control", "session"))
    assert shared.send(python="6 * 7", **nulls).ok().text.strip() == "42"


def test_an_empty_string_for_a_language_counts_as_left_out(shared):
    shared.python("6 * 7", r="").ok().has("42")
    shared.r("6 * 8", python="").ok().has("48")
    shared.send(python="", r="").ok().has("[idle")


def test_a_call_without_arguments_is_a_poll(shared):
    result = shared.request("tools/call", {"name": "send"})["result"]
    assert result["content"][0]["text"].startswith("[idle")


@pytest.mark.parametrize("timeout_ms", [100_000.0, 2**31, 2**53, 2**63 - 1])
def test_any_long_timeout_waits_for_the_cell(shared, timeout_ms):
    cell = "import time; time.sleep(0.05); 6 * 7"
    shared.python(cell, timeout_ms=timeout_ms).ok().has("42").lacks("[running")


@pytest.mark.parametrize("language", ["python", "r"])
def test_a_cell_far_larger_than_a_socket_buffer_runs(shared, language):
    comments = ("#" + "x" * 99 + "\n") * 20_000
    getattr(shared, language)(comments + "6 * 7").ok().has("42")
