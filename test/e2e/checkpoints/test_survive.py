"""A worker's death costs the cells since its newest checkpoint."""

import os
import signal

import pytest

from support import WAIT_SECONDS, until
from support.copies import CRASH, CROWD, copies, descendants, saved, wait_for_end
from support.journals import outline, recorded

both_languages = pytest.mark.parametrize("language", CRASH)
both_modes = pytest.mark.parametrize("flags", [[], ["--no-sandbox"]], ids=["sandbox", "no sandbox"])

PID = {"python": "import os; os.getpid()", "r": "cat(Sys.getpid())"}
SEGFAULT = {
    "python": "import ctypes; ctypes.string_at(0)",
    "r": "tools::pskill(Sys.getpid(), 11); repeat {}",
}
STUBBORN = {
    "python": "import signal; signal.signal(2, signal.SIG_IGN); print(3 * 37); signal.pause()",
    "r": "suspendInterrupts({ print(3 * 37); repeat {} })",
}

# Plays the worker's part: ends its cell, reports `pid` as its copy, and exits at the next cell.
IMPOSTOR = """
import contextlib, os, socket
ends = {}
for fd in map(int, os.listdir('/proc/self/fd')):
    with contextlib.suppress(OSError):
        end = socket.socket(fileno=os.dup(fd))
        ends[end.type] = end
control = ends[socket.SOCK_STREAM]
control.send(b'D\\2\\0\\0\\0ok')
while control.recv(5, socket.MSG_WAITALL)[:1] == b'K':
    (line,) = socket.recv_fds(ends[socket.SOCK_SEQPACKET], 64, 1)[1]
    os.write(line, b'%d' % pid)
    control.send(b'A\\0\\0\\0\\0')
os._exit(3)
"""


@both_modes
@both_languages
def test_crashes_in_a_row_each_cost_one_cell(machine, language, flags, snapshot):
    client = machine.serve(*flags)
    run = getattr(client, language)
    saved(client, language, "x = 6")
    reply = run(f"x = 0\n{CRASH[language]}").fails()
    snapshot(f"crash-{language}.txt", reply.text + "\n")
    for _ in range(4):
        run(f"x = 0\n{SEGFAULT[language]}").fails().has("signal 11", "[restored", "after cell 1")
    run("x * 7").ok().has("42").lacks("[restored")


@both_languages
def test_a_death_while_idle_loses_nothing_and_keeps_the_undo(machine, language):
    client = machine.serve("--no-sandbox")  # So that the worker's pid is the host's.
    saved(client, language, "x = 6")
    worker = int(saved(client, language, f"x = 7\n{PID[language]}").text)
    until(lambda: len(copies(client)) == 2, "both copies")
    assert worker in descendants(client)
    os.kill(worker, signal.SIGKILL)
    reply = until(lambda: (polled := client.send()).is_error and polled, "the notice")
    reply.has("[worker died", "[restored", "after cell 2").lacks("Lost")
    getattr(client, language)("x * 7", control="undo").ok().has("[restored", "42")


def test_lost_cells_are_listed_and_never_run_again(machine):
    client = machine.serve("--writable-root", ".", sandbox={"limits": {"processes": 24}})
    saved(client, "python", "x = 6")
    client.python(CROWD).ok()
    client.python("print('ran', file=open('log', 'a'), flush=True)").ok()
    reply = client.python(CRASH["python"]).fails()
    reply.has("after cell 1", "Lost: cell 2", "cell 3", "cell 4", "Files were not rolled back")
    client.python("x * 7").has("42")
    assert (machine.project / "log").read_text() == "ran\n"
    assert "rollback [2, 3, 4]" in outline(recorded(machine))


@both_languages
def test_the_time_limit_costs_one_cell(machine, language):
    client = machine.serve(sandbox={"limits": {"cell_seconds": 2}})
    run = getattr(client, language)
    # On a busy machine, any cell may pass the limit.
    until(lambda: not run("x = 6").is_error, "a cell within the limit")
    until(lambda: copies(client), "the copy")
    run(f"x = 0\n{STUBBORN[language]}").fails().has("cell_seconds", "[restored")
    until(lambda: "42" in run("x * 7").text, "the old value")


@both_languages
def test_a_second_interrupt_stops_a_cell_that_ignored_the_first(client, language, snapshot):
    saved(client, language, "x = 6")
    client.begin("111", **{language: f"x = 0\n{STUBBORN[language]}"})
    client.send(control="interrupt", timeout_ms=0).has("[running", "interrupt again")
    reply = client.send(control="interrupt", timeout_ms=WAIT_SECONDS * 900).ok()
    snapshot(f"stopped-{language}.txt", reply.text.strip() + "\n")
    getattr(client, language)("x * 7").ok().has("42")


def test_a_peer_that_dies_while_it_serves_is_restored_and_the_cell_goes_on(client):
    saved(client, "r", f"x = 6; delayedAssign('bomb', {{ {CRASH['r']} }})")
    reply = client.python("try: r.bomb\nexcept Exception: print(r.x * 7)").ok()
    reply.has("42").has("[worker died: R", "[restored: R", "Python's variables were not")


def test_without_a_living_copy_the_next_cell_starts_afresh(client):
    saved(client, "python", "x = 6")
    client.python(f"input()\n{CRASH['python']}").has("[waiting for stdin")
    (copy,) = copies(client)
    os.kill(copy, signal.SIGKILL)
    wait_for_end({copy})
    client.send(stdin="\n").fails().has(
        "[worker died", "checkpoint had been killed", "fresh Python"
    ).lacks("[restored")
    client.python("'x' in dir()").ok().has("False")


def test_a_worker_cannot_pass_off_the_other_one_as_its_copy(client):
    pid = int(client.r(f"x = 6; {PID['r']}").text)
    saved(client, "python", f"pid = {pid}{IMPOSTOR}")
    client.python("1").fails().has("[worker died", "fresh Python").lacks("[restored: Python")
    client.r("x * 7").ok().has("42").lacks("[worker died")


def test_checkpoints_can_be_turned_off(machine):
    client = machine.serve(checkpoints=False)
    assert "undo" not in str(client.tools()["send"])
    saved(client, "python", "x = 6")
    client.send(control="undo").has("[not undone: checkpoints is false")
    client.python("x * 7").has("42")
    assert not copies(client)
    client.python(CRASH["python"]).fails().has("fresh Python").lacks("[restored")


@both_languages
def test_two_copies_are_kept(client, language):
    for number in range(5):
        saved(client, language, f"x = {number}")
    client.send(**{language: "input()" if language == "python" else "readline()"})
    until(lambda: len(copies(client)) == 1, "only the copy before the running cell")
    client.send(stdin="\n").ok()
    until(lambda: len(copies(client)) == 2, "a copy after it, with no call to ask for one")


@both_modes
@pytest.mark.parametrize("ending", ["restart", "close", "SIGKILL"])
def test_no_copy_outlives_its_session(machine, flags, ending):
    client = machine.serve(*flags)
    for language in CRASH:
        saved(client, language, "x = 6")
    until(lambda: len(copies(client)) == 2, "a copy of each worker")
    processes = descendants(client)
    if ending == "SIGKILL":
        client.process.kill()
    else:
        client.send(control=ending).ok()
    wait_for_end(processes)
