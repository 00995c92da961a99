"""`http_rules`, by every way into the proxy, and what `explain connect` says of a proxy."""

import json
import re
import socket
import ssl

import pytest

from support.inside import Wire
from support.web import Origin, proxied

RULES = [{"host": "127.0.0.1", "methods": ["post"], "path": "/v1/*"}]
REFUSED = [
    ("GET", "/v1/chat"),
    ("POST", "/admin"),
    ("POST", "/admin?/v1/chat"),
    ("POST", "/v1/../admin"),
    ("POST", "/v1/%2e%2e/admin"),
    ("POST", "/v1/..%2fadmin"),
    ("POST", "/v1/..;/admin"),
    ("POST", "/v1/..\\admin"),
    ("POST", "/v1/%252e%252e/admin"),
]


def tunnel(sandbox, origin, way):
    if way == "CONNECT":
        wire = sandbox.dial()
        assert wire.connect(origin.address).status == 200
        return wire
    wire = sandbox.dial("ALL_PROXY")
    assert wire.send(b"\5\1\0").read(2) == b"\5\0"
    address = socket.inet_aton(origin.host) + origin.port.to_bytes(2, "big")
    assert wire.send(b"\5\1\0\1" + address).read(10)[:2] == b"\5\0"
    return wire


def ask(wire, method, path, host):
    return wire.send(f"{method} {path} HTTP/1.1\r\nHost: {host}\r\n\r\n").response()


def secured(sandbox, wire):
    """Start TLS as a strict client that trusts what the sandbox is told to."""
    shown = sandbox.client.python("print(os.environ['SSL_CERT_FILE'], end='|')")
    context = ssl.create_default_context(cafile=re.findall(r"(/.*)\|", shown.text)[0])
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    result = Wire(context.wrap_socket(wire.socket, server_hostname="127.0.0.1"))
    sandbox.machine.callback(result.close)
    return result


def explain(machine, host, sandbox):
    return machine.cli("explain", "connect", host, "-c", f"sandbox={json.dumps(sandbox)}")


def test_only_matching_requests_reach_a_host_with_rules(inside, origin):
    sandbox = inside(http_rules=[*RULES, {"host": "127.0.0.1", "path": "/%7eme"}])
    for method, path in REFUSED:
        assert sandbox.dial().request(method, origin.url + path).status == 403, path
    assert sandbox.dial().request("POST", f"{origin.url}/v1/chat").status == 200
    assert sandbox.dial().request("DELETE", f"{origin.url}/~me").status == 200
    assert [request.path for request in origin.seen] == ["/v1/chat", "/~me"]


@pytest.mark.parametrize("way", ["CONNECT", "SOCKS"])
@pytest.mark.parametrize("tls", [False, True])
def test_each_request_in_a_tunnel_is_checked(machine, inside, authority, way, tls):
    origin = machine.enter_context(Origin(tls=authority.server_context() if tls else None))
    sandbox = inside(http_rules=RULES)
    for method, path in REFUSED:
        wire = tunnel(sandbox, origin, way)
        wire = secured(sandbox, wire) if tls else wire
        assert ask(wire, "POST", "/v1/chat", origin.address).body == b"hello"
        assert ask(wire, method, path, origin.address).status == 403, path
    assert {(request.method, request.path) for request in origin.seen} == {("POST", "/v1/chat")}


def test_a_tunnel_to_a_host_with_rules_carries_nothing_but_http(inside, origin):
    sandbox = inside(http_rules=RULES)
    for data in ("SSH-2.0-x\r\n", f"CONNECT {origin.address} HTTP/1.1\r\n\r\n"):
        assert tunnel(sandbox, origin, "CONNECT").send(data).response().status == 400
    assert origin.connections == 0


def test_the_server_gets_the_request_that_was_checked(inside, origin):
    url = f"{origin.url}/x/..//v1/%63hat?to=/../%2e"
    overrides = ("X-HTTP-Method-Override: DELETE", "X-Original-URL: /admin", "X-Own: kept")
    assert inside(http_rules=RULES).dial().request("POST", url, *overrides).status == 200
    [request] = origin.seen
    assert request.path == "/v1/chat?to=/../%2e"
    assert [name for name in request.headers if name.startswith("X-")] == ["X-Own"]


def test_another_name_for_the_address_does_not_skip_its_rules(inside, origin):
    local = {"allow_local_binding": True}
    sandbox = inside(["127.0.0.1", "localhost"], ["::1"], local, http_rules=RULES)
    assert sandbox.dial().request("GET", f"http://localhost:{origin.port}/").status == 403
    assert sandbox.dial().request("GET", f"http://127.1:{origin.port}/").status == 403
    assert origin.connections == 0


def test_a_host_without_rules_keeps_its_own_certificate(inside, tls_origin, authority):
    sandbox = inside(http_rules=[{"host": "other.example"}])
    wire = tunnel(sandbox, tls_origin, "CONNECT")
    with authority.client_context().wrap_socket(wire.socket, server_hostname="127.0.0.1") as tls:
        assert tls.getpeercert()["issuer"] == ((("commonName", "Test authority"),),)


def test_a_refusal_names_the_request_and_rule_but_not_the_query(machine, origin):
    client = machine.serve(sandbox=proxied(http_rules=RULES))
    reply = client.python(f"import urllib.request as u\nu.urlopen('{origin.url}/admin?key=hush')")
    notice = reply.notice("[sandbox")
    assert "GET /admin on 127.0.0.1" in notice
    assert "http_rules" in notice
    assert "hush" not in notice + machine.log_text()


@pytest.mark.parametrize("path", ["v1", "/a?b", "/100%", "/a/..;/b", "/" + "a" * 255])
def test_a_path_that_could_never_match_is_a_configuration_error(machine, path):
    done = explain(machine, "127.0.0.1", proxied(http_rules=[{"host": "a.example", "path": path}]))
    assert done.returncode == 2
    assert "http_rules" in done.stderr


@pytest.mark.parametrize(
    ("host", "sandbox", "status", "words"),
    [
        ("10.0.0.1", proxied(["10.*"]), 1, "allow_local_binding=true"),
        ("10.0.0.1", proxied(["10.0.0.1"]), 0, "10.0.0.1 in"),
        ("10.0.0.1", proxied(["*"], network={"allow_local_binding": True}), 0, "* in"),
        ("localhost", proxied(["localhost"]), 1, "private addresses"),
        ("127.0.0.1", proxied(mode="limited"), 0, "GET, HEAD and OPTIONS"),
        ("127.0.0.1", proxied(http_rules=RULES), 0, "http_rules"),
    ],
)
def test_explain_connect_knows_the_proxys_conditions(machine, host, sandbox, status, words):
    done = explain(machine, host, sandbox)
    assert done.returncode == status
    assert words in done.stdout


def test_explain_connect_knows_which_sockets_are_open(machine):
    path = str(machine.outside / "service")
    machine.enter_context(socket.socket(socket.AF_UNIX)).bind(path)

    def status(sockets, **more):
        sandbox = {**proxied(network={"sockets": {"unix_sockets": sockets}}), **more}
        return explain(machine, path, sandbox).returncode

    assert [status([]), status([path]), status("dangerously_allow_all")] == [1, 0, 0]
    assert status([path], filesystem={"baseline": "minimal"}) == 0
    assert status([path], filesystem={"deny": path}) == 1
    assert status("dangerously_allow_all", filesystem={"baseline": "minimal"}) == 1
