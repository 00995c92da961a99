"""Who gets in: tokens, and the Origin and Host headers."""

import stat

import pytest

from support import TOKEN, TRANSPORTS, Machine, until
from support.tokens import ONE, THREE, TWO, admits, listen_for_two, reload_tokens, save_tokens

HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "tests", "version": "1"},
    },
}
SERVE = ("serve", "--transport", "http", "--port", 0)


@pytest.fixture(scope="module")
def endpoint():
    with Machine() as machine:
        yield machine.listen(
            server={"allowed_hosts": ["lab.example"], "allowed_origins": ["https://app.example"]}
        )


@pytest.mark.parametrize(("path", "body"), [("/mcp", HELLO), ("/sse", None), ("/metrics", None)])
def test_a_route_needs_the_exact_token(endpoint, path, body):
    assert endpoint.fetch(path, body).status == 200
    assert endpoint.fetch(path, body, {"Authorization": f"bearer  {TOKEN}"}).status == 200
    near_misses = (f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}0", f"Bearer {TOKEN.upper()}")
    for wrong in (None, "Bearer", TOKEN, f"Basic {TOKEN}", *near_misses):
        response = endpoint.fetch(path, body, {"Authorization": wrong})
        assert response.status == 401, wrong
        assert response.headers["WWW-Authenticate"].startswith("Bearer")


@pytest.mark.parametrize(
    ("header", "good", "bad", "setting"),
    [
        ("Host", "localhost:1234", "localhost.site.example", "server.allowed_hosts"),
        ("Host", "lab.example:443", "site.example", "server.allowed_hosts"),
        ("Origin", "http://localhost:6274", "null", "server.allowed_origins"),
        ("Origin", "https://app.example", "http://app.example", "server.allowed_origins"),
    ],
)
def test_a_foreign_site_is_refused_with_the_setting_to_change(endpoint, header, good, bad, setting):
    for path, body in (("/mcp", HELLO), ("/sse", None)):
        assert endpoint.fetch(path, body, {header: good}).status == 200
        refused = endpoint.fetch(path, body, {header: bad})
        assert refused.status == 403
        assert setting in refused.text


def test_a_protocol_session_is_of_no_use_with_another_token(machine):
    endpoint = listen_for_two(machine)
    http, sse = endpoint.client("http", ONE), endpoint.client("sse", ONE)
    ping = {"jsonrpc": "2.0", "id": 99, "method": "ping"}
    for path, headers in (("/mcp", http.headers), (sse.url.removeprefix(endpoint.url), {})):
        assert endpoint.fetch(path, ping, headers | endpoint.bearer(TWO)).status == 404
        assert endpoint.fetch(path, ping, headers | endpoint.bearer(ONE)).status in (200, 202)


def test_without_a_token_one_is_made_kept_private_and_used_again(machine):
    first = machine.listen(token=None)
    file = machine.home / ".local/state/sandcell/token"
    token = file.read_text().strip()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert str(file) in machine.log_text()
    assert admits(first, token) and not admits(first, TOKEN)
    assert admits(machine.listen(token=None), token)
    assert not first.client("http", token).can_read(file)
    assert token not in machine.log_text()


def test_a_token_file_wins_over_the_variable(machine):
    machine.env["SANDCELL_TOKEN"] = TOKEN
    endpoint = listen_for_two(machine)
    assert admits(endpoint, ONE) and admits(endpoint, TWO) and not admits(endpoint, TOKEN)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("# nobody yet\n", "holds no token"),
        (f"one {ONE}\ntwo hunter2\n", "tokens:2: a token needs 16"),
        (f"{ONE} {TWO} {THREE}\n", "tokens:1: expected `NAME TOKEN`"),
    ],
)
def test_a_bad_token_file_stops_the_start_and_is_not_quoted(machine, text, complaint):
    result = machine.cli(*SERVE, "--token-file", save_tokens(machine.outside / "tokens", text))
    assert result.returncode == 2
    assert complaint in result.stderr
    assert TOKEN not in result.stderr and "hunter2" not in result.stderr


def test_a_missing_token_file_or_a_short_variable_stops_the_start(machine):
    assert "absent: No such file" in machine.cli(*SERVE, "--token-file", "absent").stderr
    assert "not a regular file" in machine.cli(*SERVE, "--token-file", machine.outside).stderr
    machine.env["SANDCELL_TOKEN"] = "hunter2"
    assert "SANDCELL_TOKEN: a token needs 16" in machine.cli(*SERVE).stderr


def test_a_token_file_that_others_can_read_is_warned_of(machine):
    endpoint = listen_for_two(machine)
    assert "chmod 600" not in machine.log_text()
    (machine.outside / "tokens").chmod(0o644)
    reload_tokens(machine, endpoint)
    assert "chmod 600" in machine.log_text()


def test_no_auth_makes_everybody_one_tenant_and_still_refuses_web_pages(machine):
    endpoint = machine.listen("--no-auth")
    endpoint.client().python("x = 6", session="team")
    endpoint.client("sse", "anything").python("x * 7", session="team").has("42")
    assert endpoint.fetch("/mcp", HELLO, {"Origin": "http://site.example"}).status == 403
    assert "ANYONE" not in machine.log_text()


@pytest.mark.parametrize(
    ("flags", "warning"), [(["--no-auth"], "ANYONE WHO CAN REACH"), ([], "in clear text")]
)
def test_an_unprotected_port_beyond_loopback_is_warned_of(machine, flags, warning):
    offline = ("unshare", "--user", "--map-current-user", "--net")
    machine.listen("--host", "0.0.0.0", *flags, wrapper=offline)
    assert warning in machine.log_text()


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_removing_a_token_ends_its_sessions_and_no_others(machine, transport):
    endpoint = listen_for_two(machine, "--workspace", machine.project)
    kept, removed = endpoint.client(transport, ONE), endpoint.client(transport, TWO)
    kept.python("x = 6")
    waiting = removed.start_send(
        python="import time; x = open('begun', 'w'); time.sleep(600)",
        session="team",
        timeout_ms=600_000,
    )
    until((machine.project / "begun").exists)

    reload_tokens(machine, endpoint, f"three {THREE}\none {ONE}\n")
    until(lambda: removed.answers[waiting] or removed.ended, "the waiting call to end")
    assert admits(endpoint, THREE) and not admits(endpoint, TWO)
    assert "\nsandcell_sessions 1\n" in endpoint.fetch("/metrics", None, kept.headers).text
    kept.python("x * 7").has("42")


def test_a_changed_token_does_not_inherit_the_sessions_of_its_name(machine):
    endpoint = listen_for_two(machine)
    endpoint.client("http", ONE).python("x = 6", session="team")
    reload_tokens(machine, endpoint, f"one {THREE}\n")
    assert not admits(endpoint, ONE)
    endpoint.client("http", THREE).python("'x' in dir()", session="team").has("False")


def test_a_bad_file_keeps_the_old_tokens_but_an_empty_one_revokes_them(machine):
    endpoint = listen_for_two(machine)
    reload_tokens(machine, endpoint, f"three {THREE}\none\n")
    assert "tokens:2:" in machine.log_text()
    assert admits(endpoint, ONE) and not admits(endpoint, THREE)
    reload_tokens(machine, endpoint, "")
    assert not admits(endpoint, ONE)
    assert endpoint.fetch("/metrics").status == 401
