import json
from pathlib import Path

import pytest

from support import MODERN, Reply

WITH_HANDSHAKE = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def exchange(process, *messages):
    """Send messages, and return the next line of output as it is, batch or not."""
    process.stdin.write("".join(json.dumps(message) + "\n" for message in messages).encode())
    process.stdin.flush()
    return json.loads(process.stdout.readline())


@pytest.mark.parametrize("version", WITH_HANDSHAKE)
def test_a_revision_with_a_handshake_pings_lists_and_calls(machine, version):
    client = machine.connect().initialize(version)
    assert client.server["protocolVersion"] == version
    assert client.server["serverInfo"]["name"] == "sandcell"
    assert "tools" in client.server["capabilities"]
    assert client.request("ping")["result"] == {}
    assert client.tools()["send"]["inputSchema"]["type"] == "object"
    assert set(client.python("6 * 7").has("42").result) == {"content", "isError"}


@pytest.mark.parametrize("version", ["1999-01-01", "2026-07-28"])
def test_any_other_handshake_is_offered_the_newest_revision_that_has_one(machine, version):
    assert machine.connect().initialize(version).server["protocolVersion"] == "2025-11-25"


def test_the_stateless_revision_discovers_lists_and_calls_without_a_handshake(machine):
    client = machine.connect()
    found = client.request("server/discover", {"_meta": MODERN})["result"]
    listed = client.request("tools/list", {"_meta": MODERN})["result"]
    assert found["supportedVersions"] == ["2026-07-28", *reversed(WITH_HANDSHAKE)]
    assert found["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "sandcell"
    assert "send" in [tool["name"] for tool in listed["tools"]]
    for result in (found, listed):
        assert (result["resultType"], result["ttlMs"]) == ("complete", 0)
        assert result["cacheScope"] == "private"
    client.python("x = 6", meta=MODERN).ok()
    assert client.python("x * 7", meta=MODERN).has("42").result["resultType"] == "complete"


def test_a_client_may_shake_hands_after_discovery_and_hears_the_same(machine):
    client = machine.connect()
    found = client.request("server/discover", {"_meta": MODERN})["result"]
    client.initialize()
    assert client.server["capabilities"] == found["capabilities"]
    assert client.server["instructions"] == found["instructions"]


@pytest.mark.parametrize("method", ["ping", "initialize"])
def test_the_stateless_revision_has_no_ping_and_no_handshake(shared_client, method):
    assert shared_client.request(method, {"_meta": MODERN})["error"]["code"] == -32601


def test_an_unknown_revision_in_meta_is_refused_with_the_supported_ones(shared_client):
    meta = {**MODERN, VERSION_KEY: "2099-01-01"}
    error = shared_client.request("tools/list", {"_meta": meta})["error"]
    assert error["code"] == -32022
    assert error["data"]["requested"] == "2099-01-01"
    assert "2026-07-28" in error["data"]["supported"]


def test_a_batch_gets_one_array_of_answers_in_the_revision_that_has_batches(machine):
    process = machine.spawn()
    exchange(process, request(0, "initialize", protocolVersion="2025-03-26"))
    cell = request(1, "tools/call", name="send", arguments={"python": "6 * 7"})
    batch = [cell, INITIALIZED, request(2, "ping"), 3]
    answers = {answer["id"]: answer for answer in exchange(process, [INITIALIZED], batch)}
    assert set(answers) == {1, 2, None}
    Reply(answers[1]).has("42")
    assert answers[None]["error"]["code"] == -32600


@pytest.mark.parametrize("version", ["2024-11-05", "2025-06-18", "2025-11-25"])
def test_a_batch_is_refused_whole_in_other_revisions(machine, version):
    process = machine.spawn()
    exchange(process, request(0, "initialize", protocolVersion=version))
    assert exchange(process, [request(1, "ping")])["error"]["code"] == -32600
    assert exchange(process, request(2, "ping"))["id"] == 2


def test_no_process_starts_before_the_first_send(machine):
    client = machine.serve()
    client.tools()
    client.request("server/discover", {"_meta": MODERN})
    pid = client.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children")
    assert not children.read_text()
    client.python("1").ok()
    assert children.read_text()
