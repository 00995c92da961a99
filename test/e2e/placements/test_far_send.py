"""What `send` does on this machine, it does on another."""

import re

import pytest

from support import Reply, until
from support.copies import saved
from support.launchers import Launcher
from support.python_index import PythonIndex

PATIENT = {"timeout_ms": 100_000}
HELD = """import os, time
print("early", flush=True)
open("begun", "w").close()
while not os.path.exists("go"):
    time.sleep(0.01)
print("late")"""


@pytest.fixture
def settings(machine):
    return {"placements": Launcher(machine).placements, "sandbox": {"profile": "workspace"}}


def test_text_plots_and_cut_output_come_back_in_order(machine, settings):
    client = machine.serve(**settings)
    reply = client.r("cat('before\\n'); plot(1)").plots(1)
    assert reply.content[0] == {"type": "text", "text": "before"}
    assert client.r("x <- 1").text == "[done]"
    notice = client.r("cat(strrep('x', 99999))").notice("[output cut")
    path = re.search(r"/\S+\w", notice)[0]
    client.r(f"file.size({path!r})").has("99999")


def test_stdin_interrupt_undo_and_restart_reach_the_session(machine, settings):
    client = machine.serve(**settings)
    client.python("x = input('name? ')").has("name?", "[waiting for stdin")
    client.send(stdin="kept\n", **PATIENT).ok()
    client.begin(python="import time; time.sleep(999)")
    client.python("1").fails().has("[busy")
    client.send(control="interrupt", **PATIENT).has("[interrupted")
    saved(client, "python", "x += '!'")
    client.python("x = 0").ok()
    client.python("x", control="undo").has("[restored", "'kept!'")
    client.python("x", control="restart").has("[restarted", "NameError")


def test_requirements_are_prepared_there(machine, settings):
    index = machine.enter_context(PythonIndex())
    index.add_wheel("alpha", "2.0")
    machine.env["PIP_INDEX_URL"] = index.simple
    client = machine.serve(**settings)
    client.python("import alpha; alpha.version", requirements={"python": ["alpha"]}).has("2.0")


def test_cancelling_interrupts_and_closing_ends_the_wait(machine, settings):
    client = machine.serve(**settings)
    number = client.start_send(python=HELD, **PATIENT)
    until((machine.project / "begun").exists)
    client.cancel(number)
    client.send(**PATIENT).has("early", "[interrupted")

    (machine.project / "begun").unlink()
    number = client.start_send(python=HELD, **PATIENT)
    until((machine.project / "begun").exists)
    client.send(control="close").has("[session closed")
    Reply(client.wait(number)).fails().has("[session closed while this cell ran")


def test_a_dropped_request_interrupts_nothing_and_loses_no_output(machine, settings):
    endpoint = machine.listen(**settings)
    client = endpoint.client()
    client.start_send(python=HELD, **PATIENT)
    until((machine.project / "begun").exists)
    client.connections.close()
    until(lambda: "\nsandcell_calls_in_flight 0\n" in endpoint.fetch("/metrics").text)
    machine.file("go")
    client.send(**PATIENT).has("early", "late")
