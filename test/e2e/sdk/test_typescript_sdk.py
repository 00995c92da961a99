import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support import Reply
from support.tools import npm_directory

DRIVER = Path(__file__).with_name("drive.cjs")


@pytest.mark.parametrize("sdk", ["v1", "v2"], ids=["handshake", "stateless"])
def test_the_typescript_sdk_gets_text_and_a_plot(machine, sdk):
    node = shutil.which("node")
    assert node, "node is missing: ./dev test installs it"
    calls = [json.dumps({"r": code, "timeout_ms": 200_000}) for code in ("(x <- 6) * 7", "plot(x)")]
    run = subprocess.run(
        [node, DRIVER, sdk, machine.binary, *calls],
        cwd=machine.project,
        env={**machine.env, "NODE_PATH": str(npm_directory() / "node_modules")},
        stdout=subprocess.PIPE,
        check=True,
    )
    seen = json.loads(run.stdout)
    assert seen["server"]["name"] == "sandcell"
    assert "send" in [tool["name"] for tool in seen["tools"]]
    text, plot = (Reply({"result": result}).ok() for result in seen["results"])
    text.has("[1] 42")
    plot.plots(1)
