"""Plain HTTP through the proxy, byte by byte."""

import queue
import socket
from http.client import parse_headers

import pytest

from support import WAIT_SECONDS
from support.inside import Wire


def head(method, server, *headers):
    lines = [f"{method} {server.url}/ HTTP/1.1", f"Host: {server.address}", *headers]
    return "\r\n".join([*lines, "", ""])


@pytest.fixture
def wire(inside):
    return inside().dial()


@pytest.fixture
def puppet(machine, listen):
    """A server that the test speaks for. `next()` is its end of a request, after the head."""
    ends = queue.Queue()
    server = listen(lambda connection: ends.put(connection.dup()))

    def next_request():
        end = Wire(ends.get(timeout=WAIT_SECONDS))
        machine.callback(end.close)
        end.stream.readline()
        end.headers = parse_headers(end.stream)
        return end

    server.next = next_request
    return server


def test_a_request_arrives_without_the_headers_of_its_first_hop(wire, origin):
    hop = ["Proxy-Authorization: x", "Proxy-Connection: keep-alive", "Connection: Mine", "Mine: x"]
    answer = wire.request("PUT", f"{origin.url}/a%20b?c=d", "Kept: yes", *hop, body=b"data")
    assert (answer.status, answer.body) == (200, b"hello")
    [seen] = origin.seen
    assert (seen.method, seen.path, seen.body) == ("PUT", "/a%20b?c=d", b"data")
    assert dict(seen.headers) == {"Host": origin.address, "Kept": "yes", "Content-Length": "4"}


def test_both_connections_are_kept_across_answers_with_and_without_bodies(wire, origin):
    origin.routes["/same"] = lambda request: request.answer(b"", 304, Content_Length="5")
    assert wire.request("HEAD", origin.url).headers["Content-Length"] == "5"
    assert wire.send(head("GET", origin).replace("/ ", "/same ")).head().status == 304
    assert wire.request("POST", origin.url, body=b"x").body == b"hello"
    assert wire.request("GET", origin.url).body == b"hello"
    assert (origin.connections, len(origin.seen)) == (1, 4)


def test_every_request_on_a_kept_connection_is_checked(wire, origin, origin6):
    wire.send(head("GET", origin) + head("GET", origin) + head("GET", origin6))
    assert [wire.response().status for _ in range(3)] == [200, 200, 403]
    assert wire.has_ended() and origin6.connections == 0


def test_one_connection_can_lead_to_ipv4_and_ipv6_servers_in_turn(inside, origin, origin6):
    wire = inside(["127.0.0.1", "::1"]).dial()
    for server in (origin, origin6, origin):
        assert wire.request("GET", server.url).body == b"hello"
    assert len(origin.seen) == 2
    assert [seen.headers["Host"] for seen in origin6.seen] == [origin6.address]


def test_a_server_that_does_not_keep_its_connection_is_dialled_again(wire, origin):
    origin.fallback = lambda request: request.answer(Connection="close")
    assert [wire.request("GET", origin.url).status for _ in range(2)] == [200, 200]
    assert origin.connections == 2


def test_a_kept_connection_that_the_server_drops_just_ends_so_that_clients_retry(wire, puppet):
    wire.send(head("GET", puppet))
    server = puppet.next().send("HTTP/1.1 204 No Content\r\n\r\n")
    assert wire.response().status == 204
    wire.send(head("GET", puppet))
    assert server.read(3) == b"GET"
    server.close()
    assert wire.has_ended()


def test_chunked_bodies_stream_both_ways_before_they_end(wire, puppet):
    wire.send(head("POST", puppet, "Transfer-Encoding: chunked") + "1;note=x\r\na\r\n")
    server = puppet.next()
    assert server.headers["Transfer-Encoding"] == "chunked"
    assert server.read(6) == b"1\r\na\r\n"
    wire.send("0\r\nUnchecked: trailer\r\n\r\n")
    assert server.read(5) == b"0\r\n\r\n"
    server.send("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nb\r\n")
    assert wire.head().headers["Transfer-Encoding"] == "chunked"
    assert wire.read(6) == b"1\r\nb\r\n"
    server.send("0\r\n\r\n")
    assert wire.read(5) == b"0\r\n\r\n"


def test_an_http_1_0_client_gets_no_chunks(wire, puppet):
    wire.send(f"GET {puppet.url}/ HTTP/1.0\r\n\r\n")
    puppet.next().send("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n0\r\n\r\n")
    assert "Transfer-Encoding" not in wire.head().headers
    assert wire.read() == b"ab"


@pytest.mark.parametrize("length", ["", "Content-Length: 9\r\n"], ids=["no length", "cut short"])
def test_the_end_of_the_servers_connection_is_passed_on(wire, puppet, length):
    wire.send(head("GET", puppet))
    puppet.next().send(f"HTTP/1.1 200 OK\r\n{length}\r\nsome").close()
    assert (wire.head().status, wire.read()) == (200, b"some")


def test_a_client_that_has_finished_writing_still_gets_its_answer(wire, origin):
    wire.send(head("GET", origin)).socket.shutdown(socket.SHUT_WR)
    assert wire.response().body == b"hello" and wire.has_ended()


def test_100_continue_comes_from_the_server(wire, origin):
    wire.send(head("POST", origin, "Expect: 100-continue", "Content-Length: 4"))
    assert wire.head().status == 100
    assert wire.send("data").response().status == 200
    assert origin.seen[0].body == b"data"


def test_a_server_can_refuse_a_body_that_has_not_been_sent(wire, puppet):
    wire.send(head("POST", puppet, "Expect: 100-continue", "Content-Length: 4"))
    puppet.next().send("HTTP/1.1 417 No\r\nContent-Length: 2\r\n\r\nno")
    answer = wire.response()
    assert (answer.status, answer.body, answer.headers["Connection"]) == (417, b"no", "close")
    assert wire.has_ended()


def test_an_early_answer_reaches_a_client_that_writes_all_before_it_reads(wire, listen):
    def refuse(connection):
        connection.recv(1)
        connection.sendall(b"HTTP/1.1 413 Too much\r\nContent-Length: 0\r\n\r\n")

    assert wire.request("POST", listen(refuse).url, body=bytes(32 << 20)).status == 413


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("", "without an answer"),
        ("SSH-2.0-server\r\n\r\n", "bad HTTP"),
        ("HTTP/1.1 200 OK\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "refused"),
        ("HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n", "unasked"),
    ],
)
def test_a_failing_server_gives_502_even_while_the_client_waits_to_send(
    inside, puppet, answer, reason
):
    sandbox = inside()
    for headers in ([], ["Expect: 100-continue", "Content-Length: 4"]):
        wire = sandbox.dial().send(head("POST", puppet, *headers))
        puppet.next().send(answer).close()
        failure = wire.response()
        assert failure.status == 502 and reason in failure.body.decode()


def test_a_websocket_carries_bytes_both_ways(wire, puppet):
    upgrade = "Connection: Upgrade\r\nUpgrade: websocket"
    wire.send(head("GET", puppet, upgrade, "Sec-WebSocket-Key: key"))
    server = puppet.next()
    assert (server.headers["Upgrade"], server.headers["Sec-WebSocket-Key"]) == ("websocket", "key")
    server.send(f"HTTP/1.1 101 Switching Protocols\r\n{upgrade}\r\n\r\nfirst")
    answer = wire.head()
    assert (answer.status, answer.headers["Upgrade"], wire.read(5)) == (101, "websocket", b"first")
    wire.send("second").close()
    assert server.read() == b"second"


@pytest.mark.parametrize(("mode", "protocol"), [("full", "h2c"), ("limited", "websocket")])
def test_an_upgrade_that_would_escape_the_checks_is_not_offered(inside, origin, mode, protocol):
    wire = inside(mode=mode).dial()
    answer = wire.request("GET", origin.url, "Connection: Upgrade", f"Upgrade: {protocol}")
    assert answer.status == 200 and "Upgrade" not in origin.seen[0].headers
