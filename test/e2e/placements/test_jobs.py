"""Waiting for a job, losing it, and leaving nothing behind."""

import os
import signal

import pytest

from support import Reply, journals, until
from support.copies import descendants
from support.launchers import Launcher, Queue, is_running

PATIENT = {"timeout_ms": 100_000}
WRITABLE = {"profile": "workspace"}


def test_a_cell_and_its_input_wait_for_the_job(machine):
    queue = Queue(machine)
    client = machine.serve(placements=queue.placements)
    client.python("import sys; sys.stdin.read()", stdin="a", timeout_ms=0).ok().has("[running")
    client.poll_until('placement "far" (starting: all nodes are taken)')
    client.python("print('second')").fails().has("[busy", "Nothing ran")
    client.send(stdin="b\n\x04", timeout_ms=0).has("[running")
    queue.open()
    client.send(**PATIENT).ok().has(repr("ab\n")).lacks("second")
    assert len(queue.jobs()) == 1


def test_cells_keep_their_order_and_one_that_gives_up_does_not_run(machine):
    queue = Queue(machine)
    client = machine.serve(placements=queue.placements)
    first = client.start_send(python="x = 'a'", **PATIENT)
    client.python("x = 'impatient'", timeout_ms=0).fails().has("[busy")
    last = client.start_send(python="x + 'b'", **PATIENT)
    queue.open()
    Reply(client.wait(first)).ok()
    Reply(client.wait(last)).has("'ab'")


@pytest.mark.parametrize("way", ["interrupt", "restart", "close", "cancel"])
def test_a_waiting_job_can_be_given_up(machine, way):
    queue = Queue(machine)
    client = machine.serve(placements=queue.placements, sandbox=WRITABLE)
    number = client.start_send(python="open('ran', 'w')", **PATIENT)
    queue.job()
    if way == "cancel":
        client.cancel(number)
    else:
        client.send(control=way).ok()
        Reply(client.wait(number)).has("Nothing ran")
    queue.wait_for_end()
    queue.open()
    client.python("6 * 7").ok().has("42")
    assert not (machine.project / "ran").exists()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "stopped"])
def test_a_lost_job_spares_the_others_and_the_recording_goes_on(machine, ending):
    far = Launcher(machine)
    client = machine.serve(placements=far.placements, sandbox=WRITABLE)
    client.begin(python="x = 1; import time; time.sleep(999)")
    (journal,) = journals.journals(machine)
    until(lambda: "output" in journals.outline(journals.entries(journal)))
    client.python("x = 42", session="other").ok()
    number = client.start_send(**PATIENT)
    client.tools()  # Answered after the poll has begun to wait.
    os.kill(far.job(), ending)
    Reply(client.wait(number)).fails().has('[worker died: the job on placement "far"', "new job")
    client.python("x", session="other").has("42")
    client.python("x").ok().has("NameError")
    client.send(control="close")
    assert journals.outline(journals.entries(journal)) == [
        *("cell 1", "output", "notice", "ending died", "restart"),
        *("cell 2", "output", "ending failed", "closed"),
    ]


@pytest.mark.parametrize("timeout_ms", [0, 100_000], ids=["unattended", "awaited"])
def test_a_job_that_is_told_to_stop_hands_over_its_last_output(machine, timeout_ms):
    far = Launcher(machine)
    client = machine.serve(placements=far.placements, sandbox=WRITABLE)
    cell = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.01)\n"
    client.begin(python=cell + "print('epoch', 9); time.sleep(999)")
    number = client.start_send(timeout_ms=timeout_ms)
    if timeout_ms == 0:
        client.wait(number)
    machine.file("go")
    until(lambda: "epoch 9" in journals.text_of(journals.recorded(machine), "output"))
    os.kill(far.job(), signal.SIGTERM)
    until(lambda: "worker died" in machine.log_text())
    reply = Reply(client.wait(number)) if timeout_ms else client.send()
    reply.fails().has("epoch 9", "[worker died").lacks("session closed")


def test_a_loss_between_calls_comes_first_in_the_next_result(machine):
    far = Launcher(machine)
    client = machine.serve(placements=far.placements)
    client.python("1").ok()
    os.kill(far.job(), signal.SIGKILL)
    until(lambda: "worker died" in machine.log_text())
    client.python("6 * 7").ok().has("[worker died", "signal 9", "42")
    client.send().ok().lacks("worker died")


@pytest.mark.parametrize("ending", ["close", "SIGTERM", "SIGKILL"])
def test_no_job_is_left_whether_it_ran_or_waited(machine, ending):
    queue, direct = Queue(machine), Launcher(machine, name="direct")
    client = machine.serve(placements=direct.placements | queue.placements)
    client.begin(python="import time; time.sleep(999)")
    client.python("1", session="queued", placement="far", timeout_ms=0).has("[running")
    processes = {queue.job(), direct.job(), *descendants(client)}
    if ending == "close":
        client.send(control="close")
        client.send(control="close", session="queued")
    else:
        client.process.send_signal(getattr(signal, ending))
    until(lambda: not any(map(is_running, processes)), "every process to end")


def test_an_idle_session_gives_its_job_back(machine):
    far = Launcher(machine)
    client = machine.listen(placements=far.placements, server={"idle_minutes": 0.005}).client()
    client.python("6 * 7").has("42")
    far.wait_for_end()


def test_a_launcher_gets_the_descriptor_limit_that_the_gateway_was_given(machine):
    far = Launcher(machine, f"ulimit -n > {machine.outside}/limit")
    client = machine.serve(wrapper=["prlimit", "--nofile=500:"], placements=far.placements)
    client.python("1").ok()
    assert (machine.outside / "limit").read_text() == "500\n"
