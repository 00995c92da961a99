"""Copies under the memory and process limits."""

import pytest

from support import until
from support.copies import copies, saved

HOGS = {
    "python": "import signal; held = [b'x' * 2**24 for _ in range(64)]; signal.pause()",
    "r": "held <- rep(1.5, 1e8); Sys.sleep(1000)",
}


@pytest.fixture(params=["default", "watchdog"])
def limited(machine, request):
    machine.env["OPENBLAS_NUM_THREADS"] = "1"
    if request.param == "watchdog":
        machine.env["SANDCELL_LIMITS"] = "watchdog"
    return lambda **limits: machine.serve(sandbox={"limits": limits})


@pytest.mark.parametrize("language", HOGS)
def test_a_small_copy_survives_the_memory_limit(limited, language):
    client = limited(memory="512MiB")
    run = getattr(client, language)
    saved(client, language, "x = 6")
    run(f"x = 0\n{HOGS[language]}").fails().has("sandbox.limits.memory", "[restored")
    run("x * 7").ok().has("42")


def test_a_copy_that_holds_much_is_dropped_and_the_cell_lives(limited):
    client = limited(memory="512MiB")
    saved(client, "python", "held = bytearray(b'x') * (230 << 20)")
    rewrite = "input()\nfor at in range(0, len(held), 4096): held[at] = 42\ninput()"
    client.python(rewrite).has("[waiting for stdin")
    assert copies(client)
    client.send(stdin="\n").ok().has("[waiting for stdin")
    until(lambda: not copies(client), "the copy to be dropped")
    client.send(stdin="\n").ok()
    client.send(control="undo").has("[not undone", "not kept")
    client.python("held[0]").ok().has("42")


def test_the_process_limit_costs_one_cell(limited):
    client = limited(processes=24)
    saved(client, "python", "import subprocess; x = 6")
    forks = "x = [subprocess.Popen(['sleep', '999']) for _ in range(100)]"
    client.python(forks).fails().has("sandbox.limits.processes", "[restored")
    client.python("x * 7").ok().has("42")


def test_no_copy_is_made_where_it_would_crowd_out_the_cells(limited):
    client = limited(processes=6)
    saved(client, "python", "import os; x = 6")
    client.python("os.system('true') + x * 7").ok().has("42")
    assert not copies(client)
