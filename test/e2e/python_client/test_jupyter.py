import base64
import sys

import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from support import WAIT_SECONDS, until

ENDLESS = "kept = 42\nimport time\nopen('begun', 'w').close()\nwhile True: time.sleep(0.01)"


@pytest.fixture
def kernel(machine):
    manager = KernelManager(transport="ipc", ip=str(machine.root / "kernel"))
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager._kernel_spec = KernelSpec(argv=command)
    manager.start_kernel()
    machine.callback(manager.shutdown_kernel, now=True)
    client = manager.client()
    client.start_channels()
    machine.callback(client.stop_channels)
    client.wait_for_ready(WAIT_SECONDS)
    return client


def outputs(kernel, request):
    """What a cell displayed, and the name of the exception that ended it."""
    shown = []
    while True:
        message = kernel.get_iopub_msg(timeout=WAIT_SECONDS)
        content = message["content"]
        if message["parent_header"].get("msg_id") != request:
            continue
        if content.get("execution_state") == "idle":
            return shown
        if message["msg_type"] in ("display_data", "execute_result", "error"):
            shown.append(content.get("data") or content["ename"])


def test_a_notebook_shows_results_interrupts_cells_and_defines_tools(machine, kernel):
    def start(code):
        return kernel.execute(code, stop_on_error=False)

    def run(code):
        return outputs(kernel, start(code))

    run("import sandcell; c = sandcell.Console(config={'sandbox': {'profile': 'workspace'}})")
    text, plot = run("c.send(r=\"cat('<b>text</b>\\\\n'); plot(1:3)\")")
    assert text == {"text/plain": "<b>text</b>"}
    assert base64.b64decode(plot["image/png"]).startswith(b"\x89PNG")

    request = start(f"c.send(python={ENDLESS!r})")
    until((machine.project / "begun").exists)
    kernel.parent.interrupt_kernel()
    assert outputs(kernel, request) == ["KeyboardInterrupt"]
    assert run("c.send(); c.send(python='kept')") == [{"text/plain": "42"}]

    run("FACTOR = 3\ndef triple(n: int): return n * FACTOR")
    run("box = sandcell.McpSandbox('.'); box.add_tool('triple', triple)")
    assert run("await box.call_tool('triple', {'n': 5})") == [{"text/plain": "15"}]
    assert run("c.close(); await box.close()") == []
