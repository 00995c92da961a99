"""Going on through the proxy that the launch environment names."""

import base64
from http.client import parse_headers

import pytest

from support import socks
from support.inside import Inside
from support.waiting import until
from support.web import TcpServer, proxied

PASSWORD = "fake-p@ss/word"
LOGIN = "me:fake-p%40ss%2Fword"
AUTHORIZATION = "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()


class Upstream(TcpServer):
    """Answers one request itself, and then echoes what a tunnel carries."""

    def __init__(self, status=200, tls=None):
        self.status = status
        self.seen = []  # Each request's method and target, and its Proxy-Authorization.
        super().__init__(self.answer, tls=tls)

    def answer(self, connection):
        with connection.makefile("rb") as stream:
            line = stream.readline().decode().rpartition(" ")[0]
            self.seen.append((line, parse_headers(stream)["Proxy-Authorization"]))
            connection.sendall(f"HTTP/1.1 {self.status} Answer\r\n".encode())
            if not line.startswith("CONNECT"):
                connection.sendall(b"Connection: close\r\nContent-Length: 8\r\n\r\nupstream")
                return
            connection.sendall(b"\r\n")
            while data := stream.read1():
                connection.sendall(data)


@pytest.fixture
def upstream(machine):
    return machine.enter_context(Upstream())


@pytest.mark.parametrize("scheme", ["", "http://", "https://"])
def test_requests_and_tunnels_go_upstream_with_its_login(
    machine, inside, origin, authority, scheme
):
    tls = authority.server_context() if scheme == "https://" else None
    upstream = machine.enter_context(Upstream(tls=tls))
    machine.env["http_proxy"] = machine.env["HTTPS_PROXY"] = f"{scheme}{LOGIN}@{upstream.address}"
    sandbox = inside(allow_upstream_proxy=True)

    assert sandbox.dial().request("GET", f"{origin.url}/a").body == b"upstream"
    tunnel = sandbox.dial()
    assert tunnel.connect(origin.address).status == 200
    assert tunnel.send("ping").read(4) == b"ping"
    assert socks.ask(sandbox, origin.host, origin.port) == socks.SUCCEEDED

    lines = [f"GET {origin.url}/a", *[f"CONNECT {origin.address}"] * 2]
    assert upstream.seen == [(line, AUTHORIZATION) for line in lines]
    assert origin.connections == 0


def test_the_variables_are_ignored_unless_upstream_proxies_are_allowed(
    machine, inside, origin, upstream
):
    machine.env.update(HTTP_PROXY=upstream.url, ALL_PROXY="socks5://unusable")
    assert inside().dial().request("GET", origin.url).body == b"hello"
    assert upstream.connections == 0


def test_the_sandboxes_own_environment_cannot_choose_the_upstream(machine, origin, upstream):
    sandbox = {"profile": "workspace", **proxied(allow_upstream_proxy=True)}
    client = machine.serve(sandbox=sandbox, environment={"http_proxy": upstream.url})
    assert Inside(machine, client).dial().request("GET", origin.url).body == b"hello"
    assert upstream.connections == 0


def test_the_rules_still_apply(machine, inside, origin, origin6, upstream):
    machine.env["ALL_PROXY"] = upstream.url
    sandbox = inside(allow_upstream_proxy=True, mode="limited")
    assert sandbox.dial().request("GET", origin6.url).status == 403
    assert sandbox.dial().request("POST", origin.url).status == 403
    assert sandbox.dial().connect(origin.address).status == 403
    assert upstream.connections == 0


def test_no_proxy_goes_direct_and_without_the_login(machine, inside, origin, origin6, upstream):
    machine.env.update(all_proxy=f"{LOGIN}@{upstream.address}", NO_PROXY=".test, 127.0.0.0/8")
    wire = inside(["127.0.0.1", "::1"], allow_upstream_proxy=True).dial()
    assert wire.request("GET", origin.url).body == b"hello"
    assert "Proxy-Authorization" not in origin.seen[0].headers
    assert wire.request("GET", origin6.url).body == b"upstream"


def test_an_https_upstream_is_verified_before_it_gets_the_login(machine, inside, origin, authority):
    upstream = machine.enter_context(Upstream(tls=authority.server_context(("other.test",))))
    machine.env["https_proxy"] = f"https://{LOGIN}@{upstream.address}"
    assert inside(allow_upstream_proxy=True).dial().connect(origin.address).status == 502
    assert upstream.seen == []


def test_the_password_shows_nowhere_even_when_the_upstream_refuses_it(machine, inside, origin):
    upstream = machine.enter_context(Upstream(status=407))
    for name in ["http_proxy", "https_proxy", "all_proxy"]:
        machine.env[name] = machine.env[name.upper()] = f"http://{LOGIN}@{upstream.address}"
    sandbox = inside(allow_upstream_proxy=True)
    response = sandbox.dial().connect(origin.address)
    assert response.status == 502
    assert b"407" in response.body
    assert origin.connections == 0

    sandbox.client.python("import os; print('fake-p' in str(os.environ))").has("False")
    sandbox.client.process.stdin.close()
    until(lambda: sandbox.client.process.poll() is not None, "the server to exit")
    assert "fake-p" not in machine.log_text() + response.body.decode()


def test_a_socks_upstream_is_an_error_that_names_the_variable(machine):
    machine.env["ALL_PROXY"] = f"socks5://{LOGIN}@proxy.test"
    client = machine.serve(sandbox=proxied(allow_upstream_proxy=True))
    client.python("print('ran')").fails().has("ALL_PROXY", "SOCKS").lacks("fake-p")
    assert "fake-p" not in machine.log_text()
