import asyncio
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from sandcell import AsyncConsole, Console, Image, ServerError, Text
from sandcell._arguments import SendArguments
from support import TOKEN, WAIT_SECONDS, until

WRITABLE = {"sandbox": {"profile": "workspace"}}
ENDLESS = "import time\nopen('begun', 'w').close()\nwhile True: time.sleep(0.01)"


def processes_in(directory):
    """The command line of each other process that works in the directory, by process ID."""
    found = {}
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError):
            if pid != os.getpid() and Path(f"/proc/{pid}/cwd").readlink() == directory:
                found[pid] = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
    return found


def server_in(directory):
    for pid in processes_in(directory):
        with suppress(OSError):
            if f"\nPPid:\t{os.getpid()}\n" in Path(f"/proc/{pid}/status").read_text():
                return pid
    raise AssertionError(f"no server works in {directory}")


def test_a_console_passes_on_the_arguments_of_send_and_gives_ordered_parts(machine):
    with Console() as console:
        assert console.send(python="import sys; print(sys.prefix)").text.strip() == sys.prefix
        result = console.send(r="cat('before\\n'); plot(1:3)")
        assert [type(part) for part in result] == [Text, Image]
        assert result.images[0].data.startswith(b"\x89PNG")
        assert "[waiting for stdin" in console.send(python="name = input()").text
        console.send(stdin="ann\n")
        assert str(console.send(python="name")).strip() == "'ann'"
        assert "NameError" in console.send(python="name", session="other").text
        assert "[requirements" in console.send(requirements={"action": "get"}).text
        (send,) = console.tools()
        assert set(send.input_schema["properties"]) <= set(SendArguments.__annotations__)


def test_a_note_an_undo_and_a_placement_reach_the_server_as_given(machine):
    tap = machine.file("tap", '#!/bin/sh\ntee requests | sandcell "$@"\n')
    tap.chmod(0o755)
    arguments = {"note": "A *note*.", "control": "undo", "placement": "nowhere", "timeout_ms": 5}
    with Console(binary=tap) as console:
        assert console.send(**arguments, sql=None).text
    requests = machine.project / "requests"
    until(lambda: "nowhere" in requests.read_text(), "the copy of the request")
    assert json.loads(requests.read_text().splitlines()[-1])["params"]["arguments"] == arguments


def test_arguments_that_cannot_be_sent_cost_no_variables(machine):
    deep = []
    for _ in range(200):
        deep = [deep]
    with Console() as console:
        console.send(python="kept = 42")
        with pytest.raises(TypeError, match="no argument 'pyton'"):
            console.send(pyton="1")
        for code, reason in (("\ud800", "surrogate"), ("#" * 2**24, "16 MiB"), (deep, "nested")):
            with pytest.raises(ValueError, match=reason):
                console.send(python=code)
        assert console.send(python="kept").text.strip() == "42"


def test_settings_reach_the_server_but_no_command_line(machine):
    secret = "fake-secret-é-\U0001f511"
    config = {"environment": {"KEY": secret}, "python": {"existing": Path(sys.executable)}}
    args = ["--writable-root", machine.outside]
    with Console(config=config, args=args, cwd=machine.outside, env={"MORE": "1"}) as console:
        console.send(python="from os import environ as e; print(e['KEY'], file=open('a', 'w'))")
        assert "'1'" in console.send(python="e['MORE']").text
        lines = processes_in(machine.outside)
        command = lines[server_in(machine.outside)]
        assert "fake-secret" not in str(lines)
        carrier = Path(command[command.index("--config-file") + 1])
        assert not carrier.exists()
        assert carrier.parent == machine.home / ".local/state/sandcell"  # No sandbox sees it.
    assert (machine.outside / "a").read_text(encoding="utf-8").strip() == secret


def test_a_server_that_cannot_start_or_has_gone_raises_with_the_reason(machine):
    with pytest.raises(ServerError, match='config: unknown key "profil"'):
        Console(config={"sandbox": {"profil": "workspace"}})
    with pytest.raises(ServerError, match="not an executable file"):
        Console(binary=machine.outside / "sandcell")
    os.environ["XDG_STATE_HOME"] = str(machine.file("not-a-directory"))
    with pytest.raises(ServerError, match="Set XDG_STATE_HOME"):
        Console(config={})
    del os.environ["XDG_STATE_HOME"]
    with Console() as console:
        os.kill(server_in(machine.project), signal.SIGTERM)
        until(lambda: not processes_in(machine.project), "the server's end")
        with pytest.raises(ServerError, match="sandcell failed"):
            console.send(python="1")


def test_closing_ends_a_waiting_call_and_every_process(machine):
    with ThreadPoolExecutor() as pool, Console(config=WRITABLE) as console:
        waiting = pool.submit(console.send, python=ENDLESS)
        until((machine.project / "begun").exists)
        server = server_in(machine.project)
        console.close()
        assert not Path(f"/proc/{server}").exists()
        with pytest.raises(ServerError, match="closed"):
            waiting.result(WAIT_SECONDS)
    until(lambda: not processes_in(machine.project), "the sandbox's end")


def test_a_console_that_is_dropped_or_open_at_exit_leaves_no_process(machine):
    Console().send(python="1")
    until(lambda: not processes_in(machine.project), "the dropped console's end")

    program = "import sandcell; c = sandcell.Console(); print(c.send(python='6 * 7'))"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.returncode, run.stdout.strip(), run.stderr) == (0, "42", "")
    until(lambda: not processes_in(machine.project), "the sandbox's end")


def test_cancelling_an_asynchronous_send_interrupts_its_cell(machine):
    async def drive():
        async with AsyncConsole(config=WRITABLE) as console:
            call = asyncio.create_task(console.send(python=f"kept = 42\n{ENDLESS}"))
            await asyncio.to_thread(until, (machine.project / "begun").exists)
            call.cancel()
            await asyncio.wait([call])
            await console.send()
            return await console.send(python="kept")

    assert asyncio.run(drive()).text.strip() == "42"


def test_a_url_needs_its_token_and_carries_variables_and_large_plots(machine):
    endpoint = machine.listen()
    with pytest.raises(ServerError, match="needs a valid token"):
        Console(endpoint.url, token="fake-token-that-is-not-the-right-one")
    noise = "par(mar = rep(0, 4)); plot(as.raster(array(runif(3 * n^2), c(n, n, 3))))"
    with Console(endpoint.url, token=TOKEN) as console:
        console.send(r="n <- 700; options(console.plot.dpi = 150)")
        assert len(console.send(r=noise).images[0].base64) > 2**20
        endpoint.process.terminate()
        endpoint.process.wait(WAIT_SECONDS)
        with pytest.raises(ServerError, match="failed"):
            console.send(r="n")
