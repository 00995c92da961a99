"""An interrupt stops the cell, and nothing else."""

import pytest

CHILD = "'echo ready; exec sleep 999'"


@pytest.mark.parametrize(
    "cell",
    [
        "print('ready')\nwhile True: pass",
        "print('ready')\nwhile True: time.sleep(0.05)",
        "print('ready')\nwhile True: await asyncio.sleep(0.05)",
        "print('ready')\nawait asyncio.sleep(0)\nwhile True: pass",
        f"subprocess.run({CHILD}, shell=True)",
        f"os.system({CHILD})\nx = 0",
    ],
)
def test_an_interrupt_keeps_the_variables(console, cell):
    console.python("import asyncio, os, subprocess, time\nx = 6\nawait asyncio.sleep(0)")
    console.begin("ready", python=cell)
    console.send(control="interrupt").ok().has("[interrupted").lacks("_sandcell")
    assert console.python("await asyncio.sleep(0, x * 7)").text.strip() == "42"


def test_an_interrupt_stops_a_read(console):
    console.python("input()").has("[waiting for stdin")
    reply = console.send(control="interrupt").has("input()", "[interrupted")
    assert reply.text.count('File "') == 1
    console.python("input()", stdin="next\n").has("'next'")


def test_an_interrupted_await_unwinds(console):
    console.begin(
        "ready",
        python="import asyncio\ntry:\n    asyncio.get_running_loop().call_soon(print, 'ready')\n"
        "    while True: await asyncio.sleep(0.05)\nfinally:\n    print('un' + 'wound')",
    )
    console.send(control="interrupt").has("unwound", "[interrupted")


def test_an_interrupt_that_lands_in_a_finalizer_or_is_disguised_is_not_lost(console):
    console.python("import signal, time\nstrike = lambda *_: signal.raise_signal(signal.SIGINT)")
    dropped = "class Litter: __del__ = strike\nLitter()\nwhile True: time.sleep(0.05)"
    console.python(dropped).has("[interrupted")
    disguised = "try: strike()\nexcept KeyboardInterrupt: pass\nraise RuntimeError('stopped')"
    console.python(disguised).has("RuntimeError", "[interrupted")
    console.python("1 / 0").lacks("[interrupted")


def test_a_users_handler_lasts_and_decides(console):
    console.python(
        "import signal, time\nhits = []\nsignal.signal(signal.SIGINT, lambda *_: hits.append(1))"
    )
    console.begin(python="while not hits: time.sleep(0.01)\nprint('handled')")
    console.send(control="interrupt").has("handled").lacks("KeyboardInterrupt")


def test_interrupts_do_not_cut_an_image_short(console):
    console.python(
        "import os, signal, struct, threading\n"
        "class Big:\n    def _repr_png_(self):\n"
        "        return b'\\x89PNG\\r\\n\\x1a\\n\\0\\0\\0\\rIHDR' + struct.pack('>II', 1, 1)"
        " + bytes(1_000_000)\n"
        "def fire(): os.kill(os.getpid(), signal.SIGINT)"
    )
    for step in range(12):
        console.python(f"t = threading.Timer({step / 4000}, fire)\nt.start()\nBig()").ok()
        console.python("t.join()").ok()
    console.python("6 * 7").ok().has("42")
