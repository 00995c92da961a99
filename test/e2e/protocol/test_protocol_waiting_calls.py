"""What a client can do while a call waits on its cell."""

import pytest

from support import Reply, until

HOUR_MS = 3_600_000


class Gate:
    """A cell that says when it has begun, and runs until the test lets it end."""

    def __init__(self, machine):
        self.begun = machine.outside / "begun"
        self.opened = machine.outside / "opened"
        self.client = machine.serve("--writable-root", machine.outside)

    def enter(self, **meta):
        cell = (
            f"import os, time\nkept = 41\nopen({str(self.begun)!r}, 'w').close()\n"
            f"while not os.path.exists({str(self.opened)!r}): time.sleep(0.01)\n'through'"
        )
        arguments = {"python": cell, "timeout_ms": HOUR_MS}
        params = {"name": "send", "arguments": arguments, "_meta": meta}
        number = self.client.start("tools/call", params)
        until(self.begun.exists, "the cell to begin")
        return number

    def leave(self, number):
        self.opened.touch()
        Reply(self.client.wait(number)).has("through")


@pytest.fixture
def gate(machine):
    return Gate(machine)


def test_pings_and_lists_are_answered_while_a_cell_runs(gate):
    number = gate.enter()
    assert gate.client.request("ping")["result"] == {}
    assert "send" in gate.client.tools()
    gate.leave(number)


def test_cancelling_interrupts_the_cell_keeps_variables_and_gets_no_answer(gate):
    number = gate.enter()
    gate.client.cancel(number)
    until(lambda: "[running" not in gate.client.send(timeout_ms=20).text, "the cell to stop")
    gate.client.python("kept + 1").has("42")
    assert not gate.client.answers[number]


def test_cancelling_another_id_leaves_the_call_alone(gate):
    number = gate.enter()
    gate.client.cancel(number + 100)
    gate.client.cancel(str(number))
    gate.client.request("ping")
    gate.leave(number)


def test_a_second_request_with_the_id_of_a_waiting_call_is_refused(gate):
    number = gate.enter()
    gate.client.write({"jsonrpc": "2.0", "id": number, "method": "ping"})
    assert gate.client.wait(number)["error"]["code"] == -32600
    gate.leave(number)


def test_only_a_call_with_a_token_hears_of_progress_and_it_rises(gate):
    client = gate.client
    number = gate.enter(progressToken="token")
    queued = client.start_send(python="6 * 7", timeout_ms=HOUR_MS)
    until(lambda: len(client.notifications) >= 2, "two notifications")
    gate.leave(number)
    Reply(client.wait(queued)).has("42")
    assert {note["method"] for note in client.notifications} == {"notifications/progress"}
    assert {note["params"]["progressToken"] for note in client.notifications} == {"token"}
    values = [note["params"]["progress"] for note in client.notifications]
    assert values == sorted(set(values))
