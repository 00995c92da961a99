import json
import re
from pathlib import Path

import pytest

MIB = 1 << 20


def ping(padding):
    """The id comes last, as the TypeScript SDK writes it."""
    return b'{"jsonrpc":"2.0","method":"ping","params":{"pad":' + padding + b'},"id":"mine"}'


def ping_of_size(size):
    return ping(b'"' + b"x" * (size - len(ping(b'""'))) + b'"')


def ping_of_depth(levels):
    return ping(b"[" * (levels - 2) + b"]" * (levels - 2))


def peak_memory(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024


@pytest.mark.parametrize(
    ("line", "number", "code"),
    [
        (b"{not json", None, -32700),
        (b'"\xff"', None, -32700),
        (b"\0", None, -32700),
        (b"1e999", None, -32700),
        (b'{"jsonrpc":"2.0","id":"mine","method":"ping"', None, -32700),
        (ping(b'"\\ud800"'), "mine", -32700),
        (b"42", None, -32600),
        (b"[]", None, -32600),
        (b"{}", None, -32600),
        (b'{"jsonrpc":"1.0","id":"mine","method":"ping"}', "mine", -32600),
        (b'{"jsonrpc":"2.0","id":"mine","method":7}', "mine", -32600),
        (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', None, -32600),
        (b'{"jsonrpc":"2.0","id":{},"method":"ping"}', None, -32600),
        (b'{"jsonrpc":"2.0","id":"mine","method":"ping","params":[]}', "mine", -32602),
        (b'{"jsonrpc":"2.0","id":"mine","method":"no/such"}', "mine", -32601),
    ],
)
def test_a_malformed_message_gets_an_error_and_the_session_lives(shared_client, line, number, code):
    shared_client.write_line(line)
    assert shared_client.wait(number)["error"]["code"] == code
    shared_client.python("kept + 1").has("42")


@pytest.mark.parametrize(
    ("method", "params", "culprit"),
    [
        ("initialize", {}, "protocolVersion"),
        ("tools/list", {"_meta": {"io.modelcontextprotocol/protocolVersion": 1}}, "Version"),
        ("tools/call", {}, "name"),
        ("tools/call", {"name": 1}, "name"),
        ("tools/call", {"name": "nope"}, "nope"),
        ("tools/call", {"name": "send", "arguments": "1 + 1"}, "arguments"),
        ("tools/call", {"name": "send", "_meta": []}, "_meta"),
        ("tools/call", {"name": "send", "_meta": {"progressToken": {}}}, "progressToken"),
    ],
)
def test_wrong_params_are_named_in_the_error(shared_client, method, params, culprit):
    error = shared_client.request(method, params)["error"]
    assert error["code"] == -32602
    assert culprit in error["message"]


@pytest.mark.parametrize(
    ("build", "limit", "words"),
    [(ping_of_size, 16 * MIB, "16 MiB"), (ping_of_depth, 128, "128 levels")],
)
def test_a_message_is_served_up_to_a_limit_and_refused_past_it(shared_client, build, limit, words):
    shared_client.write_line(build(limit))
    assert shared_client.wait("mine")["result"] == {}
    shared_client.write_line(build(limit + 1))
    assert words in shared_client.wait("mine")["error"]["message"]
    shared_client.python("kept + 1").has("42")


@pytest.mark.parametrize("number", [0, -1, 2**63, "", 'a"\n\u00e9'])
def test_an_id_comes_back_as_it_was_sent(shared_client, number):
    shared_client.write({"jsonrpc": "2.0", "id": number, "method": "ping"})
    assert shared_client.wait(number)["result"] == {}


def test_notifications_responses_and_blank_lines_get_no_answer(machine):
    messages = [
        {"method": "no/such"},
        {"method": "notifications/cancelled", "params": {"requestId": 99}},
        {"id": 5, "result": {}},
        {"id": 1, "method": "ping"},
    ]
    stdin = "\r\n\n".join(json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    assert json.loads(machine.cli("serve", stdin=stdin).stdout)["id"] == 1


@pytest.mark.memory
def test_memory_stays_bounded_under_huge_deep_and_crowded_lines(machine):
    client = machine.serve()
    before = peak_memory(client.process)
    for line in (b"x" * (80 * MIB), b"[" * (4 * MIB), b"[" + b"{}," * (2 * MIB) + b"{}]"):
        client.write_line(line)
        assert client.wait(None)["error"]["code"] == -32600
    assert peak_memory(client.process) - before < 64 * MIB
