"""What an operator uses: health, metrics, the log and TLS."""

import re
import ssl
import subprocess

import pytest

from support import TOKEN, until
from support.tokens import ONE, listen_for_two, reload_tokens

SERVE = ("serve", "--transport", "http", "--port", 0)


def samples(endpoint):
    lines = endpoint.fetch("/metrics").text.splitlines()
    return {name: float(value) for name, value in (x.split() for x in lines if x[0] != "#")}


def certify(directory, name="server", protection="-noenc"):
    certificate, key = directory / f"{name}.crt", directory / f"{name}.key"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = "-addext subjectAltName=IP:127.0.0.1,DNS:lab.example"
    command = [*f"{request} {names} {protection}".split(), "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def test_liveness_needs_no_token_and_takes_any_host(machine):
    probe = {"Authorization": None, "Host": "pod.example"}
    assert machine.listen().fetch("/healthz", headers=probe).status == 200


def test_metrics_count_sessions_and_calls(machine):
    endpoint = machine.listen(server={"max_sessions": 1})
    assert endpoint.fetch("/metrics").headers["Content-Type"].startswith("text/plain; version=")
    client = endpoint.client()
    client.python("1", session="private-name").ok()
    client.python("1").fails()
    client.start_send(python="import time; time.sleep(600)", session="private-name")
    until(lambda: samples(endpoint)["sandcell_calls_in_flight"] == 1)

    found = samples(endpoint)
    assert found["sandcell_sessions"] == found["sandcell_sessions_started_total"] == 1
    assert found["sandcell_sessions_refused_total"] == 1
    assert found['sandcell_calls_total{tool="send",outcome="ok"}'] == 1
    assert found['sandcell_calls_total{tool="send",outcome="error"}'] == 1
    assert found['sandcell_call_seconds_total{tool="send",outcome="ok"}'] > 0
    assert "private-name" not in str(found)


def test_each_call_is_one_log_line_without_code_output_or_secrets(machine):
    client = listen_for_two(machine, "--workspace", machine.project).client("http", ONE)
    client.python("print('private-code')", session="private-name").ok()
    client.call("shell", command="echo private-command").ok()
    client.call("read_file", path="private-path").fails()

    def calls():
        return re.findall(r"call token=one tool=(\w+) outcome=(\w+) ms=\d+\n", machine.log_text())

    until(lambda: len(calls()) >= 3)
    assert calls() == [("send", "ok"), ("shell", "ok"), ("read_file", "error")]
    for secret in ("private-", TOKEN, client.headers["Mcp-Session-Id"]):
        assert secret not in machine.log_text()


def test_tls_carries_every_transport_and_its_key_is_hidden(machine):
    certificate, key = certify(machine.project)
    endpoint = machine.listen("--tls-cert", certificate, "--tls-key", key)
    assert endpoint.url.startswith("https://")
    endpoint.tls = ssl.create_default_context(cafile=certificate)
    for transport in ("http", "sse", "stateless"):
        endpoint.client(transport).python("6 * 7").has("42")
    client = endpoint.client()
    assert client.can_read(certificate) and not client.can_read(key)
    assert endpoint.fetch("/metrics", headers={"Host": "lab.example"}).status == 200
    assert endpoint.fetch("/metrics", headers={"Host": "site.example"}).status == 403


def test_sighup_loads_a_renewed_certificate_but_not_a_broken_one(machine):
    certificate, key = certify(machine.outside)
    endpoint = listen_for_two(machine, "--tls-cert", certificate, "--tls-key", key)
    certify(machine.outside)
    endpoint.tls = ssl.create_default_context(cafile=certificate)
    with pytest.raises(ssl.SSLCertVerificationError):
        endpoint.fetch("/healthz")
    reload_tokens(machine, endpoint)
    assert endpoint.fetch("/healthz").status == 200

    key.write_text("half written")
    reload_tokens(machine, endpoint)
    until(lambda: "not a PEM private key" in machine.log_text())
    assert endpoint.fetch("/healthz").status == 200


@pytest.mark.parametrize(
    ("certificate", "key", "complaint"),
    [
        ("absent.crt", "server.key", "--tls-cert absent.crt: No such file"),
        ("server.key", "server.key", "--tls-cert server.key is not a usable PEM certificate"),
        ("server.crt", "server.crt", "--tls-key server.crt is not a PEM private key"),
        ("locked.crt", "locked.key", "without a passphrase"),
        ("locked.crt", "server.key", "--tls-key server.key is not the key of --tls-cert"),
    ],
)
def test_a_wrong_tls_file_is_named(machine, certificate, key, complaint):
    certify(machine.project)
    certify(machine.project, "locked", "-passout pass:fake")
    result = machine.cli(*SERVE, "--tls-cert", certificate, "--tls-key", key)
    assert result.returncode == 2
    assert complaint in result.stderr
