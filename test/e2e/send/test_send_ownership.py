"""Input, output and errors stay with the cell that they belong to."""

from support import Reply, until


def test_stdin_behind_a_queued_cell_reaches_that_cell(client, gate):
    first = client.start_send(python=gate.python, timeout_ms=100_000)
    second = client.start_send(python="print(input().upper())", timeout_ms=100_000)
    typed = client.start_send(stdin="late\n", timeout_ms=100_000)
    client.request("ping")
    gate.open()
    Reply(client.wait(first)).has("[done")
    assert "LATE" in Reply(client.wait(second)).text + Reply(client.wait(typed)).text


def test_a_reader_from_an_earlier_cell_does_not_make_this_one_look_blocked(client):
    # Start times come in ticks, so the cell outlasts the tick in which the reader began.
    client.python("import subprocess, time\np = subprocess.Popen(['cat'])\ntime.sleep(0.03)")
    until(lambda: "[idle" in client.send().text, "the first cell to end")
    client.python("time.sleep(0.5); 6 * 7").has("42").lacks("[waiting")


def test_code_sent_with_an_interrupt_runs_even_if_the_call_does_not_wait(client):
    client.begin(python="while True: pass")
    reply = client.send(control="interrupt", python="x = 6", timeout_ms=0).ok()
    reply.has("[interrupted")
    until(lambda: "[idle" in client.send().text, "the cell to end")
    client.python("x * 7").has("42")


def test_closing_a_session_gives_its_uncollected_output(machine, gate):
    client = machine.serve("--writable-root", ".")
    client.begin(python=gate.python + "print(6 * 7)\nopen('printed', 'w').close()")
    gate.open()
    until((machine.project / "printed").exists, "the output")
    client.send(control="close").ok().has("42", "[session")


def test_a_cell_that_is_cut_short_by_a_close_is_an_error(client, gate):
    waiting = client.start_send(python=gate.python, timeout_ms=100_000)
    client.send(control="close").ok()
    Reply(client.wait(waiting)).fails().has("[session closed")
