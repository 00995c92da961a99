"""What each route answers, in each revision."""

import json
import socket
from http.client import HTTPConnection

import pytest

from support import MODERN, TOKEN, TRANSPORTS, WAIT_SECONDS, Machine, until

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
VERSION = "MCP-Protocol-Version"
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


@pytest.fixture(scope="module")
def endpoint():
    with Machine() as machine:
        yield machine.listen()


@pytest.fixture
def raw(endpoint):
    with socket.create_connection(("127.0.0.1", endpoint.port), WAIT_SECONDS) as connection:
        yield connection


def post_head(*lines, token=TOKEN):
    start = ("POST /mcp HTTP/1.1", "Host: localhost", "Content-Type: application/json")
    return "\r\n".join([*start, f"Authorization: Bearer {token}", *lines, "", ""]).encode()


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_variables_last_between_calls(endpoint, transport):
    client = endpoint.client(transport)
    client.python("x = 6").ok()
    client.python("x * 7").has("42")


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
@pytest.mark.parametrize("transport", ["http", "sse"])
def test_each_revision_with_a_handshake_is_served(endpoint, transport, version):
    client = getattr(endpoint, transport)().initialize(version)
    assert client.server["protocolVersion"] == version
    assert "send" in client.tools()


def test_a_quick_answer_is_plain_json(endpoint):
    response = endpoint.fetch("/mcp", PING, endpoint.client().headers)
    assert response.headers["Content-Type"] == "application/json"
    assert response.json() == {"jsonrpc": "2.0", "id": 1, "result": {}}


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (PING, {"Mcp-Session-Id": None}, 400),
        (PING, {"Mcp-Session-Id": "0" * 32}, 404),
        (PING, {VERSION: "1999-01-01"}, 400),
        (PING, {VERSION: None}, 200),
        (PING, {"Content-Type": "text/plain"}, 415),
        (PING, {"Content-Type": "application/json; charset=utf-8"}, 200),
        (b"{", {}, 400),
        ([PING], {}, 400),
        ({"jsonrpc": "2.0", "id": 1, "result": {}}, {}, 202),
        (None, {}, 405),
        (None, {"Last-Event-ID": "7-1"}, 410),
    ],
)
def test_a_request_in_a_session_gets_its_status(endpoint, body, headers, status):
    assert endpoint.fetch("/mcp", body, endpoint.client().headers | headers).status == status


def test_a_batch_is_answered_as_one_in_the_revision_that_has_them(endpoint):
    headers = endpoint.http().initialize("2025-03-26").headers
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    answers = endpoint.fetch("/mcp", [PING, note, PING | {"id": 2}], headers).json()
    assert [answer["id"] for answer in answers] == [1, 2]
    assert endpoint.fetch("/mcp", [note], headers).status == 202


def test_delete_ends_the_session_and_answers_its_waiting_call(endpoint):
    client = endpoint.client()
    waiting = client.start_send(python="import time; time.sleep(600)", timeout_ms=600_000)
    until(lambda: hasattr(client.in_flight[waiting], "status"))
    assert client.end_session().status == 200
    assert client.wait(waiting)["result"]["isError"]
    assert endpoint.fetch("/mcp", PING, client.headers).status == 404


@pytest.mark.parametrize(
    ("method", "meta", "headers", "status", "code"),
    [
        ("tools/call", MODERN, {}, 200, None),
        ("tools/call", MODERN, {"Mcp-Name": "=?base64?c2VuZA==?="}, 200, None),
        ("tools/call", MODERN, {"Mcp-Name": "other"}, 400, -32020),
        ("tools/call", MODERN, {"Mcp-Name": None}, 400, -32020),
        ("tools/list", MODERN, {"Mcp-Method": "tools/call"}, 400, -32020),
        ("tools/list", MODERN, {"Mcp-Method": None}, 400, -32020),
        ("tools/list", MODERN, {VERSION: "2025-11-25"}, 400, -32020),
        ("tools/list", MODERN, {VERSION: None}, 400, -32020),
        ("tools/list", MODERN | {VERSION_KEY: "2099"}, {VERSION: "2099"}, 400, -32022),
        ("tools/list", {}, {}, 400, -32602),
        ("ping", MODERN, {}, 404, -32601),
    ],
)
def test_stateless_headers_must_agree_with_the_body(endpoint, method, meta, headers, status, code):
    params = {"name": "send", "arguments": {}, "_meta": meta}
    agreeing = {VERSION: "2026-07-28", "Mcp-Method": method, "Mcp-Name": "send"}
    body = PING | {"method": method, "params": params}
    response = endpoint.fetch("/mcp", body, agreeing | headers)
    answer = response.json()
    assert (response.status, answer["id"], answer.get("error", {}).get("code")) == (status, 1, code)
    assert "Mcp-Session-Id" not in response.headers


def test_a_session_id_means_nothing_with_another_token(machine):
    tokens = machine.file(machine.outside / "tokens", f"one {TOKEN}1\ntwo {TOKEN}2\n")
    tokens.chmod(0o600)
    endpoint = machine.listen("--token-file", tokens)
    headers = endpoint.client("http", TOKEN + "1").headers
    route = endpoint.client("sse", TOKEN + "1").url.removeprefix(endpoint.url)
    for suffix, statuses in (("2", [404, 404, 404]), ("1", [200, 202, 200])):
        borrowed = headers | endpoint.bearer(TOKEN + suffix)
        assert statuses == [
            endpoint.fetch("/mcp", PING, borrowed).status,
            endpoint.fetch(route, PING, borrowed).status,
            endpoint.fetch("/mcp", None, borrowed, "DELETE").status,
        ]


def test_one_socket_carries_many_requests_even_after_a_stream(endpoint):
    connection = HTTPConnection("127.0.0.1", endpoint.port, timeout=WAIT_SECONDS)
    headers = endpoint.client().headers | {"Content-Type": "application/json"}
    sockets = set()
    for code in ("x = 6; x", "import time; time.sleep(1.2); x + 1", "x + 2"):
        params = {"name": "send", "arguments": {"python": code}}
        body = json.dumps(PING | {"method": "tools/call", "params": params})
        connection.request("POST", "/mcp", body, headers)
        sockets.add(connection.sock)
        assert b'"result"' in connection.getresponse().read()
    connection.close()
    assert len(sockets) == 1


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (post_head("Expect: 100-continue", "Content-Length: 9"), 100),
        (post_head("Expect: 100-continue", "Content-Length: 9", token="wrong"), 401),
        (post_head("Expect: 100-continue", f"Content-Length: {2**24 + 1}"), 413),
        (post_head("Transfer-Encoding: chunked") + b"2000000\r\n" + b" " * (2**24 + 1), 413),
        (post_head("X: " + "x" * 2**16), 431),
        (b"not HTTP\r\n\r\n", 400),
        (b"GET /healthz HTTP/1.0\r\n\r\n", 200),
    ],
    ids=["continue", "token", "length", "chunked", "headers", "garbage", "health"],
)
def test_a_request_is_judged_before_its_body_is_whole(raw, request_bytes, status):
    raw.sendall(request_bytes)
    assert raw.recv(12) == b"HTTP/1.1 %d" % status


def test_a_browser_may_call_only_from_an_allowed_origin(machine):
    endpoint = machine.listen(server={"allowed_origins": ["https://app.example"]})
    asking = {"Authorization": None, "Access-Control-Request-Method": "POST"}
    for origin, allowed in (("https://app.example",) * 2, ("https://other.example", None)):
        response = endpoint.fetch("/mcp", None, asking | {"Origin": origin}, "OPTIONS")
        assert response.headers["Access-Control-Allow-Origin"] == allowed
