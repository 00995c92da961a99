"""`interrupt` and `restart`."""

import pytest

from support import Reply, until

FOR_EVER = {"python": "while True: pass", "r": "repeat {}"}
both_languages = pytest.mark.parametrize("language", FOR_EVER)


@both_languages
def test_an_interrupt_stops_the_cell_and_keeps_variables(client, language):
    run = getattr(client, language)
    run("x = 6")
    client.begin(**{language: FOR_EVER[language]})
    client.send(control="interrupt").ok().has("[interrupted")
    run("x * 7").ok().has("42").lacks("[interrupted")


@both_languages
def test_an_interrupt_is_not_lost_while_the_worker_starts(client, language):
    client.send(timeout_ms=0, **{language: FOR_EVER[language]}).has("[running")
    client.send(control="interrupt").ok().has("[interrupted")
    getattr(client, language)("6 * 7").ok().has("42")


def test_an_interrupt_with_nothing_running_does_not_hit_the_next_cell(client):
    client.send(control="interrupt").ok().has("[idle")
    client.python("x = 6")
    client.send(control="interrupt").ok().has("[idle")
    client.python("import time; time.sleep(0.05); x * 7").ok().has("42")


def test_an_interrupt_goes_before_the_cell_that_comes_with_it(client):
    client.python("x = 6")
    client.begin(python=FOR_EVER["python"])
    client.python("x * 7", control="interrupt").ok().has("[interrupted", "42")


@pytest.mark.parametrize("control", ["interrupt", "restart", "close"])
def test_a_control_does_not_queue_behind_a_waiting_call(machine, control):
    client = machine.serve("--writable-root", ".")
    waiting = client.start_send(python="open('began', 'w').close()\nwhile True: pass")
    until((machine.project / "began").exists, "the cell to begin")
    client.send(control=control).ok().lacks("[running")
    Reply(client.wait(waiting)).lacks("[running")
    client.python("6 * 7").ok().has("42")


def test_a_cell_that_ignores_an_interrupt_is_reported_as_running(client):
    client.python("import signal; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])")
    client.begin(
        python="signal.signal(signal.SIGINT, signal.SIG_IGN)\nprint(3 * 37)\nwhile 1: pass",
        marker="111",
    )
    client.send(control="interrupt", timeout_ms=100).has("[running").lacks("[interrupted")


def test_a_restart_gives_fresh_interpreters(client):
    client.python("x = 1")
    client.r("x <- 1")
    client.send(control="restart").ok().has("[restarted").lacks("[worker died")
    client.python("'x' in dir()").ok().has("False")
    client.r("exists('x')").ok().has("FALSE")


def test_a_restart_works_before_any_cell(client):
    client.python("6 * 7", control="restart").ok().has("[restarted", "42")


def test_a_restart_keeps_the_policy(machine):
    client = machine.serve("--writable-root", ".")
    client.python("1")
    client.send(control="restart").ok()
    assert client.can_write("inside")
    assert not client.can_write(machine.outside / "new")


def test_a_restart_keeps_output_that_nobody_collected(machine, gate):
    client = machine.serve("--writable-root", ".")
    cell = "print(3 * 37, flush=True); open('printed', 'w').close()\nwhile True: pass"
    client.begin(python=gate.python + cell)
    gate.open()
    until((machine.project / "printed").exists, "the cell to print")
    client.send(control="restart").ok().has("111", "[restarted")


STUBBORN = {
    "blocks every signal": "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\n"
    "ready()\nwhile True: pass",
    "is stopped": "ready(); os.kill(os.getpid(), signal.SIGSTOP)",
    "holds the interpreter lock in C": "ready(); ctypes.PyDLL(None).sleep(9999)",
    "hangs on exit": "atexit.register(time.sleep, 9999); ready(); time.sleep(9999)",
    "has a daemon": "os.system('setsid sleep 9999 &'); ready(); time.sleep(9999)",
    "prints for ever": "while True: ready()",
}


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]], ids=["sandbox", "no sandbox"])
@pytest.mark.parametrize("cell", STUBBORN.values(), ids=STUBBORN)
def test_a_restart_works_on_a_worker_that(machine, cell, flags):
    client = machine.serve(*flags)
    client.python("import atexit, ctypes, os, signal, time\nready = lambda: os.write(1, b'111\\n')")
    client.begin("111", python=cell)
    client.python("'ready' in dir()", control="restart").ok().has("[restarted", "False")


def test_a_restart_works_on_r_with_interrupts_suspended(client):
    client.begin("111", r="suspendInterrupts({ print(3 * 37); repeat {} })")
    client.r("6 * 7", control="restart").ok().has("[restarted", "42")
