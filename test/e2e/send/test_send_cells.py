"""A cell's life: submitted, waited for, polled, queued, refused or cancelled."""

import pytest

from support import Reply, until

both_languages = pytest.mark.parametrize("language", ["python", "r"])


def test_a_value_comes_back_with_nothing_else(shared):
    reply = shared.python("2 + 2").ok()
    assert [part["text"].strip() for part in reply.content] == ["4"]
    assert "structuredContent" not in reply.result
    assert shared.r("2 + 2").ok().text.strip() == "[1] 4"


@both_languages
def test_a_cell_with_nothing_to_show_is_done(shared, language):
    assert getattr(shared, language)("x = 1").ok().text.startswith("[done")


def test_an_error_in_the_code_is_ordinary_text(shared):
    shared.python("1 / 0").ok().has("ZeroDivisionError").lacks("[done")
    shared.r("stop(toupper('boom'))").ok().has("BOOM").lacks("[done")


def test_a_poll_with_nothing_running_is_idle(client):
    client.send().ok().has("[idle")
    client.python("6 * 7")
    client.send().ok().has("[idle").lacks("42")


@both_languages
@pytest.mark.parametrize("timeout_ms", [0, 30])
def test_a_timeout_ends_the_wait_and_not_the_cell(client, gate, language, timeout_ms):
    cell = {language: getattr(gate, language) + "6 * 7"}
    client.send(timeout_ms=timeout_ms, **cell).ok().has("[running")
    client.send(timeout_ms=timeout_ms).ok().has("[running")
    gate.open()
    client.send().ok().has("42").lacks("[running")
    client.send().ok().has("[idle")


@both_languages
def test_polls_give_each_piece_of_output_once(client, gate, language):
    cell = f"print(3 * 37)\n{getattr(gate, language)}print(3 * 41)"
    assert client.begin("111", **{language: cell}).count("111") == 1
    gate.open()
    client.send().ok().has("123").lacks("111")


def test_a_poll_says_that_a_silent_cell_is_done(client, gate):
    client.send(python=gate.python, timeout_ms=0).has("[running")
    gate.open()
    client.send().ok().has("[done")


def test_a_ping_is_answered_while_a_call_waits(client, gate):
    call = client.start_send(python=gate.python + "6 * 7")
    assert "result" in client.request("ping")
    gate.open()
    Reply(client.wait(call)).ok().has("42")


@both_languages
def test_code_is_refused_while_a_cell_runs_that_no_call_waits_on(client, gate, language):
    client.begin(python=gate.python)
    getattr(client, language)("ran = 1").fails().has("[busy")
    gate.open()
    client.send().ok()
    client.python("'ran' in dir()").has("False")
    client.r("exists('ran')").has("FALSE")


def test_code_queues_in_order_behind_a_waiting_call(client, gate):
    calls = [client.start_send(python=gate.python + "seen = []")]
    calls += [client.start_send(python=f"seen.append({n}); seen") for n in range(3)]
    calls += [client.start_send(r="6 * 7")]
    client.request("ping")
    gate.open()
    first, *rest = (Reply(client.wait(call)).ok().text.strip() for call in calls)
    assert first.startswith("[done")
    assert rest == ["[0]", "[0, 1]", "[0, 1, 2]", "[1] 42"]


def test_code_queues_behind_a_waiting_poll(client, gate):
    client.begin(python=gate.python + "x = 6; print(3 * 37)")
    poll, queued = client.start_send(), client.start_send(python="x * 7")
    client.request("ping")
    gate.open()
    Reply(client.wait(poll)).ok().has("111").lacks("42")
    Reply(client.wait(queued)).ok().has("42").lacks("111")


def test_queued_code_is_refused_once_the_call_ahead_stops_waiting(client, gate):
    first = client.start_send(python=gate.python, timeout_ms=200)
    second = client.start_send(python="ran = 1")
    Reply(client.wait(first)).ok().has("[running")
    Reply(client.wait(second)).fails().has("[busy")
    gate.open()
    client.send().ok()
    client.python("'ran' in dir()").has("False")


def test_uncollected_output_comes_first_in_the_next_result(client, gate):
    client.begin(python=gate.python + "print(3 * 37)")
    gate.open()
    replies = []

    def accepted():
        replies.append(client.python("print(3 * 41)"))
        return "[busy" not in replies[-1].text

    until(accepted, "the first cell to end")
    text = "".join(reply.text for reply in replies)
    assert text.count("111") == 1
    assert text.index("111") < text.index("123")


def test_output_from_between_cells_comes_first_in_the_next_result(machine, gate):
    client = machine.serve("--writable-root", ".")
    client.python(
        f"import threading\ndef later():\n    {gate.python}"
        "    print(3 * 37, flush=True); open('printed', 'w').close()\n"
        "threading.Thread(target=later).start()"
    ).has("[done")
    gate.open()
    until((machine.project / "printed").exists, "the thread to print")
    client.python("print(3 * 41)").ok().has("111", "123")


@pytest.mark.parametrize(
    ("language", "cell"),
    [
        ("python", "x = 6\nopen('began', 'w').close()\nwhile True: pass"),
        ("r", "x <- 6\nfile.create('began')\nrepeat {}"),
    ],
    ids=["python", "r"],
)
def test_cancelling_a_call_interrupts_its_cell_and_keeps_variables(machine, language, cell):
    client = machine.serve("--writable-root", ".")
    call = client.start_send(**{language: cell})
    until((machine.project / "began").exists, "the cell to begin")
    client.cancel(call)
    client.send().ok().lacks("[running")
    getattr(client, language)("x * 7").ok().has("42")
    assert not client.answers[call]


@both_languages
def test_cancelling_a_call_whose_worker_is_still_starting_stops_its_cell(client, gate, language):
    client.cancel(client.start_send(**{language: getattr(gate, language)}))
    client.send().ok().lacks("[running")
    getattr(client, language)("6 * 7").ok().has("42")


def test_cancelling_a_queued_call_drops_its_cell_and_spares_the_running_one(client, gate):
    running = client.start_send(python=gate.python + "6 * 7")
    queued = client.start_send(python="ran = 1")
    client.request("ping")
    client.cancel(queued)
    client.request("ping")
    gate.open()
    Reply(client.wait(running)).ok().has("42").lacks("[interrupted")
    client.python("'ran' in dir()").has("False")
    assert not client.answers[queued]


def test_cancelling_a_poll_spares_the_cell_and_its_output(client, gate):
    client.begin(python=gate.python + "6 * 7")
    client.cancel(client.start_send())
    client.request("ping")
    gate.open()
    client.send().ok().has("42").lacks("[interrupted")


def test_cancelling_an_answered_call_spares_its_cell(client, gate):
    call = client.start_send(python=gate.python + "6 * 7", timeout_ms=0)
    Reply(client.wait(call)).has("[running")
    client.cancel(call)
    client.request("ping")
    gate.open()
    client.send().ok().has("42").lacks("[interrupted")
