"""SOCKS5 tunnels."""

import socket

from support import socks
from support.socks import ask, greet, request, status
from support.waiting import until


def echo(connection):
    while data := connection.recv(65536):
        connection.sendall(data)


def test_a_tunnel_reaches_a_name_and_both_kinds_of_address(inside, listen):
    four, six = listen(echo), listen(echo, "::1")
    sandbox = inside(["localhost", "127.0.0.1", "::1"], network={"allow_local_binding": True})
    for host, server in [("LocalHost.", four), ("127.0.0.1", four), ("::1", six)]:
        wire = greet(sandbox).send(request(host, server.port))
        assert status(wire) == socks.SUCCEEDED
        assert wire.send("ping").read(4) == b"ping"


def test_curl_uses_the_announced_socks_proxy(inside, origin):
    command = f'curl -sS --proxy "$ALL_PROXY" {origin.url}'
    inside().client.python(f"import os; os.system({command!r})").has("hello")


def test_bytes_sent_ahead_of_the_replies_arrive_and_half_close_is_passed_on(inside, listen):
    server, payload = listen(echo), bytes(range(256)) * 16
    wire = inside().dial("ALL_PROXY")
    wire.send(socks.GREETING + request("127.0.0.1", server.port) + payload)
    wire.socket.shutdown(socket.SHUT_WR)
    assert wire.read(2) == b"\5\0"
    assert status(wire) == socks.SUCCEEDED
    assert wire.read() == payload


def test_a_client_that_insists_on_a_password_may_give_any_a_byte_at_a_time(inside, listen):
    wire = inside().dial("ALL_PROXY")
    wire.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for byte in b"\5\1\2" + b"\1\2me\3any" + request("127.0.0.1", listen(echo).port):
        wire.send(bytes([byte]))
    assert wire.read(4) == b"\5\2\1\0"
    assert status(wire) == socks.SUCCEEDED


def test_a_host_that_is_not_allowed_is_refused_with_a_notice(inside, listen):
    server = listen(echo)
    sandbox = inside(["::1"])
    for spelling in ["127.0.0.1", "::ffff:127.0.0.1", "0x7f.1", "localhost"]:
        assert ask(sandbox, spelling, server.port) == socks.NOT_ALLOWED
    assert server.connections == 0
    sandbox.client.python("1").has("[sandbox", "127.0.0.1")


def test_socks_can_be_turned_off_while_http_still_works(inside, origin):
    for setting in [{"socks5": "disabled"}, {"mode": "limited"}]:
        sandbox = inside(**setting)
        wire = sandbox.dial().send(socks.GREETING + request("127.0.0.1", origin.port))
        assert wire.read(2) == b"\5\0"
        assert status(wire) == socks.NOT_ALLOWED
        assert sandbox.dial().request("GET", origin.url).body == b"hello"
    assert origin.connections == 2


def test_each_failure_has_its_own_reply_and_ends_the_connection(inside, machine):
    deaf = machine.enter_context(socket.socket())
    deaf.bind(("127.0.0.1", 0))
    port = deaf.getsockname()[1]
    sandbox = inside()
    for message, expected in [
        (request("127.0.0.1", port), socks.REFUSED),
        (request("no such name", port), socks.UNREACHABLE),
        (request("127.0.0.1", port, socks.BIND), socks.BAD_COMMAND),
        (request("127.0.0.1", port, 99), socks.BAD_COMMAND),
        (b"\5\1\0\2", socks.BAD_ADDRESS_TYPE),
        (b"\4\1", socks.FAILED),
    ]:
        wire = greet(sandbox).send(message)
        assert status(wire) == expected, message
        assert wire.has_ended()
    assert sandbox.dial("ALL_PROXY").send(b"\5\1\1").read() == b"\5\xff"


def test_a_tunnel_ends_with_its_client(inside, listen):
    server = listen(echo)
    wire = greet(inside()).send(request("127.0.0.1", server.port))
    assert status(wire) == socks.SUCCEEDED
    assert wire.send("ping").read(4) == b"ping"
    wire.close()
    until(lambda: not server.open, "the outer connection to close")
