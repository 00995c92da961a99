"""A failure at one end of a connection shows at the other, and costs the server little."""

import re
import socket
import ssl
import struct
from pathlib import Path

import pytest

from support import WAIT_SECONDS, until
from support.inside import Wire

RULES = [{"host": "127.0.0.1", "methods": ["GET"], "path": "/*"}]


def reset(end):
    end.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    end.close()


def skip_head(end):
    while end.stream.readline().strip():
        pass


@pytest.fixture
def ask(machine, inside, listen):
    """`ask(way)` sends a request, and gives the client's end and the server's."""

    def start(way, version="1.1"):
        ends = []
        server = listen(lambda connection: ends.append(connection.dup()))
        near = inside().dial()
        if way == "tunnel":
            near.connect(server.address)
        near.send(f"GET {server.url} HTTP/{version}\r\nHost: {server.address}\r\n\r\n")
        until(lambda: ends and not server.open, "the connection to be handed over")
        far = Wire(machine.enter_context(ends[0]))
        far.socket.settimeout(WAIT_SECONDS)
        skip_head(far)
        return near, far

    return start


@pytest.mark.parametrize("way", ["plain", "tunnel"])
def test_a_reset_from_the_server_reaches_the_client(ask, way):
    near, far = ask(way)
    far.send("HTTP/1.0 200 OK\r\n\r\nsome")
    assert (near.head().status, near.read(4)) == (200, b"some")
    reset(far)
    with pytest.raises(ConnectionResetError):
        near.read()


def test_missing_chunks_are_a_reset_for_a_client_that_gets_no_chunks(ask):
    near, far = ask("plain", "1.0")
    far.send("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nsome\r\n")
    assert (near.head().status, near.read(4)) == (200, b"some")
    far.close()
    with pytest.raises(ConnectionResetError):
        near.read()


@pytest.mark.parametrize("notifies", [True, False])
def test_tls_ends_for_the_client_as_it_did_for_the_proxy(authority, inside, listen, notifies):
    def answer(connection):
        with connection.makefile("rb") as request:
            while request.readline().strip():
                pass
        connection.sendall(b"HTTP/1.0 200 OK\r\n\r\nsome")
        if notifies:
            connection.unwrap()

    server = listen(answer, tls=authority.server_context())
    wire = inside(http_rules=RULES).dial()
    wire.connect(server.address)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
    with context.wrap_socket(wire.socket, suppress_ragged_eofs=False) as secured:
        near = Wire(secured).send(f"GET / HTTP/1.1\r\nHost: {server.address}\r\n\r\n")
        assert (near.head().status, near.read(4)) == (200, b"some")
        if notifies:
            assert near.read() == b""
        else:
            with pytest.raises(ssl.SSLError, match="EOF"):
                near.read()


@pytest.mark.parametrize("way", ["plain", "tunnel"])
def test_a_client_that_leaves_before_the_answer_frees_the_server(ask, way):
    near, far = ask(way)
    reset(near)
    assert far.has_ended()


def test_a_request_has_at_most_256_headers(inside, origin):
    wire = inside().dial()
    origin_limit = 90  # Python's own server takes no more than 100.
    assert wire.request("GET", origin.url, *["a:"] * origin_limit).status == 200
    answer = wire.send(f"GET {origin.url} HTTP/1.1\r\n" + "a:\r\n" * 257 + "\r\n").response()
    assert answer.status == 431 and b"256 headers" in answer.body


def test_no_request_for_an_echo_goes_to_an_upstream_proxy(machine, inside, origin):
    machine.env["http_proxy"] = f"http://me:fake@{origin.address}"
    sandbox = inside(allow_upstream_proxy=True)
    for method in ("TRACE", "trace", "TRACK"):
        assert sandbox.dial().request(method, origin.url).status == 403
    assert sandbox.dial().request("GET", origin.url).status == 200
    assert origin.connections == 1 and "Proxy-Authorization" in origin.seen[0].headers


@pytest.mark.parametrize("client", ["waits", "leaves", "speaks"])
def test_an_inspected_tunnel_that_brings_no_request_is_reported(machine, inside, origin, client):
    wire = inside(http_rules=RULES).dial()
    assert wire.connect(origin.address).status == 200
    if client == "leaves":
        wire.close()
    elif client == "speaks":
        wire.send("SSH-2.0-x\r\n")
    line = f"denied a tunnel to {origin.address} that brought no HTTP request"
    until(lambda: line in machine.log_text(), "the line in the log")
    assert origin.connections == 0


@pytest.mark.memory
def test_many_stalled_connections_hold_little_memory(inside, listen):
    def memory():
        status = Path(f"/proc/{sandbox.client.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024

    sandbox, server = inside(), listen(lambda connection: Wire(connection).read())
    request = f"GET {server.url} HTTP/1.1\r\nHost: {server.address}\r\n\r\n".encode()
    before, count = memory(), 200
    for _ in range(count):
        end = sandbox.dial().socket
        end.send(request + bytes(1 << 18))  # What follows the request has to wait for its answer.
    until(lambda: server.connections == count, "every request")
    assert memory() - before < 20 << 20
