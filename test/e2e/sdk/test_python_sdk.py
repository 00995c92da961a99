import asyncio
import base64

import pytest
from mcp import Client, StdioServerParameters

PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, x]);"
PATIENCE_MS = 200_000


@pytest.mark.parametrize(
    ("mode", "version"), [("legacy", "2025-11-25"), ("2026-07-28", "2026-07-28")]
)
def test_the_python_sdk_gets_text_and_a_plot(machine, mode, version):
    server = StdioServerParameters(
        command=str(machine.binary), args=["serve"], env=machine.env, cwd=machine.project
    )

    async def drive():
        async with Client(server, mode=mode) as client:
            tools = (await client.list_tools()).tools
            results = [
                await client.call_tool("send", {"python": code, "timeout_ms": PATIENCE_MS})
                for code in ("x = 6\nx * 7", PLOT)
            ]
            return client.protocol_version, tools, results

    spoken, tools, (text, plot) = asyncio.run(drive())
    assert spoken == version
    assert "send" in [tool.name for tool in tools]
    assert [block.text.strip() for block in text.content] == ["42"]
    (image,) = [block for block in plot.content if block.type == "image"]
    assert image.mime_type == "image/png"
    assert base64.b64decode(image.data).startswith(b"\x89PNG")
