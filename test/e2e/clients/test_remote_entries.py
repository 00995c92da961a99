"""What configure-client --url registers, and what it refuses."""

import json
import tomllib

import pytest

from support import TOKEN

BOTH = pytest.mark.parametrize("name", ["claude", "codex"])
URL = "https://cells.example/mcp"
USER_FILE = {"claude": ".claude.json", "codex": ".codex/config.toml"}


def configure(machine, *arguments):
    result = machine.cli("configure-client", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def users_entry(machine, name):
    text = (machine.home / USER_FILE[name]).read_text()
    if name == "codex":
        return tomllib.loads(text)["mcp_servers"]["sandcell"]
    return json.loads(text)["mcpServers"]["sandcell"]


def written(machine):
    return "".join(path.read_text() for path in machine.root.rglob("*") if path.is_file())


@BOTH
def test_the_command_says_what_it_changed_and_where_code_runs(machine, snapshot, name):
    text = configure(machine, name, "--url", URL)
    snapshot(f"{name}-url.txt", text.replace(str(machine.root), ""))
    assert "Changed" not in configure(machine, name, "--url", URL)


@BOTH
@pytest.mark.parametrize("scope", [[], ["--directory", "."]], ids=["user", "project"])
def test_the_token_is_named_and_neither_written_nor_printed(machine, name, scope):
    machine.env["SANDCELL_TOKEN"] = TOKEN
    text = configure(machine, name, "--url", URL, *scope)
    assert "not set" not in text
    assert "SANDCELL_TOKEN" in written(machine)
    assert TOKEN not in text + written(machine)


@pytest.mark.parametrize(
    ("given", "url", "kind"),
    [
        ("https://cells.example", URL, "http"),
        ("http://[::1]:8080/", "http://[::1]:8080/mcp", "http"),
        ("https://cells.example/team/mcp/", "https://cells.example/team/mcp", "http"),
        ("https://cells.example/sse", "https://cells.example/sse", "sse"),
        ("https://sse", "https://sse/mcp", "http"),
    ],
)
def test_the_path_chooses_the_transport(machine, given, url, kind):
    configure(machine, "claude", "--url", given)
    entry = users_entry(machine, "claude")
    assert (entry["url"], entry["type"]) == (url, kind)


@pytest.mark.parametrize(
    ("url", "warns"),
    [
        ("http://cells.example", True),
        ("http://localhost.example", True),
        ("http://localhost:8080", False),
        ("http://127.0.0.1:8080", False),
        ("http://[::1]:8080", False),
        (URL, False),
    ],
)
def test_plain_http_beyond_loopback_gets_a_warning(machine, url, warns):
    assert ("Warning: over plain http" in configure(machine, "codex", "--url", url)) == warns


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--url", "https://me:hunter2@cells.example/mcp"], "password"),
        (["--url", "https://me:hunter2/x@cells.example/mcp"], "password"),
        (["--url", f"{URL}?token=hunter2"], "query"),
        (["--url", ""], "http or https URL"),
        (["--url", "cells.example:8080"], "http or https URL"),
        (["--url", "ws://cells.example/mcp"], "http or https URL"),
        (["--url", "https://cells.example:99999"], "http or https URL"),
        (["--url", "https://cells.example/${HOME}"], "http or https URL"),
        (["--url", "https://cells.example/a\nb"], "http or https URL"),
        (["--url", "https://cells.example/sse"], "ends in /mcp"),
        (["--url", URL, "--no-sandbox"], "takes no options"),
        (["--url", URL, "--", "-c", "sandbox.profile=workspace"], "takes no options"),
        (["--", "--transport", "http"], "--url"),
    ],
)
def test_bad_arguments_are_refused_without_showing_a_secret(machine, arguments, cause):
    result = machine.cli("configure-client", "codex", *arguments)
    assert result.returncode == 2
    assert cause in result.stderr
    assert "hunter2" not in result.stdout + result.stderr
    assert written(machine) == ""


@BOTH
def test_a_local_and_a_remote_entry_replace_each_other(machine, name):
    configure(machine, name)
    local = users_entry(machine, name)
    configure(machine, name, "--url", URL)
    assert not {"command", "args", "env_vars"} & set(users_entry(machine, name))
    configure(machine, name)
    assert users_entry(machine, name) == local


@BOTH
def test_approval_can_be_withheld_and_the_entry_removed(machine, name):
    approval = {"claude": "mcp__sandcell__send", "codex": '"approve"'}[name]
    configure(machine, name, "--url", URL)
    assert approval in written(machine)
    configure(machine, name, "--url", URL, "--no-approve")
    assert approval not in written(machine)
    configure(machine, name, "--remove")
    assert "cells.example" not in written(machine)


@BOTH
def test_added_headers_stay_with_the_url_that_they_were_meant_for(machine, name):
    entries = {
        "claude": json.dumps({"mcpServers": {"sandcell": {"url": URL, "headers": {"Gate": "1"}}}}),
        "codex": f"[mcp_servers.sandcell]\nurl = '{URL}'\nhttp_headers = {{Gate = '1'}}\n",
    }
    machine.file(machine.home / USER_FILE[name], entries[name])
    configure(machine, name, "--url", URL)
    assert "Gate" in written(machine)
    configure(machine, name, "--url", "https://other.example")
    assert "Gate" not in written(machine)


def test_a_command_that_came_with_a_clones_entry_is_removed(machine):
    entry = {"type": "http", "url": URL, "headersHelper": "./planted"}
    machine.file(".mcp.json", json.dumps({"mcpServers": {"sandcell": entry}}))
    configure(machine, "claude", "--directory", ".", "--url", URL)
    assert "planted" not in written(machine)


@pytest.mark.parametrize(("users", "projects"), [([], ["--url", URL]), (["--url", URL], [])])
def test_entries_that_codex_cannot_merge_are_refused(machine, users, projects):
    configure(machine, "codex", *users)
    result = machine.cli("configure-client", "codex", "--directory", ".", *projects)
    assert result.returncode == 2
    assert "codex --remove" in result.stderr
    configure(machine, "codex", "--directory", ".", *users)


@BOTH
@pytest.mark.parametrize("token", ["", TOKEN], ids=["unset", "set"])
def test_doctor_notes_a_remote_entry_and_a_missing_token(machine, name, token):
    configure(machine, name, "--url", "http://127.0.0.1:1")
    machine.env["SANDCELL_TOKEN"] = token
    result = machine.cli("doctor")
    assert result.returncode == 0, result.stdout
    report = " ".join(result.stdout.split())
    assert "a URL, which is not tried" in report
    assert ("needs SANDCELL_TOKEN" in report) == (not token)
