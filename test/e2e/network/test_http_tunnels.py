"""CONNECT, back-pressure, and the end of connections."""

import re
import select
import socket
import threading
from pathlib import Path

import pytest

from support import WAIT_SECONDS, until
from support.inside import Wire

MIB = 1 << 20


def echo(connection):
    while data := connection.recv(65536):
        connection.sendall(data)
    connection.sendall(b" and goodbye")


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_a_tunnel_carries_early_bytes_and_the_clients_half_close(inside, listen, host):
    wire = inside([host]).dial()
    wire.send(f"CONNECT {listen(echo, host).address} HTTP/1.1\r\n\r\nhello")
    assert (wire.head().status, wire.read(5)) == (200, b"hello")
    wire.socket.shutdown(socket.SHUT_WR)
    assert wire.read() == b" and goodbye"


def test_a_client_can_write_after_the_servers_half_close(inside, listen):
    heard = []

    def speak_first(connection):
        connection.sendall(b"that is all")
        connection.shutdown(socket.SHUT_WR)
        heard.append(Wire(connection).read())

    wire = inside().dial()
    assert wire.connect(listen(speak_first).address).status == 200
    assert wire.read() == b"that is all"
    wire.send("one more thing").close()
    assert until(lambda: heard) == [b"one more thing"]


def test_tunnels_at_the_same_time_do_not_mix_their_bytes(inside, listen):
    sandbox, server = inside(), listen(echo)
    sent = {sandbox.dial(): bytes(range(start, 251)) * 40_000 for start in range(4)}
    for wire, data in sent.items():
        assert wire.connect(server.address).status == 200
        threading.Thread(target=wire.send, args=(data,), daemon=True).start()
    assert all(wire.read(len(data)) == data for wire, data in sent.items())


def peak_memory(client):
    status = Path(f"/proc/{client.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


def skip_head(end):
    while end.stream.readline().strip():
        pass


@pytest.mark.memory
@pytest.mark.parametrize("way", ["tunnel", "download", "upload"])
def test_a_reader_that_pauses_holds_the_writer_back(machine, inside, listen, way):
    size, block = 128 * MIB, bytes(MIB)
    ends = []
    server = listen(lambda connection: ends.append(connection.dup()))
    sandbox = inside()
    client, before = sandbox.dial(), peak_memory(sandbox.client)
    start = f"POST {server.url} HTTP/1.1\r\nHost: {server.address}\r\n"
    if way == "tunnel":
        client.connect(server.address)
    else:
        client.send(f"{start}Content-Length: {size if way == 'upload' else 0}\r\n\r\n")
    far = Wire(machine.enter_context(until(lambda: ends)[0]))
    far.socket.settimeout(WAIT_SECONDS)
    if way != "tunnel":
        skip_head(far)
    if way == "download":
        far.send(f"HTTP/1.1 200 OK\r\nContent-Length: {size}\r\n\r\n")
        skip_head(client)
    writer, reader = (client, far) if way == "upload" else (far, client)

    written = 0
    while written < size and select.select([], [writer.socket], [], 0.2)[1]:
        written += writer.socket.send(block)
    assert written < size
    sandbox.client.python("6 * 7").has("42")
    threading.Thread(target=writer.send, args=(bytes(size - written),), daemon=True).start()
    assert all(reader.read(MIB) == block for _ in range(size // MIB))
    assert peak_memory(sandbox.client) - before < 16 * MIB


@pytest.mark.parametrize("ending", ["restart", "crash"])
def test_connections_end_with_their_session(inside, listen, ending):
    def never_answer(connection):
        Wire(connection).read()

    sandbox, server = inside(), listen(never_answer)
    wires = [sandbox.dial() for _ in range(3)]
    wires[0].connect(server.address)
    wires[1].send(f"GET {server.url} HTTP/1.1\r\nHost: {server.address}\r\n\r\n")
    until(lambda: len(server.open) == 2, "both connections")
    if ending == "restart":
        sandbox.client.send(control="restart").ok()
    else:
        sandbox.client.process.kill()
    until(lambda: not server.open, "the server's connections to end")
    assert all(wire.has_ended() for wire in wires)
