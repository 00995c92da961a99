"""The official conformance suite: every server scenario is run, or is left out for a reason."""

import json
import re
import subprocess
import time
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from support import WAIT_SECONDS, Machine
from support.tools import NODE, clients_directory, require

pytestmark = pytest.mark.full

OLD, NEW = "2025-11-25", "2026-07-28"

APPLICABLE = {
    "caching": [NEW],
    "dns-rebinding-protection": [OLD, NEW],
    "http-header-validation": [NEW],
    "ping": [OLD],
    "server-initialize": ["2025-06-18", OLD],
    "server-session-lifecycle": ["2025-03-26", OLD],
    "server-sse-multiple-streams": [OLD, NEW],
    "server-stateless": [NEW],
    "tools-call-error": [OLD, NEW],
    "tools-call-simple-text": [OLD, NEW],
    "tools-call-with-progress": [OLD, NEW],
    "tools-list": [OLD, NEW],
}

NOT_APPLICABLE = {
    "*resource*": "There are no resources.",
    "prompts-*": "There are no prompts.",
    "completion-complete": "Only prompts and resources have arguments to complete.",
    "*logging*": "The log goes to stderr, and the capability is not offered.",
    "*elicitation*": "The server asks the client for nothing.",
    "tools-call-sampling": "The server asks the client for nothing.",
    "input-required-result-*": "The server asks the client for nothing.",
    "tasks-*": "The extension is not offered.",
    "sep-2640-skills-*": "The extension is not offered.",
    "tools-call-audio": "No tool returns audio.",
    "tools-call-mixed-content": "It needs an embedded resource, which no tool returns.",
    "tools-call-image": "It needs an image from a custom tool, and only `send` returns images.",
    "server-sse-polling": "It needs a server that closes a stream in the middle of a call.",
    "http-custom-header-server-validation": "No built-in tool has an `x-mcp-header` argument.",
    "json-schema-2020-12": "A gap: a custom tool's schema may not have `if` or `$anchor`.",
}

# Checks within the scenarios that are run.
CHECKS_NOT_APPLICABLE = {
    "sep-2549-prompts-*": "There are no prompts.",
    "sep-2549-resources-*": "There are no resources.",
    "sep-2575-server-rejects-undeclared-capability": "No tool needs a client's capability.",
    "sep-2575-missing-capability-http-400": "No tool needs a client's capability.",
}

# The suite has deadlines of its own, some of half a second, which a busy machine can miss. A run
# that ends with one of these messages is repeated.
TOO_SLOW = re.compile(
    "Failed to receive progressive stream|failed to yield frame structures"
    "|got no result in response body|Expected at least 3 progress|operation was aborted"
)


def tool(script):
    return {"description": "For the conformance suite.", "command": ["sh", "-c", script]}


TOOLS = {
    "test_error_handling": tool("echo failed; exit 1"),
    "test_logging_tool": tool("echo logged >&2"),
    "test_simple_text": tool("echo text"),
    "test_streaming_elicitation": tool("echo done"),
    "test_tool_with_progress": tool("sleep 7.5; echo done"),  # Three reports take six seconds.
}


def is_listed(name, patterns):
    return any(fnmatch(name, pattern) for pattern in patterns)


def conformance(*arguments):
    suite = clients_directory() / "node_modules/@modelcontextprotocol/conformance/dist/index.js"
    command = [require(NODE), require(suite), *arguments]
    return subprocess.run(
        command, env={}, stdout=subprocess.PIPE, text=True, timeout=2 * WAIT_SECONDS, check=False
    ).stdout


def run_scenario(url, scenario, revision):
    with TemporaryDirectory() as results:
        output = conformance(
            *("server", "--url", url, "--scenario", scenario, "--spec-version", revision),
            *("--timeout", str(WAIT_SECONDS * 1000), "--output-dir", results),
        )
        reports = list(Path(results).rglob("checks.json"))
        assert len(reports) == 1, output
        return json.loads(reports[0].read_text())


@pytest.fixture(scope="module")
def url():
    with Machine() as machine:
        # The suite cannot send a token.
        yield machine.listen("--no-auth", custom_tools=TOOLS).url + "/mcp"


def test_every_scenario_is_run_or_has_a_reason_not_to_be():
    scenarios = re.findall(r"^  - (\S+)", conformance("list", "--server"), re.MULTILINE)
    assert {name for name in scenarios if not is_listed(name, NOT_APPLICABLE)} == set(APPLICABLE)


@pytest.mark.parametrize(
    ("scenario", "revision"),
    [(name, r) for name, revisions in APPLICABLE.items() for r in revisions],
)
def test_the_server_passes_the_scenario(url, scenario, revision):
    deadline = time.monotonic() + WAIT_SECONDS
    checks = run_scenario(url, scenario, revision)
    while TOO_SLOW.search(json.dumps(checks)) and time.monotonic() < deadline:
        checks = run_scenario(url, scenario, revision)
    faults = {
        check["id"]: check.get("errorMessage")
        for check in checks
        if check["status"] in ("FAILURE", "WARNING")
        and not is_listed(check["id"], CHECKS_NOT_APPLICABLE)
    }
    assert faults == {}
    assert any(check["status"] == "SUCCESS" for check in checks)
