"""A credential is added outside the sandbox, and goes nowhere but to its own host."""

import json

import pytest

from support.certificates import Authority
from support.web import Origin, proxied

SECRET = "fake-credential"
BEARER = f"Bearer {SECRET}"

# Prints how many of the places that the sandbox can read hold the secret, and how many it read.
SEARCH = """
import glob, os
paths = [*glob.glob('/proc/*/environ'), *glob.glob('/proc/*/cmdline')]
for root in (os.environ['TMPDIR'], os.path.dirname(os.environ['SSL_CERT_FILE']), '..'):
    paths += [os.path.join(place, name) for place, _, names in os.walk(root) for name in names]
texts = []
for path in filter(os.path.isfile, paths):
    try:
        texts.append(open(path, 'rb').read())
    except OSError:
        pass
wanted = (b'fake-' + b'credential', b'PRIVATE ' + b'KEY')
print('found', sum(word in text for text in texts for word in wanted), len(texts) > 2)
"""


@pytest.fixture(autouse=True)
def secret(machine):
    machine.env["SERVICE"] = SECRET


def credential(**entry):
    source = {} if "file" in entry else {"env": "SERVICE"}
    return [{"host": "127.0.0.1", "prefix": "Bearer ", **source, **entry}]


def received(origin, header="Authorization"):
    return [request.headers.get(header) for request in origin.seen]


def fetch(client, url):
    return client.python(f"import urllib.request as u\nu.urlopen({url!r}).read()")


def test_a_credential_replaces_what_the_code_sent(inside, origin):
    wire = inside(credentials=credential(header="X-Key")).dial()
    for headers in ([], ["x-key: one", "X-Key: two"], ["Connection: X-Key"]):
        assert wire.request("GET", f"{origin.url}/", *headers).status == 200
    assert [request.headers.get_all("X-Key") for request in origin.seen] == [[BEARER]] * 3


def test_a_credential_alone_leaves_the_path_as_it_was(inside, origin):
    wire = inside(credentials=credential()).dial()
    assert wire.request("GET", f"{origin.url}/bucket//key").status == 200
    assert [request.path for request in origin.seen] == ["/bucket//key"]


def test_underscores_do_not_disguise_a_header_that_is_replaced_or_dropped(inside, origin):
    wire = inside(credentials=credential(header="X-Key")).dial()
    sent = ["X_Key: mine", "X_HTTP-Method_Override: DELETE", "X_Other: kept"]
    assert wire.request("GET", f"{origin.url}/", *sent).status == 200
    assert [name for name in origin.seen[0].headers if "_" in name] == ["X_Other"]


def test_clients_of_openssl_and_gnutls_trust_the_proxy(machine, tls_origin):
    client = machine.serve(sandbox=proxied(credentials=credential()))
    url = f"{tls_origin.url}/"
    fetch(client, url).has("hello")
    client.r(f"readLines('{url}', warn = FALSE)").has("hello")
    client.r(f"system('curl -sS -x $ALL_PROXY {url}')").has("hello")
    client.r(f"system('git ls-remote {url}repo')").lacks("certificate")
    assert received(tls_origin)[:4] == [BEARER] * 4


@pytest.mark.parametrize("fault", ["untrusted", "wrongly named"])
def test_a_server_that_fails_verification_gets_nothing(machine, authority, fault):
    if fault == "untrusted":
        context = Authority(machine.outside / "stranger.pem").server_context()
    else:
        context = authority.server_context(("other.example",))
    origin = machine.enter_context(Origin(tls=context))
    fetch(machine.serve(sandbox=proxied(credentials=credential())), origin.url).has("502")
    assert (origin.connections, origin.seen) == (1, [])


def test_a_kept_connection_carries_it_to_no_other_host_or_port(machine, inside, origin, origin6):
    other = machine.enter_context(Origin())
    wire = inside(["127.0.0.1", "::1"], credentials=credential(port=origin.port)).dial()
    for server in (origin, other, origin, origin6):
        assert wire.request("GET", f"{server.url}/").status == 200
    assert [received(s) for s in (origin, other, origin6)] == [[BEARER] * 2, [None], [None]]


def test_a_redirect_does_not_carry_it_along(machine, tls_origin, origin6):
    tls_origin.fallback = lambda handler: handler.answer(b"", 307, Location=f"{origin6.url}/")
    client = machine.serve(sandbox=proxied(["127.0.0.1", "::1"], credentials=credential()))
    fetch(client, tls_origin.url).has("hello")
    assert (received(tls_origin), received(origin6)) == ([BEARER], [None])


def test_a_tunnel_cannot_address_it_to_another_site(inside, origin):
    sandbox = inside(["127.0.0.1", "other.example"], credentials=credential())
    for target, host in (("/", "other.example"), ("http://other.example/", origin.address)):
        wire = sandbox.dial()
        assert wire.connect(origin.address).status == 200
        assert wire.send(f"GET {target} HTTP/1.1\r\nHost: {host}\r\n\r\n").response().status == 400
    assert origin.connections == 0


def test_a_request_for_an_echo_does_not_get_it(inside, listen):
    def echo(connection):
        with connection.makefile("rb") as stream:
            head = b"".join(iter(stream.readline, b"\r\n"))
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(head), head))

    url, sandbox = f"{listen(echo).url}/", inside(credentials=credential())
    assert SECRET.encode() in sandbox.dial().request("GET", url).body
    answer = sandbox.dial().request("TRACE", url)
    assert answer.body.startswith(b"TRACE")
    assert SECRET.encode() not in answer.body


def test_an_upstream_proxy_never_sees_it_in_the_clear(machine, inside, origin):
    upstream = machine.enter_context(Origin())
    machine.env["http_proxy"] = upstream.url
    sandbox = inside(credentials=credential(), allow_upstream_proxy=True)
    assert sandbox.dial().request("GET", f"{origin.url}/").status == 200
    assert received(upstream) == [None]


@pytest.mark.parametrize("source", ["env", "file"])
def test_it_is_in_no_environment_file_or_log(machine, tls_origin, source):
    entry = {}
    if source == "file":
        machine.file("key.txt", machine.env.pop("SERVICE") + "\r\n")
        entry = {"file": "key.txt"}
    client = machine.serve(
        sandbox={"profile": "workspace", **proxied(credentials=credential(**entry))}
    )
    fetch(client, tls_origin.url).has("hello")
    assert received(tls_origin) == [BEARER]
    client.python(SEARCH).has("found 0 True")
    assert SECRET not in machine.log_text() + json.dumps([client.server, client.tools()])


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        (None, "is not"),
        ("", "is empty"),
        (f"{SECRET}\r\nX-More: 1", "line break"),
        (f"{SECRET}\n\n", "line break"),
        (SECRET * 2000, "16 KiB"),
    ],
    ids=["missing", "empty", "two lines", "blank line", "huge"],
)
@pytest.mark.parametrize("source", ["env", "file"])
def test_an_unusable_secret_stops_the_launch_without_being_shown(machine, source, value, problem):
    if value is not None:
        machine.env["KEY"] = value
        machine.file("KEY", value)
    sandbox = proxied(credentials=[{"host": "127.0.0.1", source: "KEY"}])
    done = machine.cli("sandbox", "-c", f"sandbox={json.dumps(sandbox)}", "--", "echo", "ran")
    assert (done.returncode, done.stdout) == (125, "")
    assert all(words in done.stderr for words in ("credentials", "KEY", problem))
    assert SECRET not in done.stderr
