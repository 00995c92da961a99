"""Stdin and stdout of every kind, a client that stops reading, and the ways to end."""

import json
import os
import pty
import select
import signal
import socket
import subprocess
import threading
import tty

import pytest

from support import WAIT_SECONDS

PING = b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n'
PONG = {"jsonrpc": "2.0", "id": 1, "result": {}}
# Short enough for an atomic write, with an answer of about the same size.
LONG_PING = json.dumps({"jsonrpc": "2.0", "id": "x" * 4000, "method": "ping"}).encode() + b"\n"


def start(machine, stdin, stdout):
    command = [machine.binary, "serve"]
    options = {"cwd": machine.project, "env": machine.env, "stdin": stdin, "stdout": stdout}
    process = machine.enter_context(subprocess.Popen(command, **options))
    machine.callback(process.kill)
    return process


def pipes():
    their_in, our_out = os.pipe()
    our_in, their_out = os.pipe()
    return their_in, their_out, our_in, our_out


def sockets():
    theirs, ours = (end.detach() for end in socket.socketpair())
    return theirs, os.dup(theirs), ours, os.dup(ours)


def terminal():
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    return theirs, os.dup(theirs), ours, os.dup(ours)


def flood(process):
    """Write requests and read nothing, until the server takes no more. Return how many it took.

    A server that is merely slow ends this early, which weakens the test and cannot fail it.
    """
    process.stdin.write(PING)
    process.stdin.flush()
    process.stdout.readline()
    count = 0
    while select.select([], [process.stdin], [], 0.5)[1]:
        os.write(process.stdin.fileno(), LONG_PING)
        count += 1
        assert count < 2000, "the server took 8 MB of requests whose answers nobody read"
    return count


@pytest.mark.parametrize("connect", [pipes, sockets, terminal])
def test_a_long_message_crosses_any_stream_and_its_flags_are_left_alone(machine, connect):
    their_in, their_out, our_in, our_out = connect()
    machine.callback(os.close, their_in)
    machine.callback(os.close, their_out)
    start(machine, their_in, their_out)
    number = "x" * 500_000
    with open(our_in, "rb") as reader, open(our_out, "wb") as writer:
        writer.write(json.dumps({"jsonrpc": "2.0", "id": number, "method": "ping"}).encode())
        writer.write(b"\n")
        writer.flush()
        assert json.loads(reader.readline())["id"] == number
        assert os.get_blocking(their_in)
        assert os.get_blocking(their_out)


def test_requests_come_from_a_file_and_answers_go_to_one(machine):
    requests = machine.file("requests", PING.decode() * 3000)
    answers = machine.file("answers", "earlier\n")
    with requests.open("rb") as stdin, answers.open("ab") as stdout:
        assert start(machine, stdin, stdout).wait(WAIT_SECONDS) == 0
    earlier, *lines = answers.read_text().splitlines()
    assert earlier == "earlier"
    assert [json.loads(line) for line in lines] == [PONG] * 3000


def test_a_server_with_no_input_exits_cleanly(machine):
    assert start(machine, subprocess.DEVNULL, subprocess.DEVNULL).wait(WAIT_SECONDS) == 0


def test_a_call_in_flight_at_the_end_of_input_is_answered(machine):
    params = {"name": "send", "arguments": {}}
    poll = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    assert "[idle" in machine.cli("serve", stdin=json.dumps(poll)).stdout


def test_a_client_that_stops_reading_is_held_back_and_loses_nothing(machine):
    process = machine.spawn()
    count = flood(process)
    threading.Thread(target=os.write, args=(process.stdin.fileno(), PING), daemon=True).start()
    for _ in range(count):
        assert len(json.loads(process.stdout.readline())["id"]) == 4000
    assert json.loads(process.stdout.readline()) == PONG


@pytest.mark.parametrize("ending", ["stdin", "stdout", "signal"])
def test_a_server_whose_client_does_not_read_can_still_be_ended(machine, ending):
    process = machine.spawn()
    flood(process)
    if ending == "signal":
        process.terminate()
    else:
        getattr(process, ending).close()
    assert process.wait(WAIT_SECONDS) == 0


def test_the_server_exits_when_stdout_breaks(machine):
    process = machine.spawn()
    process.stdout.close()
    os.write(process.stdin.fileno(), PING)
    assert process.wait(WAIT_SECONDS) == 0


@pytest.mark.parametrize("number", [None, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_the_server_exits_cleanly_while_a_call_waits_on_an_endless_cell(client, number):
    client.begin(python="import time\nwhile True: time.sleep(1)")
    client.start_send(timeout_ms=3_600_000)
    client.request("ping")
    if number:
        client.process.send_signal(number)
    else:
        client.process.stdin.close()
    assert client.process.wait(WAIT_SECONDS) == 0
