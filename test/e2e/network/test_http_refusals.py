"""What the proxy turns away, and how it says so."""

import socket

import pytest

from support import until
from support.web import proxied

MALFORMED = {
    "two framings": "Host: {at}\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n",
    "two lengths": "Host: {at}\r\nContent-Length: 0\r\nContent-Length: 5\r\n",
    "an unknown coding": "Host: {at}\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n",
    "a space before the colon": "Host: {at}\r\nContent-Length : 5\r\n",
    "a bare line feed": "Host: {at}\r\nA: b\nContent-Length: 5\r\n",
    "another host": "Host: other.test\r\n",
    "another port": "Host: 127.0.0.1:1\r\n",
    "two hosts": "Host: {at}\r\nHost: other.test\r\n",
    "no host": "",
}


def decisions(machine, count):
    def lines():
        found = [line for line in machine.log_text().splitlines() if "proxy: " in line]
        return len(found) >= count and [line.split("proxy: ", 1)[1] for line in found]

    return until(lines, f"{count} lines in the log")


def test_a_malformed_request_is_refused_before_anything_is_dialled(inside, origin):
    sandbox, at = inside(), origin.address
    requests = {
        **{what: f"POST http://{at}/ HTTP/1.1\r\n{rest}" for what, rest in MALFORMED.items()},
        "only a path": "GET / HTTP/1.1\r\nHost: {at}\r\n",
        "a user name": "GET http://me@{at}/ HTTP/1.1\r\nHost: {at}\r\n",
        "a tunnel without a port": "CONNECT 127.0.0.1 HTTP/1.1\r\n",
        "a tunnel with another host": "CONNECT {at} HTTP/1.1\r\nHost: other.test\r\n",
        "a tunnel with a body": "CONNECT {at} HTTP/1.1\r\nContent-Length: 1\r\n",
    }
    for what, request in requests.items():
        wire = sandbox.dial().send(request.format(at=at) + "\r\n")
        answer = wire.response()
        assert answer.status == 400 and answer.body.startswith(b"sandbox proxy: "), what
        assert wire.has_ended(), what
    assert origin.connections == 0


def test_a_bad_chunk_keeps_the_request_from_being_completed(inside, origin):
    wire = inside().dial()
    wire.request("GET", origin.url)
    wire.send(f"POST {origin.url} HTTP/1.1\r\nHost: {origin.address}\r\n")
    assert wire.send("Transfer-Encoding: chunked\r\n\r\nzz\r\n\r\n").response().status == 400
    until(lambda: not origin.open, "the server's connection to end")
    assert [seen.method for seen in origin.seen] == ["GET"]


def test_headers_are_limited_to_64_kib(inside, origin):
    wire = inside().dial()
    assert wire.request("GET", origin.url, "Long: " + "a" * 65000).status == 200
    answer = wire.request("GET", origin.url, "Long: " + "a" * 65536)
    assert answer.status == 431 and b"64 KiB" in answer.body
    assert len(origin.seen) == 1


@pytest.mark.parametrize("method", ["GET", "CONNECT"])
@pytest.mark.parametrize(
    ("lists", "rule"),
    [({"deny": ["127.0.0.1"]}, "domains.deny"), ({"allow": ["other.test"]}, "allow list")],
)
def test_a_refusal_names_host_and_rule_in_the_403_the_result_and_the_log(
    machine, inside, origin, method, lists, rule
):
    sandbox = inside(**lists)
    target = origin.address if method == "CONNECT" else origin.url
    request = f"{method} {target} HTTP/1.1\r\nHost: {origin.address}\r\n\r\n".encode()
    reply = sandbox.client.python(
        f"proxy = socket.create_connection({sandbox.proxies['HTTP_PROXY']})\n"
        f"proxy.sendall({request}); open('answer', 'wb').write(proxy.makefile('rb').read())"
    )
    answer = (machine.project / "answer").read_text()
    [line] = decisions(machine, 1)
    assert answer.startswith("HTTP/1.1 403 ") and line.startswith("denied")
    for text in (answer, reply.notice("[sandbox"), line):
        assert "127.0.0.1" in text and rule in text
    assert origin.connections == 0


def test_a_refusal_reaches_a_client_that_writes_all_before_it_reads(inside, origin):
    wire = inside(["other.test"]).dial()
    assert wire.request("POST", origin.url, body=bytes(32 << 20)).status == 403


def test_each_decision_is_one_line_in_the_log_without_the_query(machine, inside, origin):
    sandbox = inside()
    wire = sandbox.dial()
    wire.request("GET", f"{origin.url}/?token=fake-secret")
    wire.request("POST", origin.url)
    wire.connect(origin.address)
    sandbox.dial().send(f"GET {origin.url} HTTP/1.1\r\nHost: other.test\r\n\r\n").response()
    assert decisions(machine, 4) == [
        f"allowed GET {origin.address}",
        f"allowed POST {origin.address}",
        f"allowed a tunnel to {origin.address}",
        f"denied a request: the Host header does not match {origin.address}",
    ]


def test_a_server_that_is_down_is_a_502_and_not_a_refusal(machine, inside):
    closed = machine.enter_context(socket.socket())
    closed.bind(("127.0.0.1", 0))
    address = f"127.0.0.1:{closed.getsockname()[1]}"
    sandbox = inside()
    for answer in (
        sandbox.dial().request("GET", f"http://{address}/"),
        sandbox.dial().connect(address),
    ):
        assert answer.status == 502 and f"cannot connect to {address}" in answer.body.decode()
    assert [line.split()[0] for line in decisions(machine, 2)] == ["allowed", "allowed"]
    sandbox.client.python("1").lacks("[sandbox")


def test_limited_mode_allows_only_reading_over_plain_http(inside, origin):
    sandbox = inside(mode="limited")
    for method in ("POST", "PUT", "PATCH", "DELETE", "TRACE", "get"):
        wire = sandbox.dial()
        assert wire.request("HEAD", origin.url).status == 200
        answer = wire.request(method, origin.url)
        assert answer.status == 403 and b"mode=limited" in answer.body, method
    assert sandbox.dial().connect(origin.address).status == 403
    for method in ("GET", "OPTIONS"):
        answer = sandbox.dial().request(method, origin.url, "X-HTTP-Method-Override: DELETE")
        assert answer.status == 200
    assert {seen.method for seen in origin.seen} == {"GET", "HEAD", "OPTIONS"}
    assert not any("X-HTTP-Method-Override" in seen.headers for seen in origin.seen)


def test_an_allowed_server_is_out_of_reach_without_the_proxy(machine, origin, origin6):
    client = machine.serve(sandbox=proxied(["127.0.0.1", "::1"]))
    for server in (origin, origin6):
        assert not client.can(f"socket.create_connection({(server.host, server.port)})")
        assert client.can(f"urllib.request.urlopen({server.url!r})")
        assert server.connections == 1
    client.python("print('routes:', len(open('/proc/net/route').readlines()[1:]))").has("routes: 0")
