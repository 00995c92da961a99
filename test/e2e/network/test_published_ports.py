"""Ports of the sandbox that appear on the host's loopback."""

import http.client
import os
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.waiting import WAIT_SECONDS, until
from support.web import proxied

ECHO = """
import socket, threading
def echo(connection):
    with connection:
        while data := connection.recv(65536):
            connection.sendall(data)
        connection.sendall(b'.')
def accept(listener):
    while True:
        threading.Thread(target=echo, args=(listener.accept()[0],), daemon=True).start()
family = socket.AF_INET6 if ':' in {host!r} else socket.AF_INET
listener = socket.create_server(({host!r}, {port}), family=family, backlog=1024)
threading.Thread(target=accept, args=(listener,), daemon=True).start()
"""


@pytest.fixture
def reserve(machine):
    """Gives a port that no other test is handed, but on which a server can still listen."""

    def take():
        holder = machine.enter_context(socket.socket(socket.AF_INET6))
        holder.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("::", 0))
        return holder.getsockname()[1]

    return take


@pytest.fixture
def port(reserve):
    return reserve()


def serve_echo(machine, port, host="127.0.0.1", **sandbox):
    client = machine.serve(sandbox={"publish_ports": [port], **sandbox})
    client.python(ECHO.format(host=host, port=port)).ok()
    return client


def dial(port, host="127.0.0.1"):
    return socket.create_connection((host, port), WAIT_SECONDS)


def say(connection, data):
    connection.sendall(data)
    connection.shutdown(socket.SHUT_WR)


def echoed(port, host="127.0.0.1"):
    with dial(port, host) as connection, connection.makefile("rb") as stream:
        say(connection, b"ping")
        return stream.read() == b"ping."


def is_listening(port, host="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


@pytest.mark.parametrize(
    "sandbox", [{}, proxied(), {"network": "enabled"}], ids=["restricted", "proxied", "enabled"]
)
def test_the_host_reaches_a_published_port(machine, port, sandbox):
    serve_echo(machine, port, **sandbox)
    assert echoed(port)


@pytest.mark.parametrize("inner", ["127.0.0.1", "::1"])
def test_either_loopback_address_leads_to_either(machine, port, inner):
    serve_echo(machine, port, inner)
    assert echoed(port, "127.0.0.1") and echoed(port, "::1")


def test_nothing_else_opens(machine, reserve, origin):
    port, other = reserve(), reserve()
    client = serve_echo(machine, port)
    client.python(ECHO.format(host="127.0.0.1", port=other)).ok()
    assert not is_listening(other)
    assert not is_listening(port, "127.0.0.2"), "it listens on more than one address"
    assert not client.can(f"socket.create_connection(('127.0.0.1', {origin.port}))")


def test_a_large_stream_arrives_whole_both_ways(machine, port):
    serve_echo(machine, port)
    data = os.urandom(16 << 20)
    with (
        dial(port) as connection,
        connection.makefile("rb") as stream,
        ThreadPoolExecutor() as pool,
    ):
        pool.submit(say, connection, data)
        arrived_whole = stream.read() == data + b"."
    assert arrived_whole


def test_a_connection_is_closed_while_nothing_listens_inside(machine, port):
    client = machine.serve(sandbox={"publish_ports": [port, port]})
    client.python("1").ok()
    with dial(port) as early:
        assert early.recv(1) == b""
    client.python(ECHO.format(host="127.0.0.1", port=port)).ok()
    assert echoed(port)


def test_connections_are_bounded_and_closing_some_makes_room(machine, port):
    def is_served():
        try:
            return echoed(port)
        except OSError:
            return False

    client = serve_echo(machine, port)
    *kept, surplus = (machine.enter_context(dial(port)) for _ in range(257))
    assert surplus.recv(1) == b""
    for connection in kept:
        connection.sendall(b"x")
        assert connection.recv(1) == b"x"
    client.python("6 * 7").has("42")
    kept[0].close()
    until(is_served, "room for a connection")


def test_a_restart_ends_connections_and_publishes_the_port_again(machine, port):
    client = serve_echo(machine, port)
    for _ in range(3):
        with dial(port) as old:
            old.sendall(b"x")
            assert old.recv(1) == b"x"
            client.python(ECHO.format(host="127.0.0.1", port=port), control="restart").ok()
            assert old.recv(1) == b""
        assert echoed(port)


@pytest.mark.parametrize(
    ("host", "family"), [("127.0.0.1", socket.AF_INET), ("::1", socket.AF_INET6)]
)
def test_a_port_in_use_is_a_clear_error_until_it_is_free(machine, port, host, family):
    client = machine.serve(sandbox={"publish_ports": [port]})
    with socket.create_server((host, port), family=family):
        client.python("1").fails().has(f"port {port}", "sandbox.publish_ports", "in use")
        done = machine.cli("sandbox", "-c", f"sandbox.publish_ports=[{port}]", "--", "true")
        assert done.returncode == 125 and f"port {port}" in done.stderr
    client.python(ECHO.format(host="127.0.0.1", port=port)).ok()
    assert echoed(port)


def test_a_second_session_cannot_take_the_port(machine, port):
    client = serve_echo(machine, port)
    client.python("1", session="other").fails().has(f"port {port}", "publish_ports", "session")
    assert echoed(port)


def test_a_web_page_is_served_from_inside(machine, port):
    machine.file("page.txt", "from inside")
    machine.serve(sandbox={"publish_ports": [port]}).python(
        "import http.server as h, threading\n"
        f"server = h.HTTPServer(('127.0.0.1', {port}), h.SimpleHTTPRequestHandler)\n"
        "threading.Thread(target=server.serve_forever, daemon=True).start()"
    ).ok()
    browser = http.client.HTTPConnection("127.0.0.1", port, timeout=WAIT_SECONDS)
    browser.request("GET", "/page.txt")
    assert browser.getresponse().read() == b"from inside"
