"""The `send` tool behaves over each HTTP transport as it does on stdio."""

import re

import pytest

from support import TRANSPORTS, Machine, Reply, until


@pytest.fixture(scope="module")
def server():
    with Machine() as machine:
        yield machine, machine.listen(sandbox={"profile": "workspace"})


@pytest.fixture(params=TRANSPORTS)
def client(request, server):
    _, endpoint = server
    client = endpoint.client(request.param)
    yield client
    client.send(control="close")


def test_values_errors_and_plots_arrive_and_variables_stay(client):
    assert client.python("x = 6\n'é☃\\n' * 0 or x * 7").ok().text.strip() == "42"
    client.python("1 / 0").ok().has("ZeroDivisionError")
    client.python("print('é☃\\n\\ndata:', x)").has("é☃\n\ndata: 6")
    client.r("cat('drawn\\n'); plot(1:3)").has("drawn").plots(1)
    client.send(pyton="1").fails().has("pyton")


def test_a_large_cell_arrives_and_its_long_output_is_cut_and_kept(client):
    notice = client.python(f"print('{'x' * 2_000_000}')").notice("[output cut")
    path = re.search(r"/[^\s\],;]*[^\s\],;.]", notice)[0]
    client.python(f"open({path!r}).read().count('x')").has("2000000")


def test_a_cell_that_asks_for_input_gets_it(client):
    client.python("name = input('Who? ')\nprint('hello', name)").has("Who?", "[waiting for stdin")
    client.poll_until("hello you", client.send(stdin="you\n").text)


def test_an_interrupt_keeps_variables_and_a_restart_does_not(client):
    client.python("import time; x = 6")
    client.begin(python="while True: time.sleep(0.05)")
    client.python("1").fails().has("[busy")
    client.poll_until("[interrupted", client.send(control="interrupt").text)
    client.python("x * 7").has("42")
    client.python("'x' in dir()", control="restart").has("[restarted", "False")


def test_cancelling_a_call_interrupts_its_cell(server, client, request):
    begun = server[0].project / request.node.name
    client.python("import pathlib, time; x = 6")
    cell = f"pathlib.Path({str(begun)!r}).touch()\nwhile True: time.sleep(0.05)"
    number = client.start_send(python=cell, timeout_ms=600_000)
    until(begun.exists, "the cell to begin")
    client.cancel(number)
    until(lambda: "42" in client.python("x * 7").text, "the session to take another cell")


def test_calls_made_side_by_side_each_get_their_own_output(client):
    calls = {n: client.start_send(python=f"{n} * 111", timeout_ms=100_000) for n in range(1, 6)}
    for n, number in calls.items():
        Reply(client.wait(number)).ok().has(str(n * 111))


def test_a_crash_costs_only_the_worker(client):
    client.python("import os; os._exit(3)").fails().has("[worker died")
    client.python("6 * 7").ok().has("42")
