"""The real Codex and Claude Code, registered with a URL and a token."""

import base64
import json
import re

import pytest

from support.agents import Agents, send

pytestmark = pytest.mark.full


def two_calls():
    first = yield from send(python="x = 6")
    # A client that has neither a connection nor a conversation is told its session's name.
    named = re.search(r'\[session[^"]*"([^"]+)"', first.text)
    where = {"session": named[1]} if named else {}
    value = yield from send(python="print('kept', x * 7)", **where)
    plot = yield from send(r="plot(1:3)", **where)
    return value, plot


@pytest.mark.parametrize(
    ("name", "path", "scope"),
    [
        ("claude", "", "user"),
        ("claude", "/mcp", "project"),
        ("claude", "/sse", "user"),
        ("codex", "", "user"),
        ("codex", "/mcp", "project"),
    ],
)
def test_a_client_registered_by_url_keeps_a_variable_between_calls(machine, name, path, scope):
    agents = Agents(machine)
    endpoint = machine.listen(wrapper=agents.network.enter)
    trust = f"[projects.{json.dumps(str(machine.project))}]\ntrust_level = 'trusted'\n"
    machine.file(machine.home / ".codex/config.toml", trust)
    directory = ["--directory", "."] if scope == "project" else []
    result = machine.cli("configure-client", name, "--url", endpoint.url + path, *directory)
    assert result.returncode == 0, result.stderr

    machine.env["SANDCELL_TOKEN"] = endpoint.token
    value, plot = agents.run(name, two_calls())
    assert "kept 42" in value.text
    assert [base64.b64decode(image)[:4] for image in plot.images] == [b"\x89PNG"]
