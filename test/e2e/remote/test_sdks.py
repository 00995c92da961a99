"""The official SDKs, over both HTTP transports and with a token."""

import asyncio
import json
import shutil
import subprocess
from pathlib import Path

import httpx2
import pytest
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from support import WAIT_SECONDS, Reply
from support.tools import npm_directory, require

DRIVER = Path(__file__).with_name("sdk_client.cjs")
STATELESS = "2026-07-28"


def calls_for(mode):
    where = {"session": "sdk"} if mode == STATELESS else {}
    return [{"r": code, "timeout_ms": 100_000, **where} for code in ("x <- 6", "x * 7; plot(x)")]


@pytest.mark.parametrize(
    ("path", "mode", "version"),
    [
        ("/sse", "legacy", "2025-11-25"),
        ("/mcp", "legacy", "2025-11-25"),
        ("/mcp", STATELESS, STATELESS),
        ("/mcp", "auto", STATELESS),
    ],
)
def test_the_python_sdk_keeps_a_variable_and_gets_a_plot(machine, path, mode, version):
    endpoint = machine.listen()
    url, options = endpoint.url + path, {"headers": endpoint.bearer(), "timeout": WAIT_SECONDS}

    def direct(**arguments):
        return httpx2.AsyncClient(trust_env=False, **arguments)

    async def drive():
        async with direct(**options) as http:
            if path == "/sse":
                transport = sse_client(url, httpx_client_factory=direct, **options)
            else:
                transport = streamable_http_client(url, http_client=http)
            async with Client(transport, mode=mode) as client:
                tools = (await client.list_tools()).tools
                results = [await client.call_tool("send", call) for call in calls_for(version)]
                return client.protocol_version, tools, results

    spoken, tools, results = asyncio.run(drive())
    assert spoken == version
    assert "send" in [tool.name for tool in tools]
    Reply({"result": results[-1].model_dump(by_alias=True)}).ok().has("[1] 42").plots(1)


@pytest.mark.parametrize(
    ("sdk", "path", "mode"),
    [
        ("v1", "/sse", "legacy"),
        ("v1", "/mcp", "legacy"),
        ("v2", "/sse", "legacy"),
        ("v2", "/mcp", "legacy"),
        ("v2", "/mcp", STATELESS),
    ],
)
def test_the_typescript_sdk_keeps_a_variable_and_gets_a_plot(machine, sdk, path, mode):
    endpoint = machine.listen()
    node = require(Path(shutil.which("node") or "node"))
    run = subprocess.run(
        [node, DRIVER, sdk, mode, endpoint.url + path, *map(json.dumps, calls_for(mode))],
        env={"NODE_PATH": str(npm_directory() / "node_modules"), "SANDCELL_TOKEN": endpoint.token},
        stdout=subprocess.PIPE,
        timeout=2 * WAIT_SECONDS,
        check=True,
    )
    seen = json.loads(run.stdout)
    assert seen["errors"] == []
    assert "send" in [tool["name"] for tool in seen["tools"]]
    Reply({"result": seen["results"][-1]}).ok().has("[1] 42").plots(1)
