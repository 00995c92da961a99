"""Long calls, dropped connections, bounds and shutdown."""

import json
import os
import signal
import socket

import pytest

from support import TOKEN, TRANSPORTS, WAIT_SECONDS, Reply, until

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
HELD = """import os, time
x = 6
print("early output", flush=True)
open("begun", "w").close()
while not os.path.exists("go"):
    time.sleep(0.01)
open("ended", "w").close()
print("late output")"""


@pytest.fixture
def endpoint(machine):
    return machine.listen("--workspace", machine.project)


def descriptors(endpoint):
    return len(os.listdir(f"/proc/{endpoint.process.pid}/fd"))


def call(tool, meta=None, **arguments):
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    return {"jsonrpc": "2.0", "id": "long", "method": "tools/call", "params": params}


def hold(machine, client):
    number = client.start_send(python=HELD, timeout_ms=600_000)
    until((machine.project / "begun").exists)
    return number


def drop(endpoint, client):
    client.connections.close()
    until(lambda: endpoint.metric("calls_in_flight") == 0)


def test_a_long_call_is_an_unbuffered_stream_with_progress(machine, endpoint):
    request = call("send", {"progressToken": "p"}, python=HELD, timeout_ms=600_000)
    response = endpoint.fetch("/mcp", request, endpoint.client().headers)
    assert response.headers["X-Accel-Buffering"] == "no"
    messages = response.messages()
    assert next(messages)["params"]["progressToken"] == "p"
    machine.file("go")
    Reply(list(messages)[-1]).has("early output", "late output")


def test_a_dropped_request_interrupts_nothing_and_loses_no_output(machine, endpoint):
    client = endpoint.client()
    hold(machine, client)
    drop(endpoint, client)
    machine.file("go")
    client.send(timeout_ms=600_000).has("early output", "late output")
    client.python("x * 7").has("42")


def test_a_dropped_stateless_request_interrupts_its_cell(machine, endpoint):
    client = endpoint.client("stateless")
    hold(machine, client)
    drop(endpoint, client)
    client.send(timeout_ms=600_000).has("early output", "[interrupted")
    client.python("x * 7").has("42")


def test_a_cancelled_request_ends_without_an_answer(machine, endpoint):
    client = endpoint.client()
    number = hold(machine, client)
    client.cancel(number)
    assert client.wait(number)["error"]["message"] == "no answer: HTTP 200"
    client.send(timeout_ms=600_000).has("[interrupted")


def test_a_dropped_stream_can_be_resumed_for_its_answer(machine, endpoint):
    headers = endpoint.client().headers
    request = call("shell", command="until test -e go; do sleep 0.05; done; echo $((6 * 7))")
    response = endpoint.fetch("/mcp", request, headers)
    last = next(response.events()).id
    response.close()
    machine.file("go")
    (answer,) = endpoint.fetch("/mcp", None, headers | {"Last-Event-ID": last}).messages()
    Reply(answer).has("42")


def test_an_sse_session_outlives_its_stream_until_its_cell_has_ended(machine, endpoint):
    client = endpoint.client("sse")
    hold(machine, client)
    drop(endpoint, client)
    machine.file("go")
    until((machine.project / "ended").exists)
    until(lambda: endpoint.metric("sessions") == 0)


def test_an_event_source_that_reconnects_finds_its_running_cell(machine, endpoint):
    stream = endpoint.fetch("/sse")
    route = next(stream.events())
    endpoint.fetch(route.data, call("send", python=HELD, timeout_ms=600_000))
    until((machine.project / "begun").exists)
    stream.close()
    until(lambda: endpoint.metric("calls_in_flight") == 0)

    events = endpoint.fetch("/sse", None, {"Last-Event-ID": route.id}).events()
    assert next(events) == route
    Reply(json.loads(next(events).data)).has("[running")
    machine.file("go")
    endpoint.fetch(route.data, call("send", timeout_ms=600_000))
    Reply(json.loads(next(events).data)).has("early output", "late output")


def test_clients_that_come_and_go_leave_nothing(endpoint):
    def visit(rounds):
        for transport in ("http", "sse") * rounds:
            client = endpoint.client(transport)
            client.python("6 * 7").has("42")
            if transport == "http":
                client.end_session()
            client.connections.close()
        until(lambda: endpoint.metric("sessions") == 0)

    visit(1)
    before = descriptors(endpoint)
    visit(8)
    # A leak grows with each round. What is opened once, on a timer's first tick, does not.
    until(lambda: descriptors(endpoint) - before < 4)


def test_at_the_limit_only_a_protocol_session_that_holds_nothing_is_ended(endpoint):
    working, empty = endpoint.client(), endpoint.client()
    working.python("x = 6").ok()
    hello = PING | {"method": "initialize", "params": {"protocolVersion": "2025-11-25"}}
    for _ in range(1024):
        assert "result" in endpoint.fetch("/mcp", hello).json()
    assert endpoint.fetch("/mcp", PING, empty.headers).status == 404
    working.python("x * 7").has("42")


def test_a_client_that_reads_no_answers_is_refused(endpoint):
    route = next(endpoint.fetch("/sse").events()).data
    echoed = PING | {"id": "x" * 2**20}
    statuses = (endpoint.fetch(route, echoed).status for _ in range(100))
    # On a slow machine the stalled stream may time out first, which ends its session.
    assert next(status for status in statuses if status != 202) in (429, 404)


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_sigterm_answers_a_waiting_call(machine, endpoint, transport):
    client = endpoint.client(transport)
    number = hold(machine, client)
    endpoint.process.terminate()
    Reply(client.wait(number)).fails().has("[session closed")
    assert endpoint.process.wait(WAIT_SECONDS) == 0


def test_removing_a_token_ends_its_streams_and_no_others(machine):
    tokens = machine.file(machine.outside / "tokens", f"one {TOKEN}1\ntwo {TOKEN}2\n")
    tokens.chmod(0o600)
    endpoint = machine.listen("--token-file", tokens)
    removed, kept = (endpoint.client("sse", TOKEN + suffix) for suffix in "12")
    tokens.write_text(f"two {TOKEN}2\n")
    endpoint.process.send_signal(signal.SIGHUP)
    until(lambda: removed.ended)
    assert "send" in kept.tools()


@pytest.mark.full
def test_a_silent_client_is_dropped_and_a_quiet_stream_is_kept_alive(endpoint):
    stream = endpoint.fetch("/sse").stream
    with socket.create_connection(("127.0.0.1", endpoint.port), WAIT_SECONDS) as silent:
        silent.sendall(b"GET /healthz HT")
        assert silent.recv(1) == b""
    assert b": keep-alive\n" in iter(stream.readline, b"")
