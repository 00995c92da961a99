"""How programs in the sandbox learn of the proxy, and that they have no other way out."""

import json
import re
import resource
import subprocess
from pathlib import Path

import pytest

from support.waiting import WAIT_SECONDS
from support.web import proxied

INSPECTED = {"http_rules": [{"host": "127.0.0.1", "methods": ["GET"], "path": "/*"}]}
OWN_SERVER = """
import http.server as h, threading
own = h.HTTPServer(('127.0.0.1', 0), h.SimpleHTTPRequestHandler)
threading.Thread(target=own.serve_forever, daemon=True).start()
"""
FETCHES = {
    "curl": "import subprocess; subprocess.check_output(['curl', '-sS', url], text=True)",
    "httpx": "import httpx; httpx.get(url).text",
    "requests": "import requests; requests.get(url).text",
    "urllib": "import urllib.request; urllib.request.urlopen(url).read()",
}
R_FETCHES = (
    "file <- tempfile(); download.file(url, file, quiet = TRUE); readLines(file, warn = FALSE)",
    "rawToChar(curl::curl_fetch_memory(url)$content)",
)


def run(machine, sandbox, *command):
    done = machine.cli("sandbox", "-c", f"sandbox={json.dumps(sandbox)}", "--", *command)
    assert done.returncode == 0, done.stderr
    return done.stdout


def variables(machine, sandbox):
    return dict(line.split("=", 1) for line in run(machine, sandbox, "env").splitlines())


@pytest.mark.parametrize(("socks5", "scheme"), [("tcp", "socks5h"), ("disabled", "http")])
def test_the_proxy_is_announced_in_both_letter_cases(machine, socks5, scheme):
    found = variables(machine, proxied(socks5=socks5))
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", found["HTTP_PROXY"])
    assert found["HTTPS_PROXY"] == found["HTTP_PROXY"]
    assert found["ALL_PROXY"] == found["HTTP_PROXY"].replace("http", scheme)
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"):
        assert found[name.lower()] == found[name]
    assert found["NODE_USE_ENV_PROXY"] == "1"
    assert "SSL_CERT_FILE" not in found


@pytest.mark.parametrize(
    ("allow", "direct"),
    [
        (["*"], "localhost,127.0.0.1,::1,"),
        (["127.0.0.1"], "localhost,::1,"),
        (["LOCALHOST.", "::1"], "127.0.0.1,"),
    ],
)
def test_loopback_is_direct_unless_the_allow_list_names_it(machine, allow, direct):
    assert variables(machine, proxied(allow))["NO_PROXY"] == direct + "all://"


def test_the_proxy_variables_of_the_launch_stay_outside(machine):
    for name in ("HTTPS_PROXY", "ftp_proxy", "Http_Proxy", "npm_config_proxy", "no_proxy"):
        machine.env[name] = "http://user:fake-password@127.0.0.1:9"
    assert "fake-password" not in run(machine, proxied(), "env")
    assert "HTTP_PROXY" not in variables(machine, {})


def test_clients_use_the_proxy_but_reach_the_sandboxs_own_server_directly(machine, origin):
    machine.file("page.txt", "from inside")
    client = machine.serve(sandbox=proxied())
    client.python(OWN_SERVER).ok()
    for fetch in FETCHES.values():
        client.python(f"url = {origin.url!r}\n{fetch}").has("hello")
        own = "f'http://localhost:{own.server_port}/page.txt'"
        client.python(f"url = {own}\n{fetch}").has("from inside")
    assert len(origin.seen) == len(FETCHES)


@pytest.mark.parametrize("baseline", ["host", "minimal"])
def test_clients_trust_the_proxys_authority_after_a_restart_too(machine, tls_origin, baseline):
    client = machine.serve(sandbox={**proxied(**INSPECTED), "filesystem": {"baseline": baseline}})
    client.python("1").ok()
    client.send(control="restart").ok()
    for fetch in FETCHES.values():
        client.python(f"url = {tls_origin.url!r}\n{fetch}").has("hello")
    for fetch in R_FETCHES:
        client.r(f"url <- {tls_origin.url!r}\n{fetch}").has("hello")


def test_the_bundle_adds_one_certificate_to_the_users_and_holds_no_key(machine, authority):
    theirs = authority.path.read_text()
    key = "-----BEGIN PRIVATE KEY-----\nfake\n-----END PRIVATE KEY-----\n"
    authority.path.write_text(key + theirs)
    script = 'test ! -w "$SSL_CERT_FILE" && cat "$SSL_CERT_FILE"'
    bundle = run(machine, proxied(**INSPECTED), "sh", "-c", script)
    assert theirs in bundle and bundle.count("-----BEGIN") == bundle.count("BEGIN CERT") == 2


def test_the_bundle_holds_the_systems_roots_if_the_user_names_none(machine):
    bundle = run(machine, proxied(**INSPECTED), "sh", "-c", 'cat "$SSL_CERT_FILE"')
    system = Path("/etc/ssl/certs/ca-certificates.crt").read_text()
    assert set(system.split()) < set(bundle.split())


def test_the_sandbox_has_only_its_own_loopback(machine, origin):
    client = machine.serve(sandbox=proxied())
    assert not client.can(f"socket.create_connection(('127.0.0.1', {origin.port}))")
    routes = client.python("len(open('/proc/net/route').readlines()[1:])")
    assert routes.text.strip() == "0"


def test_a_refusal_becomes_a_notice(machine, origin):
    client = machine.serve(sandbox=proxied(deny=["127.0.0.1"]))
    reply = client.python(f"import os; os.system('curl -s --proxytunnel {origin.url}')")
    assert "127.0.0.1" in reply.notice("[sandbox") and not origin.seen


def test_the_server_raises_its_descriptor_limit_and_jobs_keep_theirs(machine):
    script = 'ulimit -Sn 512; exec "$0" sandbox -- sh -c "ulimit -n; read -r _"'
    with subprocess.Popen(
        ["sh", "-c", script, machine.binary],
        cwd=machine.project,
        env=machine.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as server:
        assert server.stdout.readline() == b"512\n"
        soft, hard = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)
        server.communicate(b"\n", WAIT_SECONDS)
    assert soft == hard
